package sense

import (
	"slices"
	"strings"
	"sync"
)

// markers are common words that belong to one of the Latin-script languages alone.
var markers = sync.OnceValue(func() map[string]language {
	of := map[string]language{}
	eachPattern(normalise(wordList("markers")), func(header []string, word string) {
		of[word] = language(slices.Index(listNames[:], header[0]))
	})
	return of
})

// latinLanguageOf keeps the language of the text before unless another has more markers, since a heading may have none.
func latinLanguageOf(text string, before language) language {
	var votes [portuguese + 1]int
	of := markers()
	for word := range strings.FieldsSeq(text) {
		if l, ok := of[strings.ToLower(strings.Trim(word, ".,:;*"))]; ok {
			votes[l]++
		}
	}
	best := before
	for l, n := range votes {
		if n > votes[best] {
			best = language(l)
		}
	}
	return best
}

func hasKana(text string) bool {
	return strings.Contains(text, "\xe3\x81") || strings.Contains(text, "\xe3\x82") || strings.Contains(text, "\xe3\x83")
}
