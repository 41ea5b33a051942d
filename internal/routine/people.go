package routine

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"cikada/internal/entry"
	"cikada/internal/gate"
	"cikada/internal/text"
)

// Pairing is what an entry says of a person or a service: a name or a key, with an address.
type Pairing struct {
	Entry entry.Entry
	// Name stands for Address: a mail address, a chat id, or a service's URL.
	Name, Address string
	Binding       *Binding
}

var (
	personalAddress = text.Pattern(`[\w.+'-]+@[\w-]+(?:\.[\w-]+)+|\+\d[\d ()-]{6,}\d|(?i:(telegram|discord|slack)(?:[ _-]?(?:chat|user|id))*)[\s:=：(*` + "`" + `]+(-?\d{3,}|[UW][A-Z0-9]{8,})\b`)
	fieldEnd        = text.Pattern(`[|:;,=()<>\[\]*"` + "`" + `：；，、（）—–→]|\s-\s|->|['’]s\b|さん|様|の|的`)
	// filler matches the labels and titles that stand beside a name, or where one might.
	filler = text.Pattern(`(?i)^(e?-?mails?|e-mail-adresse|mailto|address|adresse|dirección|endereço|correo|electrónico|courriel|contacts?|kontakte?|contactos?|contatos?|people|` +
		`phone|mobile|tel|telefon|téléphone|teléfono|telegram|whatsapp|signal|slack|discord|id|work|home|personal|privat|from|to|cc|notes?|user|memory|` +
		`dr|prof|mr|mrs|ms|herr|frau|mme|sr|sra|почта|адрес|телефон|контакты|邮箱|邮件|电话|联系人|メール|メールアドレス|電話|連絡先|이메일)\.?$`)
	nameField = text.Pattern(`(?i)^\W*(?:name|nom|nombre|nome|имя|姓名|名前|이름)[*_\s]*[:：][*_\s]*(.+)`)
)

// People finds the names that one file's entries pair with an address. It goes by layout and capitals, not by grammar.
func People(entries []entry.Entry) (found []Pairing) {
	for i, e := range entries {
		said, from, name := link().ReplaceAllString(e.Text, " "), 0, ""
		for _, at := range personalAddress().FindAllStringSubmatchIndex(said, 20) {
			before, address := said[from:at[0]], said[at[0]:at[1]]
			if from = at[1]; at[2] >= 0 {
				address = strings.ToLower(said[at[2]:at[3]]) + ":" + said[at[4]:at[5]]
			} else if mails := gate.MailAddresses(address); len(mails) == 1 {
				address = mails[0]
			} else {
				address = strings.NewReplacer(" ", "", "(", "", ")", "", "-", "").Replace(address)
			}
			// After nothing but a label, an address is one more of the person before.
			if len(fieldsOf(before)) > 0 {
				name = nameBefore(before, address)
			} else if name == "" {
				name = nameAround(entries, i, said[from:])
			}
			if name != "" {
				found = append(found, Pairing{Entry: e, Name: name, Address: address})
			}
		}
	}
	return found
}

// fieldsOf splits a text at its punctuation into lists of words, without filler.
func fieldsOf(said string) (fields [][]string) {
	for _, field := range fieldEnd().Split(said, -1) {
		words := slices.DeleteFunc(strings.Fields(field), func(word string) bool {
			return filler().MatchString(word) || !strings.ContainsFunc(word, unicode.IsLetter)
		})
		if len(words) > 0 {
			fields = append(fields, words)
		}
	}
	return fields
}

// isProper takes a short word for a name in the scripts that have no capitals.
func isProper(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	letters := utf8.RuneCountInString(word)
	return letters > 1 && !strings.ContainsAny(word, "@/_.!?0123456789") && (unicode.IsUpper(first) || unicode.Is(unicode.Lo, first) && letters <= 6)
}

// asName returns words that are a name and nothing else, or "".
func asName(words []string) string {
	if len(words) > 3 || slices.ContainsFunc(words, func(word string) bool { return !isProper(word) }) {
		return ""
	}
	return strings.Join(words, " ")
}

func nameBefore(before, address string) string {
	fields := fieldsOf(before)
	mailbox, _, _ := strings.Cut(address, "@")
	parts := strings.FieldsFunc(mailbox, func(r rune) bool { return !unicode.IsLetter(r) })
	isInMailbox := func(word string) bool { return isProper(word) && slices.Contains(parts, strings.ToLower(word)) }
	for _, words := range fields {
		if i := slices.IndexFunc(words, isInMailbox); i >= 0 && asName(words) != "" {
			return asName(words)
		} else if i >= 0 {
			return words[i]
		}
	}
	// In "my dentist is Ines Prado (…)", the name is what the bracket follows.
	if last := fields[len(fields)-1]; strings.ContainsAny(before[max(len(before)-2, 0):], "(<") {
		start := len(last)
		for start > 0 && isProper(last[start-1]) {
			start--
		}
		if name := asName(last[start:]); name != "" {
			return name
		}
	}
	return asName(fields[0])
}

// nameAround looks after the address, then for a "Name:" among the entries before, then at the heading or parent item.
func nameAround(entries []entry.Entry, i int, after string) string {
	if fields := fieldsOf(after); len(fields) == 1 && asName(fields[0]) != "" {
		return asName(fields[0])
	}
	context := entries[i].Context
	for j := i - 1; j >= 0 && slices.Equal(entries[j].Context, context); j-- {
		if match := nameField().FindStringSubmatch(entries[j].Text); match != nil {
			return firstName(match[1])
		}
	}
	// A bare address under a heading is one of a list.
	if len(context) == 0 || personalAddress().FindString(entries[i].Text) == entries[i].Text && strings.Contains(entries[i].Text, "@") {
		return ""
	}
	return firstName(context[len(context)-1])
}

func firstName(said string) string {
	if fields := fieldsOf(said); len(fields) > 0 {
		return asName(fields[0])
	}
	return ""
}

// Shorten leaves of each full name the first word, which is what an owner types, unless two people share it.
func Shorten(people []Pairing) []Pairing {
	first := func(name string) string { word, _, _ := strings.Cut(name, " "); return word }
	names := map[string]map[string]bool{}
	for _, person := range people {
		if names[first(person.Name)] == nil {
			names[first(person.Name)] = map[string]bool{}
		}
		names[first(person.Name)][person.Name] = true
	}
	people = slices.Clone(people)
	for i, person := range people {
		if len(names[first(person.Name)]) == 1 {
			people[i].Name = first(person.Name)
		}
	}
	return people
}
