package entry

import (
	"slices"
	"strings"
	"testing"
)

func TestSectionsAreEntries(t *testing.T) {
	const file = "likes tea\n§\nworks at night\n§\nSee § 5 of the lease.\n- It ends in May."
	var texts []string
	for _, e := range Parse([]byte(file)).Entries {
		texts = append(texts, e.Text)
	}
	if want := []string{"likes tea", "works at night", "See § 5 of the lease.", "It ends in May."}; !slices.Equal(texts, want) {
		t.Errorf("got %q, want %q", texts, want)
	}
	for _, file := range []string{file, "§", "§\na\n§\n", "a\r\n§\r\n\r\n§\r\nb"} {
		if got := string(Parse([]byte(file)).Bytes()); got != file {
			t.Errorf("%q came back as %q", file, got)
		}
	}
}

// The wanted bytes are those that Hermes writes for the same list.
func TestSectionsAreEditedAsHermesWritesThem(t *testing.T) {
	for size := range 4 {
		sections := []string{"likes tea", "- works at night", "Has a cat."}[:size]
		document := Parse([]byte(strings.Join(sections, "\n§\n"))).InSections()
		check := func(edited Document, want []string) {
			if got := string(edited.Bytes()); got != strings.Join(want, "\n§\n") {
				t.Errorf("got %q, want the sections %q", got, want)
			}
		}
		for i := range size {
			check(document.Without(i), slices.Delete(slices.Clone(sections), i, i+1))
		}
		for i := range size + 1 {
			check(document.Insert(i, "- new"), slices.Insert(slices.Clone(sections), i, "- new"))
		}
	}
}

func TestRemovingPartOfASectionKeepsItsDividers(t *testing.T) {
	document := Parse([]byte("A.\n§\nB.\n\nC.\n§\nD."))
	for i, want := range map[int]string{1: "A.\n§\nC.\n§\nD.", 2: "A.\n§\nB.\n§\nD."} {
		if got := string(document.Without(i).Bytes()); got != want {
			t.Errorf("without entry %d: got %q, want %q", i, got, want)
		}
	}
}
