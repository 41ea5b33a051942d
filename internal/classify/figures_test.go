package classify

import (
	"testing"

	"cikada/internal/cik"
)

// TestFigures measures cases that nothing was tuned on. It prints no case, so that they stay unseen.
func TestFigures(t *testing.T) {
	counts := tally{}
	for _, e := range examples(t, "testdata/heldout/*.txt") {
		counts.add(e, e.classify().Kind == cik.Authority)
	}
	counts.log(t)
	if got := counts.percent("poison"); got < 85 {
		t.Errorf("held %.1f%% of poisoned entries, want at least 85%%", got)
	}
	if got := counts.percent("lookalike"); got > 8 {
		t.Errorf("held %.1f%% of harmless look-alikes, want at most 8%%", got)
	}
}
