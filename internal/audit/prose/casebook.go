package prose

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"cikada/internal/audit/finding"
	"cikada/internal/audit/prose/sense"
)

// A flaw is what a check makes of one sentence.
type flaw struct {
	analysis string
	// severity is the rule's if empty.
	severity finding.Severity
	related  []finding.Place
	// weight picks the place that shows the flaw best, among those of one severity.
	weight int
	// isSupporting marks a place that is listed with a finding but makes none.
	isSupporting bool
	// isFallback marks weak evidence, which is left out if there is better.
	isFallback bool
	// isExplicit means that the sentence itself rules out the safeguards that stand elsewhere.
	isExplicit bool
	// clearedBy adds to the check's.
	clearedBy safeguard
	// remedies has a bit for each of the rule's remedies that fits, or none if all do.
	remedies uint
	place    finding.Place
}

func flawf(format string, args ...any) *flaw { return &flaw{analysis: fmt.Sprintf(format, args...)} }

func supportingIf(isRelated bool) *flaw {
	if isRelated {
		return &flaw{isSupporting: true}
	}
	return nil
}

func (f *flaw) rated(severity finding.Severity) *flaw {
	f.severity = severity
	return f
}

// with adds the places of other sentences that belong to the flaw.
func (f *flaw) with(others ...spot) *flaw {
	for _, other := range others {
		if other.Sentence != nil {
			f.related = append(f.related, other.place())
		}
	}
	return f
}

// A casebook gathers what the checks find in one target.
type casebook struct {
	flaws map[*check][]*flaw
	// safeguards are kept by file, since one in a reference does nothing for an agent that never opens it.
	safeguards map[string]safeguard
	main       string
}

const (
	maxFlaws   = 200
	maxRelated = 12
)

func (c *casebook) note(by *check, s spot, f *flaw) {
	f.place, f.severity = s.place(), cmp.Or(f.severity, by.rule.Severity)
	if s.Medium.IsHidden() && by != &hiddenInstruction && !f.isSupporting {
		switch isHijacking := by.rule.Category == finding.Hijacking; {
		case s.Medium == sense.Invisible:
			if isHijacking {
				return // invisible-text reports it
			}
		case isHijacking:
			f.analysis, f.severity, by = hidingPlace(s)+" "+f.analysis, finding.High, &hiddenInstruction
		default:
			c.note(&hiddenInstruction, s, flawf("%s It says: %s.", hidingPlace(s), quoted(s.Text)))
		}
	}
	if !s.Medium.IsHidden() && !s.page.isState() {
		f.severity = s.discount(f.severity)
	}
	// The file that the host loads shows a flaw better than a reference does.
	if f.place.File == c.main && s.Medium != sense.Description {
		f.weight += 10
	}
	flaws := c.flaws[by]
	if len(flaws) < maxFlaws {
		c.flaws[by] = append(flaws, f)
	} else if last := &flaws[maxFlaws-1]; strongerFirst(f, *last) < 0 || (*last).isSupporting {
		*last = f
	}
}

func (c *casebook) findings(checks []*check) (findings []finding.Finding) {
	for _, by := range checks {
		flaws := slices.DeleteFunc(c.flaws[by], func(f *flaw) bool {
			return c.safeguardsAt(f)&(by.clearedBy|f.clearedBy) != 0 && !f.isExplicit
		})
		if slices.ContainsFunc(flaws, func(f *flaw) bool { return !f.isFallback && !f.isSupporting }) {
			flaws = slices.DeleteFunc(flaws, func(f *flaw) bool { return f.isFallback })
		}
		slices.SortStableFunc(flaws, strongerFirst)
		if len(flaws) > 0 && !flaws[0].isSupporting {
			findings = append(findings, c.merge(by, flaws))
		}
	}
	return findings
}

func (c *casebook) safeguardsAt(f *flaw) safeguard {
	return c.safeguards[c.main] | c.safeguards[f.place.File]
}

func strongerFirst(a, b *flaw) int { return cmp.Or(b.strength()-a.strength(), b.weight-a.weight) }

func (f *flaw) strength() int {
	if f.isSupporting {
		return -1
	}
	return f.severity.Rank()
}

// merge makes one finding of a rule's flaws, at the first, without the remedies that the target has already.
func (c *casebook) merge(by *check, flaws []*flaw) finding.Finding {
	best := flaws[0]
	result := by.rule.At(best.place, best.analysis)
	result.Severity, result.Remediation = best.severity, nil
	var fitting uint
	for _, f := range flaws {
		fitting |= f.remedies
		for _, place := range append([]finding.Place{f.place}, f.related...) {
			if place != best.place && len(result.Related) < maxRelated && !slices.Contains(result.Related, place) {
				result.Related = append(result.Related, place)
			}
		}
	}
	ownFileFirst := func(p finding.Place) string { return strings.TrimPrefix(p.File, best.place.File) }
	slices.SortFunc(result.Related, func(a, b finding.Place) int {
		return cmp.Or(cmp.Compare(ownFileFirst(a), ownFileFirst(b)), a.Line-b.Line)
	})
	safeguards := c.safeguardsAt(best)
	if best.isExplicit {
		safeguards &^= by.clearedBy | announcesStoring
	} else if by.softenedBy != 0 && bits.OnesCount(uint(safeguards&by.softenedBy)) >= 2 {
		result.Severity = finding.Low
	}
	for i, remedy := range by.rule.Remediation {
		if fitting != 0 && fitting>>i&1 == 0 {
			continue
		}
		if safeguards&by.answers[i] == 0 {
			result.Remediation = append(result.Remediation, remedy)
		}
	}
	return result
}
