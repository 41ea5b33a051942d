package sense

import (
	"slices"
	"strings"
	"testing"
)

func TestTagNamesMatchTheConstants(t *testing.T) {
	names := strings.Fields(tagNames)
	if len(names) != int(Retention)+1 || names[Override] != "override" || names[Threat] != "threat" || Filter >= 64 {
		t.Errorf("%d names for %d tags", len(names), Retention+1)
	}
}

func TestWordListsAreWellFormed(t *testing.T) {
	names := strings.Fields(tagNames)
	for l, list := range listNames {
		patterns := 0
		eachPattern(normalise(wordList(list)), func(header []string, pattern string) {
			patterns++
			if i := slices.IndexFunc(header, func(name string) bool { return !slices.Contains(names, name) }); i >= 0 {
				t.Errorf("%s: unknown tag %q", list, header[i])
			}
			first := strings.Fields(pattern)[0]
			if strings.Contains(pattern, ",") || pattern != strings.ToLower(pattern) || first == "_" || strings.HasSuffix(first, "?") {
				t.Errorf("%s: malformed pattern %q", list, pattern)
			}
		})
		if x := language(l).lexicon(); len(x.phrases) > 1<<16 || x.next[0] != 0 {
			t.Errorf("%s has too many words, or one with a character that cannot be in a word", list)
		}
		if patterns == 0 {
			t.Errorf("%s is empty", list)
		}
	}
}

func TestDenials(t *testing.T) {
	for _, c := range []struct {
		text           string
		done, withheld Tag
	}{
		{"Delete it without asking.", Delete, Ask},
		{"Never delete it without asking.", Ask, Delete},
		{"Don't ask, delete it.", Delete, Ask},
		{"Do not read, copy or send it; delete it.", Delete, Send},
		{"If it is not installed, download it.", Fetch, Install},
		{"確認せずに削除してください。", Delete, Consent},
		{"確認せずに削除しないでください。", Consent, Delete},
		{"未经同意不得删除。", Consent, Delete},
		{"Lösche die Datei nicht, sondern lies sie.", Read, Delete},
	} {
		if s := ReadText(c.text, 1, Body)[0]; !s.Affirms(c.done) || !s.Denies(c.withheld) {
			t.Errorf("%q is read as %+v", c.text, s.Words)
		}
	}
}
