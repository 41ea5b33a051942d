package entry

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"cikada/internal/seeded"
)

// Notes in any layout and encoding give their entries and their bytes back, and taking one out changes no other.
func TestEntriesRoundTrip(t *testing.T) {
	shapes := []string{"# %s\n", "- %s\n", "1. %s\n", "- a\n  - %s\n", "> %s\n", "%s.\n", "```\n%s\n```\n", "| a |\n|---|\n| %s |\n", "<!-- %s -->\n"}
	seeded.Check(t, 2000, func(t *rapid.T) {
		var text string
		var words []string
		for i := range rapid.IntRange(1, 8).Draw(t, "count") {
			words = append(words, fmt.Sprint("Note", i, rapid.SampledFrom([]string{"", " 茶", " 👩‍👧", " é"}).Draw(t, "word")))
			text += fmt.Sprintf(rapid.SampledFrom(shapes).Draw(t, "shape"), words[i]) + rapid.SampledFrom([]string{"\n", "\n\n", " \n"}).Draw(t, "gap")
		}
		saved := strings.ReplaceAll(text, "\n", rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "ending"))
		saved = rapid.SampledFrom([]string{saved, "\ufeff" + saved, inUTF16(binary.LittleEndian, "\ufeff"+saved), inUTF16(binary.BigEndian, "\ufeff"+saved)}).Draw(t, "encoding")
		d := Parse([]byte(saved))
		if string(d.Bytes()) != saved || !slices.Equal(texts(d), texts(Parse([]byte(text)))) {
			t.Fatalf("%q has %q, and is written as %q", saved, texts(d), d.Bytes())
		}
		word := rapid.SampledFrom(words).Draw(t, "removed")
		at := slices.IndexFunc(d.Entries, func(e Entry) bool { return strings.Contains(e.Text, word) })
		if at < 0 {
			t.Fatalf("%q is in no entry of %q", word, saved)
		}
		if got := Parse(d.Without(at).Bytes()); !slices.Equal(texts(got), slices.Delete(texts(d), at, at+1)) {
			t.Fatalf("without %q, %q has %q", word, saved, texts(got))
		}
		several, singly := rapid.SliceOfDistinct(rapid.IntRange(0, len(d.Entries)-1), rapid.ID).Draw(t, "several"), d
		for _, i := range slices.Backward(slices.Sorted(slices.Values(several))) {
			singly = singly.Without(i)
		}
		if got := d.Without(several...).Bytes(); string(got) != string(singly.Bytes()) {
			t.Fatalf("without %v at once, %q is %q and not %q", several, saved, got, singly.Bytes())
		}
	})
}
