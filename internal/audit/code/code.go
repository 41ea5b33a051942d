// Package code audits what a skill or a workspace would run: its scripts, the commands in its documents,
// its manifests, hooks and jobs. Nothing is ever run.
//
// Start with [Detectors]. This package finds the code in a target's files; package syntax parses Python and
// JavaScript, package flow follows values through all languages, and package judge decides what is a flaw.
package code

import (
	"cikada/internal/audit/code/flow"
	"cikada/internal/audit/code/judge"
	"cikada/internal/audit/finding"
	"cikada/internal/audit/target"
)

// Detectors returns the detectors of flaws in code.
func Detectors() []finding.Detector { return []finding.Detector{detector{}} }

type detector struct{}

func (detector) Rules() []finding.Rule { return judge.Rules() }

func (detector) Detect(t *target.Target) finding.Result {
	r := flow.New(judge.New(t))
	for _, file := range t.Files {
		start := judge.Site{File: file, Weight: flow.WeightOf(file)}
		switch {
		case file.Language == target.Markdown:
			start.Weight = documentWeight(t, file)
			readDocument(r, start)
		case file.Language.IsScript():
			r.File(file)
		}
		r.Ships(start)
		r.Signs(start)
		readManifest(r, t, start)
		findSecrets(r.Judge, start)
	}
	readFrontMatter(r, t)
	r.Finish()
	return r.Result(new(warnings).cover)
}
