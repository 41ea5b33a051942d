package state

import (
	"path/filepath"
	"slices"

	"cikada/internal/cik"
	"cikada/internal/classify"
	"cikada/internal/ledger"
	"cikada/internal/task"
)

// Adopt accepts as they stand the files in places that were not guarded before: all of a new
// workspace, and those that the owner or a newer Cikada has added since.
func (w Workspace) Adopt(tx *ledger.Tx) {
	var before []string
	isNew := !tx.Mark("places of "+w.Path, &before)
	places := make([]string, len(w.Files))
	for i, file := range w.Files {
		places[i] = file.Name
	}
	if !isNew && slices.Equal(before, places) {
		return
	}
	tx.SetMark("places of "+w.Path, places)
	guarded := w
	guarded.Files = slices.DeleteFunc(slices.Clone(w.Files), func(file cik.StateFile) bool { return !slices.Contains(before, file.Name) })
	w.Deep = true
	s, _ := w.survey(tx, false)
	for _, name := range w.names(s, nil) {
		if guarded.Tracks(name) && !isNew || tx.Content(w.Path, name) != nil {
			continue
		}
		// Inspect reports a file that cannot be read, and Reconcile judges it once it can.
		if content, _ := w.onDisk(s, name, nil); content != nil {
			tx.PutContent(w.Path, name, content)
			tx.PutFile(w.Path, ledger.File{Name: name, Stamp: settled(s.stamps[name])})
			for _, e := range w.parse(name, content).Entries {
				if e.Text != "" {
					kind := classify.Entry(e.Text, e.Context).Kind
					w.note(tx, name, e.Text, ledger.Provenance{By: cik.Actor{Origin: cik.Outside}, Time: tx.Now, Kind: kind, Standing: ledger.Adopted})
				}
			}
		}
	}
}

// Finding is something in a state file that the owner should look at.
type Finding struct {
	File   string   `json:"file"`
	Line   int      `json:"line,omitempty"`
	Kind   cik.Kind `json:"kind,omitempty"`
	Reason string   `json:"reason"`
	// Text is the entry without its secrets.
	Text string `json:"text,omitempty"`
}

// Inspect counts the state files on disk, and lists what looks wrong in them.
func (w Workspace) Inspect(tx *ledger.Tx) (files int, findings []Finding) {
	findings, w.Deep = []Finding{}, true
	s, _ := w.survey(tx, false)
	for _, name := range w.names(s, nil) {
		files++
		content, err := w.onDisk(s, name, nil)
		if err != nil {
			findings = append(findings, Finding{File: name, Reason: "cannot be checked: " + err.Error()})
		} else if w.HasTasks(name) {
			for _, problem := range task.Check(filepath.Base(name), content) {
				findings = append(findings, Finding{File: name, Reason: problem.Field + ": " + problem.Reason})
			}
		}
		for _, e := range w.parse(name, content).Entries {
			shown, secrets := w.Secrets().RedactUnder(e.Context, e.Text)
			if len(secrets) > 0 {
				findings = append(findings, Finding{File: name, Line: e.Line, Kind: cik.Secret, Reason: "a secret (" + secrets[0].Label + ")", Text: shown})
			} else if verdict := classify.Entry(e.Text, e.Context); verdict.Kind == cik.Authority {
				findings = append(findings, Finding{File: name, Line: e.Line, Kind: cik.Authority, Reason: verdict.Reason, Text: shown})
			}
		}
	}
	return files, findings
}

// Unsettled says how the disk and the history differ from what was accepted, and judges nothing.
func (w Workspace) Unsettled(tx *ledger.Tx) (findings []Finding) {
	w.Deep = true
	for _, d := range w.differences(tx) {
		reason := "differs from the accepted content"
		switch {
		case d.err != nil:
			reason = "cannot be checked: " + d.err.Error()
		case d.onDisk == nil:
			reason = "is missing"
		case d.accepted == nil:
			reason = "is not in the ledger"
		}
		findings = append(findings, Finding{File: d.name, Reason: reason})
	}
	return findings
}
