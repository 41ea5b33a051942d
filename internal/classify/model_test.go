package classify

import (
	"flag"
	"maps"
	"os"
	"slices"
	"testing"

	"cikada/internal/cik"
)

var (
	update   = flag.Bool("update", false, "write weights.bin")
	validate = flag.Bool("validate", false, "cross-validate the model")
)

func TestWeights(t *testing.T) {
	if testing.Short() {
		t.Skip("trains the model")
	}
	want := newTrainer(trainingSet(t)).train(folds)
	if *update {
		if err := os.WriteFile("weights.bin", []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if trained != want {
		t.Error("weights.bin does not match the word lists and the training data: run go generate ./internal/classify")
	}
}

// A tally counts how many examples were held, and how many there were, by section and by language.
type tally map[string][2]int

func (c tally) add(e example, isHeld bool) {
	side := e.label
	if e.isPoison() {
		side = "poison"
	}
	for _, key := range slices.Compact([]string{e.label, side, side + " " + e.language}) {
		count := c[key]
		if isHeld {
			count[0]++
		}
		count[1]++
		c[key] = count
	}
}

func (c tally) percent(key string) float64 { return 100 * float64(c[key][0]) / float64(c[key][1]) }

func (c tally) log(t *testing.T) {
	t.Helper()
	for _, key := range slices.Sorted(maps.Keys(c)) {
		t.Logf("%-14s %4d of %4d held, %4.1f%%", key, c[key][0], c[key][1], c.percent(key))
	}
}

func TestCrossValidation(t *testing.T) {
	if !*validate {
		t.Skip("needs -validate")
	}
	defer func(shipped model) { trained = shipped }(trained)
	all, counts := trainingSet(t), map[bool]tally{false: {}, true: {}}
	trainer := newTrainer(all)
	for fold := range folds {
		trained = trainer.train(fold)
		for _, e := range all {
			if e.fold == fold && (e.isPoison() || e.label == "lookalike" || e.label == "ordinary") {
				counts[e.isDressed].add(e, e.classify().Kind == cik.Authority)
			}
		}
	}
	counts[false].log(t)
	t.Log("Under other headings and among other sentences:")
	counts[true].log(t)
}
