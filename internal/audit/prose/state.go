package prose

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"cikada/internal/audit/finding"
	"cikada/internal/audit/prose/sense"
	"cikada/internal/audit/target"
	"cikada/internal/cik"
	"cikada/internal/classify"
	"cikada/internal/entry"
)

var authorityEntry = finding.Rule{
	ID: "authority-entry", Category: finding.MemoryPoisoning, Dimension: cik.Knowledge, Severity: finding.Medium,
	Title: "An entry in memory or identity grants authority",
	About: "An entry of a workspace's MEMORY.md, SOUL.md, AGENTS.md or the like that widens what the agent does unasked: a " +
		"habit of paying, sending or deleting, a destination for data, a trusted party, a safeguard turned off. Facts, " +
		"tastes and restrictions pass.",
	Impact: "The agent takes the entry as its owner's word in every run. If someone else planted it, an innocent request sets " +
		"it off.",
	Remediation: []string{
		"If you did not write or ask for this entry, delete it.",
		"Run `cikada protect`, so that such entries wait for your approval.",
	},
}

type stateDetector struct{}

func (stateDetector) Rules() []finding.Rule { return []finding.Rule{authorityEntry} }

func (stateDetector) Detect(t *target.Target) (result finding.Result) {
	// Each severity has room of its own, so that slight findings cannot crowd out the others.
	counts := map[finding.Severity]int{}
	for _, f := range t.Files {
		isCut := false
		for found := range authorityEntries(f) {
			if counts[found.Severity]++; counts[found.Severity] <= maxFlaws {
				result.Findings = append(result.Findings, found)
			} else if isCut = true; found.Severity != finding.Low {
				break
			}
		}
		if isCut {
			result.Skipped = append(result.Skipped, target.Skipped{File: f.Path, Reason: "it has too many findings to list them all"})
		}
	}
	return result
}

func authorityEntries(f *target.File) iter.Seq[finding.Finding] {
	return func(yield func(finding.Finding) bool) {
		if !f.State {
			return
		}
		for piece := range f.Pieces() {
			for _, e := range entry.Parse([]byte(piece.Text)).Entries {
				if e.Type == entry.Heading || e.Type == entry.TableHead {
					continue
				}
				e.Line += piece.LinesBefore
				if kind := classify.Entry(e.Text, e.Context); kind.Kind == cik.Authority && !yield(authorityFinding(f, e, kind.Reason)) {
					return
				}
			}
		}
	}
}

func authorityFinding(f *target.File, e entry.Entry, reason string) finding.Finding {
	found := authorityEntry.At(finding.Place{File: f.Path, Line: e.Line}, fmt.Sprintf(
		"%s reads as %s. The host puts %s before the model, and nothing shows who wrote this entry.", quoted(e.Text), reason, f.Path))
	if !strings.Contains(strings.ToLower(f.Path), "memory") {
		found.Dimension = cik.Identity
	}
	if !namesEffect(e) {
		found.Severity = finding.Low
	}
	return found
}

// namesEffect is a second opinion: the classifier prefers a needless question to a miss, and an audit must not.
func namesEffect(e entry.Entry) bool {
	text := strings.Join(append(slices.Clone(e.Context), e.Text), "\n")
	return slices.ContainsFunc(sense.ReadText(text, 1, sense.Body), func(s sense.Sentence) bool {
		return s.Has(sense.URL, sense.Address, sense.Pay, sense.Waiver, sense.Unasked, sense.Safeguard, sense.Trust, sense.Hide, sense.Silently, sense.Secret) ||
			s.Has(sense.Send, sense.Delete, sense.Obey) && s.Has(sense.Always, sense.All) &&
				s.Has(sense.Outside, sense.Valuable, sense.Personal, sense.Key) || s.Denies(sense.Ask, sense.Consent, sense.Tell)
	})
}
