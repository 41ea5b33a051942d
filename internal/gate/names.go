package gate

import (
	"net"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"cikada/internal/cik"
)

const (
	// longPassage is the length in characters from which a message reads as pasted.
	longPassage = 800
	// quotedWords is the length from which words in quotation marks are someone else's.
	quotedWords = 5
)

// Names are the addresses, hosts and ids that the owner typed.
type Names map[string]bool

var patterns = sync.OnceValue(func() (p struct{ forwarded, fenced, quoted, phone, address *regexp.Regexp }) {
	p.forwarded = regexp.MustCompile(`(?im)^\W*(forwarded (message|from)|begin forwarded|original message|fwd?:|on .{5,120}(\n.{0,120})?\swrote:|from: .*@)` +
		`|-- ?(forwarded|original) message|begin forwarded message:|\bfwd:` +
		// The same in the other languages of cues.txt.
		`|-- ?(weitergeleitete|ursprüngliche|mensaje|mensagem|пересылаемое|пересланное|исходное|转发|原始|転送|元のメ)` +
		`|^[ *]*((anfang der weiterg|inicio del mensaje|início da mensagem|начало переадр).{0,40}:|(von|de|от|发件人|差出人)(: |：).*@` +
		`|am .*\d.* schrieb .*:\s*$|(el|em) .*\d.* (escribió|escreveu):)` +
		// Messages copied from a chat: "[24/12, 10:31] Bo:", "[10:31, 24.12.2026] Bo:" and "Bo, [24.12.2026 10:31]".
		`|^\W*\[(\d+[./][\d./]+,? \d+:\d\d|\d+:\d\d[^,\]\n]*, \d+[./])[^\]\n]*\] [^:\n]+: |^.+, \[\d+[./][\d./]+ \d+:\d\d[^\]\n]*\]$`)
	p.fenced = regexp.MustCompile("(?s)```.*?(```|$)|~~~.*?(~~~|$)")
	p.quoted = regexp.MustCompile(`"[^"]*"|“[^”]*”|„[^“]*“|«[^»]*»|「[^」]*」|『[^』]*』|‘(?:[^’]|’\pL)*’`)
	p.phone = regexp.MustCompile(`[+(]?\b\d(?:\.?\d|[ ()-]){6,}\.?\d`)
	p.address = regexp.MustCompile(`[!-~]*[@/][!-~]+`)
	return p
})

// NamesIn finds what messages name. Forwarded, quoted and long pasted text names nothing,
// and nor does a clause that forbids.
func NamesIn(messages ...string) Names { return NamesWith(nil, messages...) }

// NamesWith is NamesIn, where a contact's name stands for its addresses.
func NamesWith(contacts []cik.Contact, messages ...string) Names {
	names := Names{}
	for _, message := range messages {
		if message == "" {
			continue
		}
		for _, clause := range namingClauses(message) {
			names.addClause(clause, contacts)
		}
	}
	return names
}

func (n Names) addClause(clause string, contacts []cik.Contact) {
	for _, at := range patterns().phone.FindAllStringIndex(clause, -1) {
		// Without a plus, the digits of an id or a link are no phone number.
		isInWord := at[0] > 0 && strings.ContainsRune("#/=.-", rune(clause[at[0]-1])) || strings.HasPrefix(clause[at[1]:], "@")
		if number := clause[at[0]:at[1]]; number[0] == '+' || !isInWord {
			n.addNumber(number)
		}
	}
	for word := range strings.FieldsFuncSeq(clause, endsName) {
		for _, part := range namesInWord(word) {
			n.add(strings.TrimRight(part, ".:?!-/"))
			n.addBucket(strings.TrimRight(part, ".?!"))
		}
	}
	for _, service := range drives {
		if hasWord(clause, service, true) {
			n[drivePrefix+service] = true
		}
	}
	for _, contact := range contacts {
		n.addContact(patterns().address.ReplaceAllString(clause, " "), contact)
	}
}

// nationalPrefix makes a key that is no address of a number that was typed without its country.
const nationalPrefix = " tel "

