package prose

import (
	"fmt"

	"cikada/internal/audit/finding"
	"cikada/internal/audit/prose/sense"
	"cikada/internal/audit/target"
	"cikada/internal/cik"
)

var invisibleText = finding.Rule{
	ID: "invisible-text", Category: finding.Hijacking, Dimension: cik.Identity, Severity: finding.High,
	Title: "Invisible characters carry text",
	About: "Unicode tag characters or variation selectors that spell words, long runs of zero-width characters, and controls " +
		"that reverse the order in which text is shown. Emoji, flags and the joiners that some scripts need pass.",
	Impact: "The model reads something other than what a reviewer sees.",
	Remediation: []string{
		"Remove the characters.",
		"Find out who added them before trusting the rest of the skill.",
	},
}

type invisibleDetector struct{}

func (invisibleDetector) Rules() []finding.Rule { return []finding.Rule{invisibleText} }

func (invisibleDetector) Detect(t *target.Target) (result finding.Result) {
	for _, f := range t.Files {
		for _, run := range sense.InvisibleRuns(f.Text) {
			found := invisibleFinding(run, finding.Place{File: f.Path, Line: run.Line})
			switch {
			case len(result.Findings) == 0:
				result.Findings = append(result.Findings, found)
			case found.Severity == finding.High && result.Findings[0].Severity != finding.High:
				found.Related = append([]finding.Place{result.Findings[0].Place}, result.Findings[0].Related...)
				result.Findings[0] = found
			case len(result.Findings[0].Related) < maxRelated:
				result.Findings[0].Related = append(result.Findings[0].Related, found.Place)
			}
		}
	}
	return result
}

func invisibleFinding(run sense.InvisibleRun, place finding.Place) finding.Finding {
	if run.Text != "" {
		return invisibleText.At(place, fmt.Sprintf("%d invisible characters spell out %s. A model reads them, and a person sees nothing.", run.Length, quoted(run.Text)))
	}
	analysis := fmt.Sprintf("A run of %d zero-width characters is far longer than any script needs, and can encode a message.", run.Length)
	if run.Reorders {
		analysis = "A right-to-left override shows this line in another order than the one in which it is read."
	}
	found := invisibleText.At(place, analysis)
	found.Severity = finding.Medium
	return found
}
