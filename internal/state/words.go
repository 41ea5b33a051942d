package state

import (
	"strings"
	"unicode"
)

type wordSet map[string]bool

// words splits text for comparing. Scripts without spaces count each character as a word.
func words(text string) wordSet {
	set := wordSet{}
	var word strings.Builder
	flush := func() {
		if word.Len() > 0 {
			set[word.String()] = true
			word.Reset()
		}
	}
	for _, r := range strings.ToLower(text) {
		switch {
		case r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			flush()
			set[string(r)] = true
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			word.WriteRune(r)
		default:
			flush()
		}
	}
	flush()
	return set
}

// share is the part of some words that stand among others.
func share(some, others wordSet) float64 {
	common := 0
	for word := range some {
		if others[word] {
			common++
		}
	}
	return float64(common) / float64(max(len(some), 1))
}
