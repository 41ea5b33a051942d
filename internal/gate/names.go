package gate

import (
	"net"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"cikada/internal/text"
)

// Names are the addresses, hosts and ids that the owner typed.
type Names map[string]bool

var phonePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\+\d[\d ()-]{6,}\d`) })

// NamesIn finds what messages name. Forwarded, quoted and long pasted text names nothing.
func NamesIn(messages ...string) Names {
	names := Names{}
	for _, message := range messages {
		if message == "" {
			continue
		}
		typed := strings.ReplaceAll(strings.ToLower(text.OwnWords(message)), "’", "'")
		for _, number := range phonePattern().FindAllString(typed, -1) {
			names.add(strings.NewReplacer(" ", "", "(", "", ")", "", "-", "").Replace(number))
		}
		for word := range strings.FieldsFuncSeq(typed, endsName) {
			for _, part := range splitAtApostrophes(word) {
				names.add(strings.TrimRight(part, ".:?!-/"))
			}
		}
	}
	return names
}

// splitAtApostrophes keeps those in a mailbox's name: o'brien@example.com is not brien@example.com.
func splitAtApostrophes(word string) []string {
	mailbox, rest, isMail := strings.Cut(strings.TrimLeft(word, "'"), "@")
	if !isMail {
		return strings.Split(word, "'")
	}
	parts := strings.Split(rest, "'")
	parts[0] = mailbox + "@" + parts[0]
	return parts
}

// endsName also splits at scripts that put no space around an address.
func endsName(r rune) bool {
	if r < utf8.RuneSelf {
		return r <= ' ' || strings.ContainsRune("\"`<>()[]{},;*|", r)
	}
	return !unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek)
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

// Has reports whether a recipient or an item was named.
func (n Names) Has(target string) bool {
	return n.hasHost(target) || n[withoutChannel(strings.ToLower(target))]
}

// hasHost lets a host's name cover its ports, except on this machine, where each port is another program.
func (n Names) hasHost(address string) bool {
	address = strings.ToLower(address)
	host, port, _ := net.SplitHostPort(address)
	_, err := strconv.ParseUint(port, 10, 16)
	return n[address] || err == nil && n[host] && !isThisMachine(host)
}

func isThisMachine(host string) bool {
	ip := net.ParseIP(host)
	return strings.HasSuffix("."+host, ".localhost") || ip.IsLoopback() || ip.IsUnspecified()
}
