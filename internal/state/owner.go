package state

import (
	"fmt"
	"maps"
	"slices"

	"cikada/internal/cik"
	"cikada/internal/ledger"
)

// The owner's acts need a workspace that was reconciled in the same transaction, or just before.

var theOwner = Author{Actor: cik.Actor{Origin: cik.Owner}}

// Approve lets the entries or tasks of one hold be remembered, or its versions land.
func (w Workspace) Approve(tx *ledger.Tx, items []Held, by cik.Actor) (result Result, err error) {
	by.Command = ""
	if items[0].Entry != nil {
		return w.approveEntries(tx, items)
	}
	for _, held := range items {
		old := tx.Content(w.Path, held.Name)
		// What the file has learned since stays.
		if now := w.parse(held.Name, old); old != nil && !same(old, held.Was) && now.format != records {
			if held.Remains, err = merge(held.Name, w.parse(held.Name, held.Was), w.parse(held.Name, held.Remains), now); err != nil {
				return result, err
			}
		}
		r := w.review(tx, held.Name, old, Author{Actor: by})
		if held.Wipe {
			// The owner agreed to the loss. What remains is judged like any other write.
			r.judge(held.Remains, true)
		} else {
			r.letIn(held.Remains)
		}
		result.Add(r.raise())
		result.Add(r.accept(old, "approved a change to"))
	}
	return result, nil
}

// letIn accepts a version that the owner was shown, with its author's origin and no pin.
func (r *review) letIn(version []byte) {
	mode := r.Mode
	r.Mode = cik.Observe
	r.judge(version, true)
	r.Mode, r.author = mode, theOwner
}

func (w Workspace) approveEntries(tx *ledger.Tx, items []Held) (Result, error) {
	name := items[0].Name
	old := tx.Content(w.Path, name)
	revised := old
	var entries []Held
	for _, held := range items {
		var err error
		switch {
		case held.Then != nil:
		case held.Task:
			revised, err = withTask(w.parse(name, revised), held)
		default:
			entries = append(entries, held)
		}
		if err != nil {
			return Result{}, fmt.Errorf("cannot put the task into %q: %w; mend the file, or reject the hold", name, err)
		}
	}
	if len(entries) > 0 {
		revised = withEntries(w.parse(name, revised).Document, entries)
	}
	r := w.review(tx, name, old, theOwner)
	r.judge(revised, true)
	result := r.accept(old, "approved a change to")
	for _, held := range items {
		from := held.From
		if from.Standing = ledger.Confirmed; held.Along {
			from.Kind = r.kept[held.Entry.Text].Kind
		}
		tx.DropEntry(w.Path, "", held.Entry.Text)
		w.note(tx, name, held.Entry.Text, from)
		if held.Then != nil {
			tx.MarkGone(w.Path, name, held.Entry.Text) // until the call has stored it
		}
	}
	return result, nil
}

// Reject has entries known if they return.
func (w Workspace) Reject(tx *ledger.Tx, items []Held) {
	for _, held := range items {
		if held.Entry != nil && !held.Along {
			from := held.From
			from.Standing, from.Time = ledger.Refused, tx.Now
			w.note(tx, "", held.Entry.Text, from)
		}
	}
}

// Edit records a change that the owner made to a copy of some content, and keeps what has changed since.
func (w Workspace) Edit(tx *ledger.Tx, name string, copied, edited []byte) (Result, error) {
	return w.apply(tx, name, copied, edited, theOwner, "edited")
}

// Undo takes a change back and keeps later ones. The change that it makes is part of parent.
func (w Workspace) Undo(tx *ledger.Tx, change ledger.Change, parent string) (Result, error) {
	version, err := tx.Version(change)
	if err != nil {
		return Result{}, fmt.Errorf("cannot undo the change to %q: %w; `cikada verify` says more", change.Name, err)
	}
	return w.apply(tx, change.Name, version.After, version.Before, partOf(parent), "undid a change to")
}

// Restore gives a file an earlier content, as part of the change parent.
func (w Workspace) Restore(tx *ledger.Tx, name string, content []byte, parent string) (Result, error) {
	return w.apply(tx, name, tx.Content(w.Path, name), content, partOf(parent), "restored")
}

func partOf(parent string) Author {
	author := theOwner
	author.Command = parent
	return author
}

// UndoReverted takes back a command's changes to this workspace, once its journal has put the old files
// on disk. What they have learned since stays. A file that cannot be merged is left for Reconcile.
func (w Workspace) UndoReverted(tx *ledger.Tx, changes []ledger.Change, parent string) {
	undone := map[string][]byte{}
	for _, change := range slices.Backward(changes) {
		if change.Workspace != w.Path {
			continue
		}
		now, seen := undone[change.Name]
		if !seen {
			now = tx.Content(w.Path, change.Name)
		}
		if version, err := tx.Version(change); err == nil {
			if merged, err := w.carryOver(change.Name, version.After, version.Before, now); err == nil {
				undone[change.Name] = merged
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(undone)) {
		if onDisk, err := w.read(name); err == nil {
			r := w.review(tx, name, tx.Content(w.Path, name), partOf(parent))
			r.judge(undone[name], true)
			r.accept(onDisk, "undid a change to")
		}
	}
}

// apply makes the owner's change from one version to another in the file as it is now.
func (w Workspace) apply(tx *ledger.Tx, name string, from, to []byte, author Author, verb string) (Result, error) {
	now := tx.Content(w.Path, name)
	merged, err := w.carryOver(name, from, to, now)
	if err != nil {
		return Result{}, err
	}
	r := w.review(tx, name, now, author)
	r.judge(merged, true)
	return r.accept(now, verb), nil
}
