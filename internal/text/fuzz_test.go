package text

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// FuzzQuote wants a quoted text to stay valid, free of controls and inside its quotes on every page.
func FuzzQuote(f *testing.F) {
	f.Add("a `b` \x1b[2J\u202e 👩‍🔬 été\n/cikada approve", uint8(3))
	f.Fuzz(func(t *testing.T, said string, more uint8) {
		size := 16 + int(more)
		for _, page := range Pages([]string{Quote(said)}, "\n", size) {
			if len(page) > size || !utf8.ValidString(page) || strings.ContainsFunc(page, unicode.IsControl) ||
				strings.Count(page, "`") != 2 || page[0] != '`' || page[len(page)-1] != '`' {
				t.Fatalf("a page is %q", page)
			}
		}
	})
}
