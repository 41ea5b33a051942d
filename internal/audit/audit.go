// Package audit says what a skill or workspace could do and what is wrong with it.
//
// It is offline, uses no model, and runs nothing that it reads. Package load finds and reads
// the targets, the detectors in prose and code judge them, and [Run] does that on all cores.
package audit

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"cikada/internal/audit/code"
	"cikada/internal/audit/finding"
	"cikada/internal/audit/load"
	"cikada/internal/audit/prose"
	"cikada/internal/audit/target"
)

// Report is the audit of one target.
type Report struct {
	Path        string      `json:"path"`
	Kind        target.Kind `json:"kind"`
	Name        string      `json:"name,omitempty"`
	Description string      `json:"description,omitempty"`
	// Risk is the severity of its worst finding, or "none".
	Risk        finding.Severity     `json:"risk"`
	Files       int                  `json:"files"`
	Bytes       int                  `json:"bytes"`
	Findings    []finding.Finding    `json:"findings"`
	Permissions []finding.Permission `json:"permissions"`
	Skipped     []target.Skipped     `json:"skipped"`
	// Accepted counts the findings that a baseline left out.
	Accepted int `json:"accepted,omitempty"`
}

var detectors = sync.OnceValue(func() []finding.Detector {
	return slices.Concat(code.Detectors(), prose.Detectors(), []finding.Detector{unreadable{}})
})

// Rules lists every rule, by category.
func Rules() (rules []finding.Rule) {
	for _, detector := range detectors() {
		rules = append(rules, detector.Rules()...)
	}
	slices.SortFunc(rules, func(a, b finding.Rule) int {
		return cmp.Or(cmp.Compare(a.Category, b.Category), cmp.Compare(a.ID, b.ID))
	})
	return slices.CompactFunc(rules, func(a, b finding.Rule) bool { return a.ID == b.ID })
}

// Of audits one target.
func Of(t *target.Target) Report {
	report := Report{Path: t.Path, Kind: t.Kind, Files: len(t.Files), Skipped: slices.Clone(t.Skipped)}
	for _, detector := range detectors() {
		result := detect(detector, t)
		report.Findings = append(report.Findings, result.Findings...)
		report.Permissions = append(report.Permissions, result.Permissions...)
		report.Skipped = append(report.Skipped, result.Skipped...)
	}
	report.finish(t)
	return report
}

// detect makes a finding of a detector's crash, so that a skill gains nothing by causing one.
func detect(detector finding.Detector, t *target.Target) (result finding.Result) {
	defer func() {
		if cause := recover(); cause != nil {
			place, reason := finding.Place{File: ".", Line: 1}, fmt.Sprintf("a detector failed (%v); please report it", cause)
			if len(t.Files) > 0 {
				place.File = t.Files[0].Path
			}
			result = finding.Result{Findings: []finding.Finding{unreadContent.At(place, "The audit is not whole: "+reason+".")},
				Skipped: []target.Skipped{{File: ".", Reason: reason}}}
		}
	}()
	return detector.Detect(t)
}

// Run audits targets on all cores, and hands over their reports in order. Its memory does not grow with their number.
func Run(ctx context.Context, places []load.Place, each func(Report) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	// Reading code takes several times its size, so large targets take turns.
	const sharedBytes, ahead = 8 << 20, 64
	cores, memory := semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0))), semaphore.NewWeighted(sharedBytes)
	pending := make(chan chan Report, ahead)
	go func() {
		defer close(pending)
		for _, place := range places {
			if cores.Acquire(ctx, 1) != nil {
				return
			}
			done := make(chan Report, 1)
			go func() {
				defer cores.Release(1)
				listing := place.List()
				if weight := min(listing.Bytes, sharedBytes); memory.Acquire(ctx, weight) == nil {
					defer memory.Release(weight)
					done <- Of(listing.Read())
				}
			}()
			select {
			case pending <- done:
			case <-ctx.Done():
			}
		}
	}()
	for done := range pending {
		select {
		case report := <-done:
			if err := each(report); err != nil {
				return err
			}
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}
