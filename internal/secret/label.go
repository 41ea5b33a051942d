package secret

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

type phrase struct {
	text string
	// cased is set for an abbreviation that is also a word, such as "TIN".
	cased bool
	kind  *kind
}

const phraseBuckets = 2048

var phrasesByStart = sync.OnceValue(func() *[phraseBuckets][]phrase {
	var table [phraseBuckets][]phrase
	for i := range kinds {
		for text := range strings.SplitSeq(kinds[i].phrases, ",") {
			at := bucket(text)
			table[at] = append(table[at], phrase{text, strings.ContainsFunc(text, unicode.IsUpper), &kinds[i]})
		}
	}
	return &table
})

// bucket hashes the first two characters, whatever their case.
func bucket(text string) int {
	if len(text) > 1 && text[0]|text[1] < utf8.RuneSelf {
		return int(text[0]&31)<<5 | int(text[1]&31)
	}
	first, size := utf8.DecodeRuneInString(text)
	second, _ := utf8.DecodeRuneInString(text[size:])
	if !isUnspaced(first) {
		first, second = unicode.ToLower(first), unicode.ToLower(second)
	}
	return 1024 + int(first*37+second)%1024
}

// findLabelled finds numbers and passwords by the words that introduce them.
func findLabelled(text string) []Match {
	table := phrasesByStart()
	var found []Match
	for i := 0; i < len(text); {
		if text[i] < utf8.RuneSelf && !isLetter(text[i]) {
			i++
			continue
		}
		next := nextStart(text, i)
		candidates := table[bucket(text[i:])]
		for c := range candidates {
			p := &candidates[c]
			end := p.endAt(text, i)
			if end < 0 {
				continue
			}
			if m, ok := p.kind.valueFor(text, i, end); ok {
				found, next = append(found, m), max(next, m.End)
				break
			}
		}
		i = next
	}
	return found
}

// nextStart returns the next place after i at which a phrase could begin. A capital begins one, as in "userSSN".
func nextStart(text string, i int) int {
	r, size := utf8.DecodeRuneInString(text[i:])
	if r >= 0x2000 || r >= utf8.RuneSelf && !unicode.IsLetter(r) {
		return i + size
	}
	i = skip(text, i+size, isUpper)
	for {
		i = skip(text, i, isLower)
		if i+1 >= len(text) || text[i] < 0xc3 || text[i] > 0xd3 { // accented Latin and Cyrillic take two bytes
			return i
		}
		i += 2
	}
}

// endAt returns where the phrase ends if it stands at i, or -1.
func (p *phrase) endAt(text string, i int) int {
	var last rune
	for _, want := range p.text {
		got, size := utf8.DecodeRuneInString(text[i:])
		switch {
		case want == '*':
			return wordEnd(text, i)
		case got == want, want == ' ' && (got == '_' || got == '-'), want == '\'' && got == '’', !p.cased && unicode.ToLower(got) == want:
			i, last = i+size, got
		case want != ' ':
			return -1
		}
	}
	next, _ := utf8.DecodeRuneInString(text[i:])
	isCamel := unicode.IsLower(last) && unicode.IsUpper(next)
	if unicode.IsLetter(last) && !isUnspaced(last) && unicode.IsLetter(next) && !isUnspaced(next) && !isCamel {
		return -1
	}
	return i
}

// valueFor finds the value that belongs to the label at [start, end).
func (k *kind) valueFor(text string, start, end int) (Match, bool) {
	if k.label == passwordLabel {
		return toldPassword(text, start, end)
	}
	if m, ok := k.numberAfter(text, end); ok {
		return m, true
	}
	return k.numberBefore(text, start)
}