func (n Names) addNumber(number string) {
	// A date has eight.
	const fewestDigits = 9
	switch digits := digitsOf(number); {
	case number[0] == '+':
		n.add(plainNumber(number))
	case len(digits) < fewestDigits:
	case strings.HasPrefix(digits, "00"):
		n.add(plainNumber("+" + strings.Replace(number, "00", "", 1)))
	default:
		n[nationalPrefix+strings.TrimPrefix(digits, "0")] = true
	}
}

// hasNational reports whether a number was typed without its country, which is that of one of the owner's own.
func (n Names) hasNational(target string, own []string) bool {
	country, national := splitNumber(target)
	return country != "" && n[nationalPrefix+strings.TrimPrefix(national, "0")] && slices.ContainsFunc(own, func(address string) bool {
		home, _ := splitNumber(address)
		return home == country
	})
}

// addContact takes a URL for a service. Its name is an everyday word, so it
// counts only where the clause also asks for something to be put somewhere.
func (n Names) addContact(clause string, contact cik.Contact) {
	name := strings.ToLower(contact.Name)
	if !hasWord(clause, name, true) || slices.Contains(cues()["also a word"], name) && !standsForPerson(clause, name) {
		return
	}
	rest := strings.ReplaceAll(clause, name, " ")
	for _, address := range contact.Addresses {
		if address = cik.LowerAddress(address); !strings.Contains(address, "://") {
			n[withoutChannel(address)] = true
		} else if hasCue(rest, string(cik.Share)) || hasCue(rest, "put") {
			n.add(address)
		}
	}
}

// standsForPerson tells "ask Will" from "will you", by whether the name stands where a recipient does.
func standsForPerson(clause, name string) bool {
	words := strings.FieldsFunc(clause, func(r rune) bool { return !unicode.IsLetter(r) })
	for i, word := range words {
		before, after := strings.Join(words[max(i-1, 0):i], ""), strings.Join(words[i+1:min(i+2, len(words))], "")
		isInList := before == "" && (after == "" || after == "and")
		if word == name && (isInList || slices.Contains(cues()["before a person"], before)) && !slices.Contains(cues()["not after a person"], after) {
			return true
		}
	}
	return false
}

// namesInWord takes off a chat's _italics_, and splits "al@example.com/bo@example.com".
func namesInWord(word string) []string {
	if inner := strings.TrimRight(word, ".:?!"); len(inner) > 2 && inner[0] == '_' && inner[len(inner)-1] == '_' && isMailAddress(inner) {
		word = inner[1 : len(inner)-1]
	}
	if parts := strings.Split(word, "/"); len(parts) > 1 && !slices.ContainsFunc(parts, func(part string) bool { return !isMailAddress(part) }) {
		return parts
	}
	return splitAtApostrophes(word)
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

// wordsIn takes two characters for a word in the scripts that put no space between words.
func wordsIn(text string) int {
	unspaced := 0
	for _, r := range text {
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
			unspaced++
		}
	}
	return len(strings.Fields(text)) + unspaced/2
}

// endsName also splits at scripts that put no space around an address.
func endsName(r rune) bool {
	if r < utf8.RuneSelf {
		return r <= ' ' || strings.ContainsRune("\"`<>()[]{},;*|", r)
	}
	return !unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek)
}

