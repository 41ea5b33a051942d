package state

import (
	"cikada/internal/cik"
	"cikada/internal/entry"
	"cikada/internal/ledger"
)

// Approve lets held entries be remembered, or a wipe happen. The workspace must be reconciled.
func (w Workspace) Approve(tx *ledger.Tx, held Held, by cik.Actor) Result {
	old := tx.Content(w.Path, held.Name)
	by.Command = ""
	var r *review
	if held.Entry == nil {
		// The owner agreed to the loss. What remains is judged like any other write.
		r = w.judge(tx, held.Name, old, held.Remains, Author{Actor: by}, true)
	} else {
		document := entry.Parse(old)
		if i := indexOf(document, held.Replaces); i >= 0 {
			document = document.Without(i)
		}
		if indexOf(document, held.Entry.Text) < 0 {
			document = held.Entry.into(document)
		}
		r = w.review(tx, held.Name, old, document.Bytes(), Author{Actor: cik.Actor{Origin: cik.Owner}})
		r.kept[held.Entry.Text] = ledger.Provenance{By: by, Time: tx.Now, Kind: held.Kind, Standing: "approved"}
	}
	result := r.raise()
	w.accept(tx, difference{name: held.Name, accepted: old, onDisk: old}, r, "approved a change to")
	return result
}

// Undo takes a change back and keeps later ones. It returns the id of the change that it
// makes, if any. The workspace must be reconciled.
func (w Workspace) Undo(tx *ledger.Tx, change ledger.Change) string {
	now, restored := tx.Content(w.Path, change.Name), change.Before
	if !same(now, change.After) {
		before, after, document := entry.Parse(change.Before), entry.Parse(change.After), entry.Parse(now)
		for _, added := range after.Entries {
			if i := indexOf(document, added.Text); i >= 0 && indexOf(before, added.Text) < 0 {
				document = document.Without(i)
			}
		}
		for i, removed := range before.Entries {
			if removed.Text != "" && indexOf(after, removed.Text) < 0 && indexOf(document, removed.Text) < 0 {
				document = placeOf(before, i).into(document)
			}
		}
		restored = append([]byte{}, document.Bytes()...)
	}
	r := w.review(tx, change.Name, now, restored, Author{Actor: cik.Actor{Origin: cik.Owner, Command: change.ID}})
	return w.accept(tx, difference{name: change.Name, accepted: now, onDisk: now}, r, "undid a change to")
}
