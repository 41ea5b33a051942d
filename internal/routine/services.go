package routine

import (
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"cikada/internal/entry"
	"cikada/internal/text"
)

var (
	// lanAddress matches what people write without a scheme.
	lanAddress = text.Pattern(`(^|[\s(|` + "`" + `])((?:\d{1,3}(?:\.\d{1,3}){3}|[a-z][a-z0-9.-]*\.(?:local|lan|internal|home\.arpa|ts\.net))(?::\d+)?)\b`)
	labelEnd   = text.Pattern(`[|:,=(\[：，（—–→]|\s-\s|->|\s(is|at|ist|est|es|está)\s`)
	whose      = text.Pattern(`(?i)^((the|my|our|der|die|das|meine?|unsere?|le|la|mon|ma|notre|el|mi|o|meu|minha)\s+)?(\S+['’]s\s+)?`)
	// plainLabel matches what says nothing of which service is meant.
	plainLabel = text.Pattern(`(?i)^((base|api|access) )?(url|host|address|adresse|endpoint|server|key|token|api|auth|account|tools|services|notes?)$`)
)

// Services finds the keys that one file's entries pair with a service's address, and what they call that service.
// The key must be set, and of no service whose hosts are known.
func (r Reader) Services(entries []entry.Entry) (found []Pairing) {
	for i, e := range entries {
		keys := r.looseKeysIn(e.Text)
		if len(keys) == 0 {
			continue
		}
		places, name := r.placesIn(e.Text), labelOf(e.Text)
		if len(places) == 0 {
			places, name = r.placesBeside(entries, i), ""
		}
		if name == "" && len(e.Context) > 0 {
			name = labelOf(e.Context[len(e.Context)-1] + ":")
		}
		// With several, nothing says which key is whose.
		if len(places) != 1 {
			continue
		}
		for _, key := range keys {
			found = append(found, Pairing{Entry: e, Binding: &Binding{key, hostOf(places[0])}})
		}
		if name != "" {
			found = append(found, Pairing{Entry: e, Name: name, Address: places[0].Scheme + "://" + hostOf(places[0])})
		}
	}
	return found
}

func (r Reader) looseKeysIn(said string) []string {
	return slices.DeleteFunc(variablesIn(said), func(variable string) bool { return !r.isLooseKey(variable, false) })
}

// placesIn has one address for each host.
func (r Reader) placesIn(said string) (places []*url.URL) {
	for _, address := range r.addressesIn(lanAddress().ReplaceAllString(said, "${1}http://$2")) {
		isSame := func(other *url.URL) bool { return hostOf(other) == hostOf(address) }
		if !reference().MatchString(hostOf(address)) && !slices.ContainsFunc(places, isSame) {
			places = append(places, address)
		}
	}
	return places
}

// placesBeside reads a service that is a list of fields, where the address is next to the key.
func (r Reader) placesBeside(entries []entry.Entry, i int) (places []*url.URL) {
	for _, e := range entries[max(i-2, 0):min(i+3, len(entries))] {
		label, _, _ := strings.Cut(e.Text, ":")
		if slices.Equal(e.Context, entries[i].Context) && plainLabel().MatchString(strings.Trim(label, "* ")) {
			places = append(places, r.placesIn(e.Text)...)
		}
	}
	return places
}

// labelOf takes "Kim's photo box (WebDAV): …" to "photo box". It keeps all the words, since
// a common one alone, such as "account", is typed in messages that do not mean the service.
func labelOf(said string) string {
	said = strings.TrimLeft(strings.NewReplacer("*", "", "`", "").Replace(link().ReplaceAllString(said, ":")), "| ")
	end := labelEnd().FindStringIndex(said)
	if end == nil {
		return ""
	}
	label := whose().ReplaceAllString(strings.TrimSpace(said[:end[0]]), "")
	if utf8.RuneCountInString(label) < 2 || len(strings.Fields(label)) > 3 || strings.ContainsAny(label, "@/;!_.$") || plainLabel().MatchString(label) {
		return ""
	}
	return label
}