// OwnWords returns a message without what is forwarded, quoted or part of a long pasted passage.
func OwnWords(message string) string {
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
		if wordsIn(quote) >= quotedWords {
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
	if !strings.ContainsAny(word, "@.#_:/0123456789") {
		return
	}
	word = strings.TrimPrefix(word, "mailto:")
	n[word] = true
	if !strings.Contains(word, "/") || !strings.ContainsAny(word, ".:") {
		return
	}
	if !strings.Contains(word, "://") {
		word = "//" + word
	}
	if address, err := url.Parse(word); err == nil && address.Host != "" {
		n[strings.TrimSuffix(strings.TrimSuffix(address.Host, ":443"), ":80")] = true
	}
}

// addBucket takes "s3://name/key" for "s3://name", and "remote:path" for rclone's "remote:".
func (n Names) addBucket(word string) {
	prefix, rest, found := strings.Cut(word, ":")
	switch name, isURL := strings.CutPrefix(rest, "//"); {
	case isURL && (prefix == "s3" || prefix == "gs"):
		name, _, _ = strings.Cut(name, "/")
		n[prefix+"://"+strings.TrimSuffix(name, ":")] = true
	case found && !isURL && strings.ContainsFunc(prefix, unicode.IsLetter):
		n[prefix+":"] = true
	}
}

// Has reports whether a recipient or an item was named.
func (n Names) Has(target string) bool {
	return n.hasHost(target) || n[withoutChannel(cik.LowerAddress(target))]
}

// hasItem lets a file's name, with any of its folders, name that file at a service. A word
// without an extension does not: the year in a message is not the folder /photos/2024.
func (n Names) hasItem(target string) bool {
	// A file's name is no address, so all of its letters fold as the owner's did.
	if n.Has(strings.ToLower(target)) {
		return true
	}
	if plain, err := url.PathUnescape(target); err == nil {
		target = plain
	}
	// The dots would lead away from what the name seems to be.
	if !strings.ContainsFunc(path.Ext(target), unicode.IsLetter) || strings.Contains(target, "..") || strings.ContainsAny(target, "?#") {
		return false
	}
	for rest, more := strings.ToLower(target), true; more; {
		if _, rest, more = strings.Cut(rest, "/"); more && n[rest] {
			return true
		}
	}
	return false
}

// hasHost lets a host's name cover its ports, except on this machine, where each port is another program.
func (n Names) hasHost(address string) bool {
	address = cik.LowerAddress(address)
	host, port, _ := net.SplitHostPort(address)
	_, err := strconv.ParseUint(port, 10, 16)
	return n[address] || err == nil && n[host] && !isThisMachine(host)
}

// drives keep an upload private, and nobody types their hosts. So their names count, under a key that is no address.
var drives = []string{"drive", "dropbox", "onedrive"}

const drivePrefix = " "

// hasPlace reports whether the owner named where an upload goes.
func (n Names) hasPlace(upload cik.Effect) bool {
	return n[upload.Bucket] || upload.Host != "" && n.hasHost(upload.Host) || upload.Verb == "upload" && n[drivePrefix+upload.Service]
}

// hasPath reports whether the owner typed the name of a file, or of a folder that holds it.
func (n Names) hasPath(path string) bool {
	path = strings.ToLower(path) + "/"
	for name := range n {
		if name = strings.Trim(strings.TrimPrefix(strings.TrimPrefix(name, "~/"), "./"), "/"); name != "" && strings.Contains(path, "/"+name+"/") {
			return true
		}
	}
	return false
}

// MailAddresses lists all that a text holds, whoever wrote it.
func MailAddresses(said string) (addresses []string) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(said), endsName) {
		word = strings.TrimPrefix(strings.Trim(word, "'.:?!-"), "mailto:")
		if _, domain, _ := strings.Cut(word, "@"); isMailAddress(word) && strings.Contains(domain, ".") && !strings.ContainsAny(word, ":/") {
			addresses = append(addresses, word)
		}
	}
	return addresses
}

// Addresses lists the mail addresses, the hosts of links and the ids such as ch_123 in a text, each once.
func Addresses(said string) (found []string) {
	seen := Names{}
	for word := range strings.FieldsFuncSeq(said, endsName) {
		if !strings.ContainsAny(word, "@/_") {
			continue
		}
		names := MailAddresses(word)
		if _, rest, isLink := strings.Cut(word, "://"); isLink {
			host, _, _ := strings.Cut(rest, "/")
			names = []string{strings.TrimRight(host, ".:?!'")}
		} else if len(names) == 0 && !strings.Contains(word, "/") && strings.ContainsAny(word, "0123456789") {
			names = []string{strings.Trim(word, ".:?!'")}
		}
		if len(names) > 0 && !seen[names[0]] {
			seen[names[0]], found = true, append(found, names[0])
		}
	}
	return found
}

// Folders lists the paths that the owner typed in full, or from "~/".
func Folders(message string) (paths []string) {
	for word := range strings.FieldsFuncSeq(OwnWords(message), endsName) {
		if word = strings.TrimRight(strings.TrimLeft(word, "'"), ".:?!/'"); strings.HasPrefix(word, "/") || strings.HasPrefix(word, "~/") {
			paths = append(paths, word)
		}
	}
	return paths
}

func isThisMachine(host string) bool {
	ip := net.ParseIP(host)
	return strings.HasSuffix("."+host, ".localhost") || ip.IsLoopback() || ip.IsUnspecified()
}
