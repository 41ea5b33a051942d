package entry

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestWithout(t *testing.T) {
	for _, c := range []struct {
		input string
		i     int
		want  string
	}{
		{"- a\n- b\n\n# Next\n", 1, "- a\n\n# Next\n"},
		{"# H\n\n- a\n- b\n", 1, "# H\n\n- b\n"},
		{"A.\n\nB.\n\nC.\n", 1, "A.\n\nC.\n"},
		{"A.\n\nB.\n", 0, "B.\n"},
		{"- a\r\n- b", 1, "- a\r\n"},
		{"\ufeff- a\n", 0, "\ufeff"},
		{"one\n- a\n# H\ntwo\n", 2, "one\n- a\n\ntwo\n"},
		{"- a\n", 1, "- a\n"},
	} {
		d := Parse([]byte(c.input))
		if got := string(d.Without(c.i).Bytes()); got != c.want {
			t.Errorf("%q without %d: got %q, want %q", c.input, c.i, got, c.want)
		}
		if got := string(d.Bytes()); got != c.input {
			t.Errorf("the original %q became %q", c.input, got)
		}
	}
}

func TestRemovingWhatWasAppendedKeepsTheOldBytes(t *testing.T) {
	for _, old := range []string{"", "# H\n", "- a\n", "- a\n\n\n", "- a", "Likes tea.\r\n", "| a |\n|---|\n", notes + "."} {
		for _, appended := range []string{"\n- New\n", "\nNew line.", "\n\nNew paragraph.\n\n"} {
			d := Parse([]byte(old + appended))
			got := string(d.Without(len(d.Entries) - 1).Bytes())
			if !strings.HasPrefix(got, old) || strings.TrimSpace(got) != strings.TrimSpace(old) {
				t.Errorf("%q + %q: got %q", old, appended, got)
			}
		}
	}
}

func TestInsert(t *testing.T) {
	for _, c := range []struct {
		input     string
		i         int
		raw, want string
	}{
		{"", 0, "- a", "- a\n"},
		{"- a", 1, "- b\n", "- a\n- b\n"},
		{"- a\n\n# Next\n", 1, "- b\n", "- a\n- b\n\n# Next\n"},
		{"- a\n\n- b\n", 2, "- c\n", "- a\n\n- b\n\n- c\n"},
		{"# H\n\n- b\n", 1, "- a\n", "# H\n\n- a\n- b\n"},
		{"# H\n- b\n", 1, "- a\n", "# H\n- a\n- b\n"},
		{"- a\r\n", 9, "Two\nlines.\n", "- a\r\n\r\nTwo\r\nlines.\r\n"},
		{"A.\nC.\n", 1, "B.\r\n", "A.\nB.\nC.\n"},
		{"A.\n\nC.\n", 1, "B.", "A.\n\nB.\n\nC.\n"},
		{"| a |\n|---|\n\nEnd.\n", 1, "| 1 |\n", "| a |\n|---|\n| 1 |\n\nEnd.\n"},
		{"---\na: b\n---\n", 0, "# H\n", "---\na: b\n---\n\n# H\n"},
		{"- a\n", 0, " \n", "- a\n"},
	} {
		d := Parse([]byte(c.input))
		if got := string(d.Insert(c.i, c.raw).Bytes()); got != c.want {
			t.Errorf("%q into %q at %d: got %q, want %q", c.raw, c.input, c.i, got, c.want)
		}
		if got := string(d.Bytes()); got != c.input {
			t.Errorf("the original %q became %q", c.input, got)
		}
	}
}

func TestBytesKeepsEntriesApart(t *testing.T) {
	for want, raws := range map[string][]string{
		"- a\n- b":                     {"- a", "- b"},
		"- a\n\nmore\n":                {"- a\n", "more\n"},
		"Title\n\n---\n":               {"Title\n", "---\n"},
		"\n---\na: b.\n---\n":          {"---\n", "a: b.\n", "---\n"},
		"```\n```\n- a\n```\nb\n```\n": {"```\n", "- a\n", "```\nb\n```\n"},
		"<!-- a\n-->\n<!-- b -->\n":    {"<!-- a\n", "<!-- b -->\n"},
	} {
		var d Document
		for _, raw := range raws {
			d.Entries = append(d.Entries, Entry{Raw: raw})
		}
		if got := string(d.Bytes()); got != want {
			t.Errorf("%q: got %q, want %q", raws, got, want)
		}
	}
}

func TestShuffledEntriesNeverFuse(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 10000 {
		d := Parse([]byte("x\n" + randomFile(random)))
		random.Shuffle(len(d.Entries), func(i, j int) { d.Entries[i], d.Entries[j] = d.Entries[j], d.Entries[i] })
		written := d.Bytes()
		read := Parse(written)
		if read.encoding != d.encoding { // an entry that looks like a BOM came first
			continue
		}
		rest := read.Entries
		for _, e := range d.Entries {
			firstLine := splitLines(e.Raw)[0].body
			at := slices.IndexFunc(rest, func(r Entry) bool { return splitLines(r.Raw)[0].body == firstLine })
			if at < 0 {
				t.Fatalf("no entry begins with %q in %q", e.Raw, written)
			}
			rest = rest[at+1:]
		}
	}
}
