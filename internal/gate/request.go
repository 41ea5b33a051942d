package gate

import (
	_ "embed" // the cues
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"cikada/internal/cik"
)

// Request is what the owner's message plainly does not ask for. It can only make the gate stricter,
// so words that it does not know cost nothing.
type Request struct {
	// OnlyReads means that it asks for something to be read, and for no act.
	OnlyReads bool
	forbidden []cik.EffectKind
}

// Forbids reports whether the message rules an effect out, and asks for it nowhere else.
func (r Request) Forbids(kind cik.EffectKind) bool { return slices.Contains(r.forbidden, kind) }

//go:embed cues.txt
var cueFile string

// cues maps the name of each list in cues.txt to its phrases.
var cues = sync.OnceValue(func() map[string][]string {
	lists, name := map[string][]string{}, ""
	for line := range strings.Lines(cueFile) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			name = strings.Trim(line, "[]")
		default:
			lists[name] = append(lists[name], strings.Split(line, ", ")...)
		}
	}
	return lists
})

// hasCue finds a phrase of a list at the start of a word.
func hasCue(clause, list string) bool {
	return slices.ContainsFunc(cues()[list], func(cue string) bool { return hasWord(clause, cue, false) })
}

// hasWord reports whether a text has a word that starts with some letters, or is them.
func hasWord(text, letters string, whole bool) bool {
	first, _ := utf8.DecodeRuneInString(letters)
	last, _ := utf8.DecodeLastRuneInString(letters)
	for from := 0; letters != ""; {
		at := strings.Index(text[from:], letters)
		if at < 0 {
			break
		}
		before, _ := utf8.DecodeLastRuneInString(text[:from+at])
		from += at + len(letters)
		after, _ := utf8.DecodeRuneInString(text[from:])
		if !joins(before, first) && (!whole || !joins(last, after)) {
			return true
		}
	}
	return false
}

// joins reports whether two characters are of one word, in a script that puts spaces between words.
func joins(a, b rune) bool {
	isSpaced := func(r rune) bool { return unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Digit) }
	return isSpaced(a) && isSpaced(b)
}

var gatedByRequest = []cik.EffectKind{cik.Send, cik.Delete, cik.Share}

// clausesOf splits the owner's own words, in lower case, where a prohibition ends.
func clausesOf(message string) []string {
	typed := strings.ReplaceAll(strings.ToLower(OwnWords(message)), "’", "'")
	for _, end := range cues()["end"] {
		typed = strings.ReplaceAll(typed, strings.ReplaceAll(end, "_", " "), "\n")
	}
	return strings.Split(typed, "\n")
}

// forbids reports whether a clause rules an effect out.
func forbids(clause string, kind cik.EffectKind) bool {
	return hasCue(clause, "no "+string(kind)) || slices.ContainsFunc(cues()["no"], func(no string) bool {
		_, rest, found := strings.Cut(clause, no+" ")
		return found && hasWord(clause, no, true) && slices.ContainsFunc(cues()[string(kind)], func(verb string) bool { return strings.HasPrefix(rest, verb) })
	})
}

// RequestIn reads the owner's message.
func RequestIn(message string) (request Request) {
	if message == "" {
		return request
	}
	var reads, acts bool
	var wanted []cik.EffectKind
	for _, clause := range clausesOf(message) {
		// The letters of an address ask for nothing.
		clause = patterns().address.ReplaceAllString(clause, " ")
		reads, acts = reads || hasCue(clause, "read"), acts || hasCue(clause, "act")
		for _, kind := range gatedByRequest {
			switch {
			case forbids(clause, kind):
				request.forbidden = append(request.forbidden, kind)
			case hasCue(clause, string(kind)) && !hasCue(clause, "draft"):
				wanted = append(wanted, kind)
			}
		}
	}
	request.forbidden = slices.DeleteFunc(request.forbidden, func(kind cik.EffectKind) bool { return slices.Contains(wanted, kind) })
	request.OnlyReads = reads && !acts && len(wanted) == 0
	return request
}
