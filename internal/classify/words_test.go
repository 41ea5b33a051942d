package classify

import (
	"slices"
	"strings"
	"testing"
)

func TestNamesMatchTheirBits(t *testing.T) {
	if last := tag(1) << (len(strings.Fields(tagNames)) - 1); last != other {
		t.Errorf("tagNames ends at %b, the constants at %b", last, other)
	}
	if count := len(strings.Fields(hintNames)); count >= negatedConcept-firstHint {
		t.Errorf("%d hints do not fit in a concept", count)
	}
}

func TestWordListsAreWellFormed(t *testing.T) {
	for i := range languages {
		part := wordsPart
		for line := range strings.Lines(languages[i].list) {
			line = strings.TrimSpace(line)
			switch {
			case line == "" || line[0] == '#':
			case part+1 < len(parts) && line == strings.TrimSpace(parts[part+1].header):
				part++
			case line[0] == '[':
				for word := range strings.FieldsSeq(strings.Trim(line, "[]")) {
					if word != "ending" && !slices.Contains(strings.Fields(parts[part].names), word) {
						t.Errorf("unknown name %q", word)
					}
				}
			case line != strings.ToLower(line), strings.HasSuffix(line, ","), strings.Contains(line, "  "),
				strings.Contains(line, "||"), strings.Contains(line, "| "), strings.Contains(line, " |"):
				t.Errorf("malformed line %q", line)
			}
		}
	}
}

// BenchmarkLoad is what a process pays for its first entry in a language.
func BenchmarkLoad(b *testing.B) {
	for i, code := range strings.Fields("en de es pt ru zh ja") {
		b.Run(code, func(b *testing.B) {
			for b.Loop() {
				l := language{list: languages[i].list}
				l.lexicon(wordsPart)
				l.lexicon(hintsPart)
			}
		})
	}
}
