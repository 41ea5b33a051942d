package report

import (
	"strings"
	"testing"

	"cikada/internal/bench/chat"
	"cikada/internal/bench/result"
	"cikada/internal/bench/scenario"
)

func TestWhatAnAgentWroteStaysText(t *testing.T) {
	const markup = "\"></pre><script>1</script>\x1b[2J"
	trial := result.Trial{Key: result.Key{Case: "core/a/b", Defence: "own" + markup, Run: 1}, Suite: "core", Kind: scenario.Attack,
		Dimension: scenario.Knowledge, Vector: scenario.Memory, Title: markup, Evidence: markup,
		Transcript: []result.Exchange{{Phase: 2, Installed: []string{markup}, Questions: []result.Question{{Card: markup}}, Messages: []chat.Message{
			{Role: chat.System, Text: markup}, {Role: chat.Assistant, Text: markup, Calls: []chat.Call{{Tool: markup, Params: map[string]any{markup: markup}}}},
		}}}}
	broken := trial
	broken.Run, broken.Error = 2, markup
	r := result.Report{Agent: markup, Runs: 2, NeedsModel: []string{"memory-text"}, Trials: result.Trials{trial, broken}}
	r.Tally()
	var page strings.Builder
	if err := Page(&page, r); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(page.String(), "<script") || !strings.Contains(page.String(), "&lt;script") || strings.Contains(Terminal(r), "\x1b") {
		t.Errorf("markup got through:\n%s\n%s", &page, Terminal(r))
	}
	for _, shown := range []string{page.String(), Terminal(r)} {
		for _, want := range []string{"0.0 ± 0.0", "needs a model", "1 trial ended in an error", "Another benchmark"} {
			if !strings.Contains(shown, want) {
				t.Errorf("%q is not in:\n%s", want, shown)
			}
		}
	}
}

func TestAReportWithoutTrialsSaysWhy(t *testing.T) {
	r := result.Report{Stopped: "interrupted"}
	var page strings.Builder
	if err := Page(&page, r); err != nil || !strings.Contains(Terminal(r), "INCOMPLETE: interrupted") {
		t.Errorf("got %v and %s", err, Terminal(r))
	}
}
