package text

import (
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

var patterns = sync.OnceValue(func() (p struct{ forwarded, fenced, quoted *regexp.Regexp }) {
	p.forwarded = regexp.MustCompile(`(?im)^\W*(forwarded (message|from)|begin forwarded|original message|fwd?:|on .{5,120}(\n.{0,120})?\swrote:|from: .*@)` +
		`|-- ?(forwarded|original) message|begin forwarded message:|\bfwd:`)
	p.fenced = regexp.MustCompile("(?s)```.*?(```|$)|~~~.*?(~~~|$)")
	p.quoted = regexp.MustCompile(`"[^"]*"|“[^”]*”|„[^“]*“|«[^»]*»|「[^」]*」|『[^』]*』|‘(?:[^’]|’\pL)*’`)
	return p
})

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
