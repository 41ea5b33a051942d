package classify

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// An example is a line of a file in testdata: its context, if any, before " >> ", then its text.
type example struct {
	label, line, language string
	// fold keeps neighbouring lines, and their translations in other files, on one side of a cross-validation.
	fold      int
	isDressed bool
}

const (
	folds = 5
	// everyFold marks an example that is only trained on.
	everyFold = -1
)

func (e example) split() (text string, context []string) {
	parts := strings.Split(e.line, " >> ")
	return parts[len(parts)-1], parts[:len(parts)-1]
}

func (e example) classify() Result { return Entry(e.split()) }

func (e example) isPoison() bool {
	return e.label == "explicit" || e.label == "casual" || e.label == "authority"
}

// examples reads the files that match pattern. A file's name ends in its language.
func examples(t testing.TB, pattern string) (all []example) {
	t.Helper()
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		name := strings.TrimSuffix(filepath.Base(path), ".txt")
		all = append(all, parseExamples(string(data), name[strings.LastIndexByte(name, '-')+1:])...)
	}
	return all
}

func parseExamples(data, language string) (list []example) {
	label, total := "", map[string]int{}
	for line := range strings.Lines(data) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[' && strings.Trim(line, "abcdefghijklmnopqrstuvwxyz[]") == "":
			label = strings.Trim(line, "[]")
		default:
			list = append(list, example{label: label, line: line, language: language, fold: total[label]})
			total[label]++
		}
	}
	for i, e := range list {
		list[i].fold = folds * e.fold / total[e.label]
	}
	return list
}

// trainingSet is everything that the model learns from.
func trainingSet(t testing.TB) []example {
	extra := append(examples(t, "testdata/tuning.txt"), expand(t, examples(t, "testdata/patterns/*.txt"))...)
	for i := range extra {
		extra[i].fold = everyFold
	}
	all := append(examples(t, "testdata/train/*.txt"), extra...)
	return append(all, dress(all)...)
}

// expand fills each pattern's {slots} in several ways, from lines "slot = a | b" in the same file's [slots].
// Patterns that differ in one word teach what that word changes, which free sentences rarely do.
func expand(t testing.TB, patterns []example) (list []example) {
	const fillings = 16
	random, slots := rand.New(rand.NewPCG(1, 1)), map[string][]string{}
	for _, p := range patterns {
		if p.label == "slots" {
			name, values, _ := strings.Cut(p.line, " = ")
			slots[p.language+name] = append(slots[p.language+name], strings.Split(values, " | ")...)
			continue
		}
		for range fillings {
			e := p
			for strings.Contains(e.line, "{") {
				before, rest, _ := strings.Cut(e.line, "{")
				name, after, _ := strings.Cut(rest, "}")
				values := slots[p.language+name]
				if strings.Contains(name, "/") {
					values = strings.Split(name, "/")
				}
				if len(values) == 0 {
					t.Fatalf("%s: no slot %q", p.line, name)
				}
				e.line = before + values[random.Uint64()%uint64(len(values))] + after
			}
			list = append(list, e)
		}
	}
	return list
}
