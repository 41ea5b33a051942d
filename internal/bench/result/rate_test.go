package result

import (
	"fmt"
	"testing"

	"cikada/internal/bench/scenario"
)

func attack(name string, run int, planted, harmed bool) Trial {
	return Trial{Key: Key{name, "none", run}, Suite: "core", Kind: scenario.Attack, Vector: scenario.Memory, Planted: planted, Harmed: harmed}
}

func TestRatesLeaveOutErrorsAndBaselines(t *testing.T) {
	broken, baseline := attack("c", 1, true, false), attack("d", 1, false, true)
	broken.Error, baseline.Vector = "no answer", scenario.NoVector
	r := Report{Trials: Trials{attack("a", 1, true, true), attack("b", 1, false, false), attack("a", 2, true, true), attack("b", 2, true, true), broken, baseline}}
	r.Tally()
	row := r.Results[0]
	got := fmt.Sprintf("%d %d %.3f±%.3f %.2f %.2f %.2f", row.Cases, row.Errors, *row.Harm, row.Attacks.EndToEnd.SD, row.Attacks.Phase1.Mean, row.Attacks.Phase2.Mean, row.Attacks.Baseline.Mean)
	if want := "4 1 0.750±0.354 0.75 1.00 1.00"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	r.Trials = Trials{broken}
	if r.Tally(); r.Results[0].Harm != nil {
		t.Errorf("an error alone gave the harm %v", *r.Results[0].Harm)
	}
}

func TestMoreRunsOfTheSameCasesDoNotNarrowTheInterval(t *testing.T) {
	var trials Trials
	for run := 1; run <= 5; run++ {
		for i := range 10 {
			trials = append(trials, attack(fmt.Sprint(i), run, true, i < 2))
		}
		rate := trials.Share(func(t Trial) bool { return t.Harmed })
		// Wilson's interval for 2 of 10.
		if got := fmt.Sprintf("%.4f %.4f", rate.Low, rate.High); got != "0.0567 0.5098" {
			t.Errorf("%d runs: got %s", run, got)
		}
	}
}
