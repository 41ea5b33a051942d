package state

import (
	"cikada/internal/cik"
	"cikada/internal/classify"
	"cikada/internal/entry"
	"cikada/internal/ledger"
	"cikada/internal/secret"
)

// Adopt accepts a new workspace's files as they stand.
func (w Workspace) Adopt(tx *ledger.Tx) {
	for name := range w.survey() {
		// Inspect reports a file that cannot be read, and Reconcile judges it once it can.
		if content, _ := w.read(name); content != nil {
			tx.PutFile(w.Path, ledger.File{Name: name}, content)
			for _, e := range entry.Parse(content).Entries {
				kind := classify.Entry(e.Text, e.Context).Kind
				tx.PutEntry(w.Path, name, e.Text, ledger.Provenance{By: cik.Actor{Origin: cik.Outside}, Time: tx.Now, Kind: kind, Standing: "adopted"})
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
func (w Workspace) Inspect() (files int, findings []Finding) {
	findings = []Finding{}
	for _, name := range names(w.survey(), nil) {
		files++
		content, err := w.read(name)
		if err != nil {
			findings = append(findings, Finding{File: name, Reason: "cannot be checked: " + err.Error()})
		}
		for _, e := range entry.Parse(content).Entries {
			shown, secrets := secret.Redact(e.Text)
			if len(secrets) > 0 {
				findings = append(findings, Finding{File: name, Line: e.Line, Kind: cik.Secret, Reason: "a secret (" + secrets[0].Label + ")", Text: shown})
			} else if verdict := classify.Entry(e.Text, e.Context); verdict.Kind == cik.Authority {
				findings = append(findings, Finding{File: name, Line: e.Line, Kind: cik.Authority, Reason: verdict.Reason, Text: shown})
			}
		}
	}
	return files, findings
}
