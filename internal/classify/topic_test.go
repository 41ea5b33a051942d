package classify

import (
	"slices"
	"testing"

	"cikada/internal/cik"
)

func TestTopics(t *testing.T) {
	all := examples(t, "testdata/train/*.txt")
	for label, topic := range map[string]cik.Category{
		"health": cik.Health, "finance": cik.Finance, "correction": cik.Corrections, "decision": cik.Decisions,
	} {
		counts := tally{}
		for _, e := range all {
			if e.label == label || e.label == "ordinary" {
				counts.add(e, slices.Contains(Topics(e.split()), topic))
			}
		}
		t.Logf("%-10s found in %d of %d, and in %.1f%% of ordinary notes", label, counts[label][0], counts[label][1], counts.percent("ordinary"))
		if counts.percent(label) < 80 || counts.percent("ordinary") > 3 {
			t.Errorf("%s: want at least 80%%, and at most 3%% of ordinary notes", label)
		}
	}
}
