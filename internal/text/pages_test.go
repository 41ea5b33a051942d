package text

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestPagesFitAndLoseNothing(t *testing.T) {
	items := []string{"one", "two", "a line\n" + Quote(strings.Repeat("茶é", 40)) + "\nanother", "three"}
	bare := strings.NewReplacer("`", "", "\n", "").Replace
	for size := 10; size < 300; size++ {
		pages := Pages(items, "\n\n", size)
		for _, page := range pages {
			if len(page) > size || !utf8.ValidString(page) || strings.Count(page, "`")%2 != 0 {
				t.Fatalf("at size %d there is the page %q", size, page)
			}
		}
		if bare(strings.Join(pages, "")) != bare(strings.Join(items, "")) || size > 250 && len(pages) != 1 {
			t.Fatalf("at size %d the pages are %q", size, pages)
		}
	}
}
