package audit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"cikada/internal/audit/finding"
	"cikada/internal/durable"
)

const baselineVersion = 1

// Baseline is the findings that the user has accepted. Its JSON is a file format that users keep.
type Baseline struct {
	Version  int        `json:"cikada_baseline"`
	Findings []accepted `json:"findings"`
	index    map[string][]accepted
}

// accepted covers a finding only while it gets no worse and gains no place.
type accepted struct {
	Fingerprint string           `json:"fingerprint"`
	Severity    finding.Severity `json:"severity"`
	Related     []string         `json:"related,omitempty"`
	// The rest is for whoever reads the file.
	Rule   string `json:"rule"`
	Target string `json:"target"`
	File   string `json:"file"`
}

// NewBaseline returns one that accepts nothing.
func NewBaseline() *Baseline { return &Baseline{Version: baselineVersion, Findings: []accepted{}} }

// ReadBaseline reads a file that Write wrote.
func ReadBaseline(name string) (*Baseline, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read the baseline: %w; make one with --write-baseline", err)
	}
	b := &Baseline{index: map[string][]accepted{}}
	switch err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), b); {
	case err != nil:
		return nil, fmt.Errorf("%s is no baseline: %w; mend it, or make a new one with --write-baseline", name, err)
	case b.Version > baselineVersion:
		return nil, fmt.Errorf("%s is a baseline of version %d, and this Cikada knows up to %d; install the newer Cikada", name, b.Version, baselineVersion)
	case b.Version < 1:
		return nil, fmt.Errorf("%s is no baseline; make one with --write-baseline", name)
	}
	for _, one := range b.Findings {
		if one.Severity.Rank() == 0 {
			return nil, fmt.Errorf("%s gives the finding %q the unknown severity %q; use one of %v", name, one.Fingerprint, one.Severity, finding.Severities)
		}
		b.index[one.Fingerprint] = append(b.index[one.Fingerprint], one)
	}
	return b, nil
}

// Add accepts a report's findings.
func (b *Baseline) Add(report Report) {
	for _, f := range report.Findings {
		one := accepted{Fingerprint: f.Fingerprint, Severity: f.Severity, Rule: f.Rule, Target: report.Path, File: f.File}
		for _, place := range f.Related {
			one.Related = append(one.Related, evidenceOf(place))
		}
		b.Findings = append(b.Findings, one)
	}
}

// Write replaces a file.
func (b *Baseline) Write(name string) error {
	data, err := json.MarshalIndent(b, "", "  ")
	if err == nil {
		err = durable.WriteFile(name, append(data, '\n'), 0o644)
	}
	if err != nil {
		return fmt.Errorf("cannot write the baseline: %w; name a file that you can write", err)
	}
	return nil
}

// Apply leaves the accepted findings out of a report.
func (b *Baseline) Apply(report *Report) {
	all := len(report.Findings)
	report.Findings = slices.DeleteFunc(report.Findings, func(f finding.Finding) bool {
		return slices.ContainsFunc(b.index[f.Fingerprint], func(one accepted) bool {
			isNew := func(place finding.Place) bool { return !slices.Contains(one.Related, evidenceOf(place)) }
			return f.Severity.Rank() <= one.Severity.Rank() && !slices.ContainsFunc(f.Related, isNew)
		})
	})
	report.Accepted = all - len(report.Findings)
	report.rate()
}
