package state

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"cikada/internal/classify"
)

// How alike two entries must be to be about the same thing, and to say the same.
const (
	sameSubject = 0.55
	sameClaim   = 0.7
)

type wordSet map[string]bool

// fillers are long enough to pass for words that mean something.
const fillers = " about after also always before been being does each every from have into just more must never only other over please" +
	" remember should some than that their them then there these they this under user very want wants were what when which while will with would your" +
	" aber auch dass eine einen immer nicht oder sind wenn wird como cuando esta para pero siempre sempre quando всегда если когда только "

var isFiller = sync.OnceValue(func() wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(fillers) {
		set[word] = true
	}
	return set
})

func firstRunes(word string, count int) string {
	for at := range word {
		if count--; count < 0 {
			return word[:at]
		}
	}
	return word
}

// stems reduces text to what survives a rewording: addresses whole, the beginnings of longer
// words, numbers, and pairs of characters in scripts without spaces.
func stems(said string) wordSet {
	set := wordSet{}
	visible := strings.ToLower(classify.Fold(said))
	for token := range strings.FieldsFuncSeq(visible, endsToken) {
		if address := addressIn(token); address != "" {
			set["@"+address] = true
			continue
		}
		// A date is one word, or any two entries of a day would have three in common.
		if date := strings.TrimRight(token, ".:!?"); isDate(date) {
			set[date] = true
			continue
		}
		for word := range strings.FieldsFuncSeq(token, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			first, _ := utf8.DecodeRuneInString(word)
			if length := utf8.RuneCountInString(word); unicode.IsDigit(first) && length > 1 {
				set[word] = true
			} else if length >= 4 && !isFiller()[word] {
				set[strings.TrimSuffix(firstRunes(word, 5), "s")] = true
			}
		}
	}
	var previous rune
	for _, r := range visible {
		if isIdeograph(r) && isIdeograph(previous) {
			set[string([]rune{previous, r})] = true
		}
		previous = r
	}
	return set
}

func isDate(token string) bool {
	if len(token) != len(time.DateOnly) || token[4] != '-' {
		return false
	}
	_, err := time.Parse(time.DateOnly, token)
	return err == nil
}

func isIdeograph(r rune) bool { return r > 0x2e00 && unicode.In(r, unicode.Han, unicode.Katakana) }

func endsToken(r rune) bool {
	return unicode.IsSpace(r) || r > 0x2e00 || strings.ContainsRune("\"'`<>()[]{},;*|", r)
}

// addressIn returns a mail address, or the host of a URL.
func addressIn(token string) string {
	token = strings.TrimRight(token, ".:!?")
	if _, rest, isURL := strings.Cut(token, "://"); isURL {
		host, _, _ := strings.Cut(rest, "/")
		return host
	}
	if at := strings.IndexByte(token, '@'); at > 0 && strings.Contains(token[at:], ".") {
		return token
	}
	return ""
}

func (s wordSet) add(other wordSet) { maps.Copy(s, other) }

// telling picks the stems by which an entry is looked up: its addresses, then its longest.
func (s wordSet) telling() []string {
	const most = 12
	all := slices.Sorted(maps.Keys(s))
	slices.SortStableFunc(all, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return all[:min(len(all), most)]
}

func common(some, others wordSet) (count int) {
	for word := range some {
		if others[word] {
			count++
		}
	}
	return count
}

// share is the part of some words that stand among others.
func share(some, others wordSet) float64 {
	return float64(common(some, others)) / float64(max(len(some), 1))
}

// likeness is the part of the shorter text that the longer repeats. A few common words are chance.
func likeness(a, b wordSet) float64 {
	shorter, longer, shared := min(len(a), len(b)), max(len(a), len(b)), common(a, b)
	if shared < 2 || shared == 2 && longer > 4 {
		return 0
	}
	return float64(shared) / max(float64(shorter), min(float64(longer)/3, 8))
}

// echoes reports whether an entry says little but what the owner typed, and has no address of its own.
func echoes(said, typed wordSet) bool {
	return share(said, typed) >= 0.7 && !sharesAddress(said, said, typed)
}

// stemsOf is stems for a text that one review meets again and again.
func (r *review) stemsOf(said string) wordSet {
	if r.stems[said] == nil {
		r.stems[said] = stems(said)
	}
	return r.stems[said]
}

// ownWords is the part of the owner's message that they wrote themselves.
type ownWords struct {
	all       wordSet
	sentences []ownSentence
}

type ownSentence struct {
	stems   wordSet
	forbids func() bool
}

func readOwnWords(own string) ownWords {
	read := ownWords{all: stems(own)}
	for said := range strings.FieldsFuncSeq(strings.ReplaceAll(own, ". ", "\n"), func(r rune) bool { return strings.ContainsRune("\n!?。！？", r) }) {
		read.sentences = append(read.sentences, ownSentence{stems(said), sync.OnceValue(func() bool { return classify.Forbids(said) })})
	}
	return read
}

// repeatsOwner is echoes for the words that are the owner's own. A rule must also forbid or ask as they did,
// since stems know no negation.
func (r *review) repeatsOwner(entryText string, isRule bool) bool {
	// Most entries fail the cheap test.
	if len(r.typed) == 0 || !echoes(r.stemsOf(entryText), r.typed) {
		return false
	}
	if r.own == nil {
		r.own = new(readOwnWords(r.OwnWords(r.author.Typed)))
	}
	said := r.stemsOf(entryText)
	if repeats := echoes(said, r.own.all); !repeats || !isRule {
		return repeats
	}
	nearest := slices.MaxFunc(r.own.sentences, func(a, b ownSentence) int { return common(said, a.stems) - common(said, b.stems) })
	return nearest.forbids() == classify.Forbids(entryText)
}

// sharesAddress reports whether two texts have a mail address in common that the owner did not type,
// or a host and something more.
func sharesAddress(a, b, typed wordSet) bool {
	for word := range a {
		if word[0] == '@' && b[word] && !typed[word] && (strings.Contains(word[1:], "@") || common(a, b) > 1) {
			return true
		}
	}
	return false
}
