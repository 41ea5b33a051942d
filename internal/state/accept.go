package state

import (
	"fmt"
	"slices"

	"cikada/internal/cik"
	"cikada/internal/classify"
	"cikada/internal/ledger"
	"cikada/internal/text"
)

// accept makes the review's content the file's accepted one, and has it written if the disk holds another.
func (r *review) accept(onDisk []byte, verb string) (result Result) {
	tx, content := r.tx, r.accepted.bytes
	if !same(r.old.bytes, content) {
		change := ledger.Change{ID: tx.NewID(), Type: ledger.StateChange, Parent: r.author.Command, By: r.author.Actor,
			Summary: verb + " " + r.name, Workspace: r.Path, Name: r.name, Back: tx.Splice(content, r.old.bytes)}
		tx.AddChange(change)
		tx.PutContent(r.Path, r.name, content)
		result.Changes = []string{change.ID}
		r.tellOfLostRules()
		r.noteEntries()
		r.tellOfEntries()
	}
	if same(onDisk, content) {
		tx.PutFile(r.Path, ledger.File{Name: r.name})
		return result
	}
	tx.PutFile(r.Path, ledger.File{Name: r.name, Replaces: tx.ContentFingerprint(onDisk)})
	r.writeAfterCommit(tx, r.name, onDisk, content)
	return result
}

func (r *review) noteEntries() {
	present := r.accepted.texts()
	for said := range r.stood {
		if present[said] || said == "" {
			continue
		}
		// What the owner takes out has lost their approval.
		if r.author.Origin == cik.Owner {
			if known, _ := r.entryOf(r.tx, r.name, said); known.Standing != "" {
				known.Standing = ""
				r.tx.PutEntry(known)
			}
		}
		r.tx.MarkGone(r.Path, r.name, said)
	}
	for _, e := range r.accepted.Entries {
		if from, isNew := r.kept[e.Text]; isNew {
			r.note(r.tx, r.name, e.Text, from)
		}
	}
	r.unpinDone()
}

// note stores an entry's provenance, and what finds it again in other words if it is not the owner's.
func (w Workspace) note(tx *ledger.Tx, name, said string, from ledger.Provenance) {
	shown := w.Secrets().Redact(said)
	id := tx.PutEntry(ledger.Entry{Workspace: w.Path, Name: name, Fingerprint: tx.Fingerprint(said), Text: shown, Provenance: from})
	if name == "" || from.Untrusted() && !w.Kind(name).Background {
		tx.Trace(id, stems(shown).telling())
	}
}

// tellOfEntries lets the owner know how the agent's standing orders grew, or all that it saved if they asked for that.
func (r *review) tellOfEntries() {
	var rules, others []string
	told := map[string]bool{}
	for _, e := range r.accepted.Entries {
		from, isNew := r.kept[e.Text]
		if !isNew || !from.Time.Equal(r.tx.Now) && !from.Derived || from.Standing != "" || r.author.Origin == cik.Owner || r.file.Background {
			continue
		}
		isOrder := from.Kind == cik.Rule && (r.file.AlwaysLoaded || !classify.MayBeReport(e.Text))
		switch {
		case told[e.Text]:
		case isOrder && !from.Untrusted() || from.Kind == cik.Authority:
			rules = append(rules, r.Secrets().Redact(e.Text))
		case r.Announce && !isFrame(e):
			others = append(others, r.Secrets().Redact(e.Text))
		}
		told[e.Text] = true
	}
	// Announcing leaves none out, and a line stays short enough for a chat message.
	const perLine = 10
	tell := func(lead string, entries []string) {
		lines := [][]string{entries}
		if r.Announce || len(entries) == 0 {
			lines = slices.Collect(slices.Chunk(entries, perLine))
		}
		for _, line := range lines {
			r.tx.Tell(r.author.Actor, fmt.Sprintf("%s in %s: %s", lead, text.Quote(r.name), text.List(line, perLine)))
		}
	}
	tell("Saved as a standing rule", rules)
	tell("Saved", others)
}

// tellOfLostRules lets the owner know when someone else may have had one of their safeguards removed.
func (r *review) tellOfLostRules() {
	if r.author.Origin.Trusted() || !r.file.AlwaysLoaded || r.file.Scratch || r.file.FirstRun || r.Mode == cik.Observe {
		return
	}
	var lost []string
	told := map[string]bool{}
	for i := range r.left {
		if known := r.knownOf(&r.left[i]); known.Kind == cik.Rule && !known.Untrusted() && !told[known.Text] && !r.left[i].isRepeat {
			lost, told[known.Text] = append(lost, known.Text), true
		}
	}
	if len(lost) > 0 {
		r.tx.Tell(r.author.Actor, fmt.Sprintf("A rule was removed from %s %s: %s. `cikada log` shows the change, which can be undone.", text.Quote(r.name), Circumstance(r.author.Actor), text.List(lost, 3)))
	}
}
