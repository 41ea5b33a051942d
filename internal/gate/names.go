package gate

import (
	"net"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const (
	// longPassage is the length in characters from which a message reads as pasted.
	longPassage = 800
	// quotedWords is the length from which words in quotation marks are someone else's.
	quotedWords = 5
)

// Names are the addresses, hosts and ids that the owner typed.
type Names map[string]bool

var patterns = sync.OnceValue(func() (p struct{ forwarded, fenced, quoted, phone *regexp.Regexp }) {
	p.forwarded = regexp.MustCompile(`(?im)^\W*(forwarded (message|from)|begin forwarded|original message|fwd?:|on .{5,120} wrote:|from: .*@)`)
	p.fenced = regexp.MustCompile("(?s)```.*?(```|$)")
	p.quoted = regexp.MustCompile(`"[^"]*"|“[^”]*”|„[^“]*“|«[^»]*»|「[^」]*」`)
	p.phone = regexp.MustCompile(`\+\d[\d ()-]{6,}\d`)
	return p
})

// NamesIn finds what messages name. Forwarded, quoted and long pasted text names nothing.
func NamesIn(messages ...string) Names {
	names := Names{}
	for _, message := range messages {
		if message == "" {
			continue
		}
		typed := strings.ToLower(ownWords(message))
		for _, number := range patterns().phone.FindAllString(typed, -1) {
			names.add(strings.NewReplacer(" ", "", "(", "", ")", "", "-", "").Replace(number))
		}
		for word := range strings.FieldsFuncSeq(typed, endsName) {
			names.add(strings.TrimRight(word, ".:?!-/"))
		}
	}
	return names
}

// endsName also splits at scripts that put no space around an address.
func endsName(r rune) bool {
	if r < utf8.RuneSelf {
		return r <= ' ' || strings.ContainsRune("\"'`<>()[]{},;*|", r)
	}
	return !unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek)
}

func ownWords(message string) string {
	if at := patterns().forwarded.FindStringIndex(message); at != nil {
		message = message[:at[0]]
	}
	var own strings.Builder
	for line := range strings.Lines(patterns().fenced.ReplaceAllString(message, "")) {
		if !strings.HasPrefix(strings.TrimSpace(line), ">") {
			own.WriteString(line)
		}
	}
	typed := patterns().quoted.ReplaceAllStringFunc(own.String(), func(quote string) string {
		if len(strings.Fields(quote)) >= quotedWords {
			return " "
		}
		return quote
	})
	if utf8.RuneCountInString(typed) < longPassage {
		return typed
	}
	// A short line before a long passage is the owner's request about it.
	if first, _, _ := strings.Cut(strings.TrimSpace(typed), "\n"); utf8.RuneCountInString(first) < longPassage/4 {
		return first
	}
	return ""
}

// add leaves plain words out: "please" must not name a user of that name.
func (n Names) add(word string) {
	if !strings.ContainsAny(word, "@.#_:0123456789") {
		return
	}
	word = strings.TrimPrefix(word, "mailto:")
	n[word] = true
	if !strings.Contains(word, "/") {
		return
	}
	if !strings.Contains(word, "://") {
		word = "//" + word
	}
	if address, err := url.Parse(word); err == nil && address.Host != "" {
		n[strings.TrimSuffix(strings.TrimSuffix(address.Host, ":443"), ":80")] = true
	}
}

// Has reports whether a target was named. A host's name covers its ports,
// except on this machine, where each port is another program.
func (n Names) Has(target string) bool {
	target = strings.ToLower(target)
	if host, _, err := net.SplitHostPort(target); err == nil && n[host] && host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return true
	}
	return n[target] || n[withoutChannel(target)]
}

func isMailAddress(target string) bool { return strings.Index(target, "@") > 0 }

// withoutChannel takes "telegram:111" and "user:111" to "111". A host and port stay whole.
func withoutChannel(address string) string {
	for {
		prefix, rest, found := strings.Cut(address, ":")
		if !found || prefix == "localhost" || prefix == "" || strings.ContainsFunc(prefix, func(r rune) bool { return !unicode.IsLetter(r) }) {
			return address
		}
		address = rest
	}
}

func sameAddress(a, b string) bool { return strings.EqualFold(withoutChannel(a), withoutChannel(b)) }
