package guard

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/ledger"
	"cikada/internal/text"
)

// Contacts lists what the owner means by each name.
func (g *Guard) Contacts() (contacts []cik.Contact, err error) {
	err = g.ledger.Update(func(tx *ledger.Tx) error {
		contacts = append([]cik.Contact{}, tx.Contacts()...)
		return nil
	})
	return contacts, err
}

// ReportContacts words a list of contacts.
func ReportContacts(contacts ...cik.Contact) string {
	if len(contacts) == 0 {
		return "There are no contacts."
	}
	var lines []string
	for _, contact := range contacts {
		lines = append(lines, text.Quote(contact.Name)+" means "+text.List(contact.Addresses, len(contact.Addresses))+".")
	}
	return strings.Join(lines, "\n")
}

// AddContact has a name that the owner types stand for some more addresses.
func (g *Guard) AddContact(name string, addresses []string) (contact cik.Contact, err error) {
	err = g.ledger.Update(func(tx *ledger.Tx) error {
		contact, err = addContact(tx, name, addresses)
		return err
	})
	return contact, err
}

func findContact(tx *ledger.Tx, name string) (cik.Contact, bool) {
	name = strings.Join(strings.Fields(name), " ")
	for _, contact := range tx.Contacts() {
		if strings.EqualFold(contact.Name, name) {
			return contact, true
		}
	}
	return cik.Contact{Name: name}, false
}

func isName(name string) bool {
	return len(name) > 1 && strings.ContainsFunc(name, unicode.IsLetter) && !strings.ContainsAny(name, "@/,;!")
}

func addContact(tx *ledger.Tx, name string, addresses []string) (cik.Contact, error) {
	contact, _ := findContact(tx, name)
	if !isName(contact.Name) {
		return contact, fmt.Errorf("%s is no name; give the word that you call the person by, such as Anna", text.Quote(name))
	}
	for _, address := range addresses {
		if address = strings.TrimPrefix(strings.TrimSpace(address), "mailto:"); strings.HasPrefix(address, "+") {
			address = strings.NewReplacer(" ", "", "(", "", ")", "", "-", "").Replace(address)
		}
		if address == "" {
			return contact, errors.New("an address is empty; give a mail address, a number or a chat's id")
		}
		if !slices.Contains(contact.Addresses, address) {
			contact.Addresses = append(contact.Addresses, address)
		}
	}
	tx.PutContact(strings.ToLower(contact.Name), contact)
	tx.Record("contact", ledger.Facts{By: theOwner, Summary: ReportContacts(contact)})
	return contact, nil
}

// RemoveContact has a name stand for nothing.
func (g *Guard) RemoveContact(name string) error {
	return g.ledger.Update(func(tx *ledger.Tx) error {
		contact, found := findContact(tx, name)
		if !found {
			return fmt.Errorf("there is no contact %s; `cikada contact list` shows them", text.Quote(name))
		}
		tx.PutContact(strings.ToLower(contact.Name), cik.Contact{})
		tx.Record("contact", ledger.Facts{By: theOwner, Summary: "removed " + text.Quote(contact.Name)})
		return nil
	})
}

// soleRecipient returns the one address that some effects write to, or "".
func soleRecipient(effects []cik.Effect) string {
	if len(effects) != 1 || effects[0].Kind != cik.Send && effects[0].Kind != cik.Schedule || len(effects[0].Targets) != 1 || effects[0].Unbounded {
		return ""
	}
	return effects[0].Targets[0]
}

// likelyName picks the word of the owner's message that an address, or the entry behind it, also has.
func likelyName(typed, address string, behind trail) string {
	about := address
	for _, source := range behind.entries {
		about += " " + source.Text
	}
	isGap := func(r rune) bool { return !unicode.IsLetter(r) }
	mailbox, _, _ := strings.Cut(strings.ToLower(address), "@")
	for i, word := range strings.FieldsFunc(typed, isGap) {
		isProper := i > 0 && unicode.IsUpper([]rune(word)[0]) && slices.Contains(strings.FieldsFunc(about, isGap), word)
		if len(word) > 2 && (isProper || slices.Contains(strings.FieldsFunc(mailbox, isGap), strings.ToLower(word)) && i > 0) {
			return word
		}
	}
	return card.AnyName
}
