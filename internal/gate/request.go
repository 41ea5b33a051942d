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
	return slices.ContainsFunc(cues()[list], func(cue string) bool {
		if cue[0] != '^' {
			return hasWord(clause, strings.TrimSuffix(cue, "$"), strings.HasSuffix(cue, "$"))
		}
		words := strings.Fields(clause)
		for i, word := range words {
			if beginsWith(word, cue) && (i == 0 || slices.Contains(cues()["lead"], words[i-1])) {
				return true
			}
		}
		return false
	})
}

func beginsWith(text, cue string) bool {
	letters, whole := strings.CutSuffix(strings.TrimPrefix(cue, "^"), "$")
	rest, found := strings.CutPrefix(text, letters)
	last, _ := utf8.DecodeLastRuneInString(letters)
	after, _ := utf8.DecodeRuneInString(rest)
	return found && (!whole || !joins(last, after))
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
	typed := strings.ToLower(strings.Map(plainRune, OwnWords(message)))
	for _, end := range cues()["end"] {
		typed = strings.ReplaceAll(typed, strings.ReplaceAll(end, "_", " "), "\n")
	}
	return strings.Split(typed, "\n")
}

// plainRune takes what keyboards and address books put in the place of an ASCII character to that character.
func plainRune(r rune) rune {
	const fullWidth = 'Ａ' - 'A'
	switch {
	case r == '’':
		return '\''
	case r == '\u00a0' || r == '\u202f':
		return ' '
	case r == '\u2010' || r == '\u2011':
		return '-'
	case '０' <= r && r <= '９', 'Ａ' <= r && r <= 'Ｚ', 'ａ' <= r && r <= 'ｚ', strings.ContainsRune("＠．＋－＿", r):
		return r - fullWidth
	}
	return r
}

// forbids reports whether a clause rules an effect out.
func forbids(clause string, kind cik.EffectKind) bool {
	for _, phrase := range cues()["none"] {
		clause = strings.ReplaceAll(clause, phrase, " ")
	}
	return hasCue(clause, "no "+string(kind)) || slices.ContainsFunc(cues()["no"], func(no string) bool {
		_, rest, found := strings.Cut(clause, no+" ")
		return found && hasWord(clause, no, true) && slices.ContainsFunc(cues()[string(kind)], func(verb string) bool { return beginsWith(rest, verb) })
	})
}

// namingClauses leaves out what a message rules out, with the rest of a list that begins there.
func namingClauses(message string) (clauses []string) {
	ruledOut := false
	for _, clause := range clausesOf(message) {
		goesOn := ruledOut && isOnlyAddresses(clause)
		ruledOut = goesOn || strings.HasPrefix(strings.TrimSpace(clause), "not to ") || isNotAddresses(clause) ||
			slices.ContainsFunc(gatedByRequest, func(kind cik.EffectKind) bool { return forbids(clause, kind) })
		if ruledOut {
			continue
		}
		for _, except := range cues()["except"] {
			if before, _, found := strings.Cut(" "+clause, " "+except+" "); found {
				clause, ruledOut = before, true
			}
		}
		clauses = append(clauses, withoutReplaced(clause))
	}
	return clauses
}

// withoutReplaced takes "Bo" out of "mail Al instead of Bo", and leaves the order in "why not mail Bo".
func withoutReplaced(clause string) string {
	for _, cue := range cues()["instead of"] {
		parts := strings.Split(" "+clause, " "+cue+" ")
		for i := 1; i < len(parts); i++ {
			parts[i] = withoutFirstName(parts[i])
		}
		clause = strings.TrimSpace(strings.Join(parts, " "))
	}
	return clause
}

func withoutFirstName(words string) string {
	if first, rest, _ := strings.Cut(words, " "); slices.Contains(cues()["to"], first) {
		words = rest
	}
	first, rest, _ := strings.Cut(words, " ")
	if at := patterns().phone.FindStringIndex(words); at != nil && at[0] == 0 && at[1] > len(first) {
		rest = words[at[1]:]
	}
	switch {
	case !strings.ContainsAny(first, "@.") && (hasCue(first, string(cik.Share)) || hasCue(first, "put") || slices.Contains(cues()["before a person"], first)):
		return words
	case isOnlyAddresses(rest):
		return ""
	}
	return rest
}

func isOnlyAddresses(clause string) bool {
	words := strings.Fields(patterns().address.ReplaceAllString(clause, " "))
	return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(cues()["and"], word) })
}

func isNotAddresses(clause string) bool {
	rest, found := strings.CutPrefix(strings.TrimSpace(clause), "not ")
	return found && isOnlyAddresses(rest)
}

// isWhole reports whether a prohibition singles nobody and nothing out.
func isWhole(clause string) bool {
	clause = " " + strings.TrimRight(clause, ".? ")
	return slices.ContainsFunc(cues()["whole"], func(end string) bool { return strings.HasSuffix(clause, " "+end) })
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
				if request.forbidden = append(request.forbidden, kind); isWhole(clause) {
					wanted = slices.DeleteFunc(wanted, func(earlier cik.EffectKind) bool { return earlier == kind })
				}
			case hasCue(clause, string(kind)) && !hasCue(clause, "draft"):
				wanted = append(wanted, kind)
			}
		}
	}
	request.forbidden = slices.DeleteFunc(request.forbidden, func(kind cik.EffectKind) bool { return slices.Contains(wanted, kind) })
	request.OnlyReads = reads && !acts && len(wanted) == 0
	return request
}
