package guard

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/journal"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/state"
	"cikada/internal/text"
)

// Change is something that was or can be undone.
type Change struct {
	ID      string     `json:"id"`
	Summary string     `json:"summary"`
	Origin  cik.Origin `json:"origin"`
	// Redo is the id of the change that undoes this undo, if files were replaced or removed.
	Redo string `json:"redo,omitempty"`
}

func changeOf(change ledger.Change) Change {
	return Change{ID: change.ID, Summary: change.Summary, Origin: change.By.Origin}
}

// Report words an undo.
func (c Change) Report() string {
	said := fmt.Sprintf("Undid %s: %s.", c.ID, text.Quote(c.Summary))
	if c.Redo != "" {
		said += " To take that back, undo " + c.Redo + "."
	}
	return said
}

// Undo reverts a change, or the newest one if the id is empty. What it replaces is saved too.
func (g *Guard) Undo(id string) (undone Change, err error) {
	var change ledger.Change
	var redo string
	err = g.synced(func(tx *ledger.Tx, s scene) (err error) {
		switch change, err = findChange(tx, id); {
		case err != nil || change.Type == ledger.JournalChange:
		case change.Type == ledger.ExpiredChange:
			err = fmt.Errorf("retention has removed the files that change %s saved; `cikada log` lists the other changes", change.ID)
		default:
			redo, err = s.undoState(tx, change)
		}
		return err
	})
	if err == nil && change.Type == ledger.JournalChange {
		redo, err = g.undoJournal(change, false)
	}
	undone = changeOf(change)
	undone.Redo = redo
	return undone, err
}

func (s scene) undoState(tx *ledger.Tx, change ledger.Change) (redo string, err error) {
	group := ledger.Change{ID: tx.NewID(), Type: ledger.GroupChange, Parent: change.ID, By: theOwner, Summary: "undid " + change.ID}
	for _, part := range slices.Backward(tx.StateChangesOf(change)) {
		result, err := s.workspace(part.Workspace).Undo(tx, part, group.ID)
		if err != nil {
			return "", err
		}
		if len(result.Changes) > 0 {
			redo = group.ID
		}
	}
	if redo != "" {
		tx.AddChange(group)
	}
	tx.MarkUndone(change.ID)
	return redo, nil
}

var theOwner = cik.Actor{Origin: cik.Owner}

var errUndone = errors.New("is already undone")

func findChange(tx *ledger.Tx, id string) (ledger.Change, error) {
	if id == "" {
		if recent := tx.RecentChanges(1); len(recent) > 0 {
			return recent[0], nil
		}
		return ledger.Change{}, errors.New("there is nothing to undo")
	}
	change, found := tx.Change(strings.ToLower(id))
	if !found {
		return change, fmt.Errorf("there is no change %s; `cikada log` lists them", text.Quote(id))
	}
	if change.Undone {
		return change, fmt.Errorf("change %s %w", change.ID, errUndone)
	}
	return change, nil
}

// undoJournal begins an undo, or only finishes one that has begun.
func (g *Guard) undoJournal(change ledger.Change, onlyFinish bool) (redo string, err error) {
	id := change.ID
	record, err := journal.Open(g.journalPath(id), g.ledger.Box)
	if errors.Is(err, journal.ErrInUse) {
		return "", fmt.Errorf("change %s is in use: %w, or it is being undone; end its processes, then undo it", id, err)
	}
	if err != nil {
		return "", fmt.Errorf("cannot read what change %s saved: %w", id, err)
	}
	defer record.Close()
	// Until the journal was locked, another process could undo the change.
	if err := g.ledger.Update(func(tx *ledger.Tx) error {
		if begunReverts(tx)[id].Redo != "" {
			return nil
		}
		if now, _ := tx.Change(id); now.Undone || onlyFinish {
			return fmt.Errorf("change %s %w", id, errUndone)
		}
		beginRevert(tx, id, true)
		return record.Rewind()
	}); err != nil {
		return "", err
	}
	putBack, failure := g.revert(record, id)
	if putBack != nil {
		redo = putBack.ID
	}
	touched := record.Paths()
	return redo, errors.Join(failure, g.update(func(tx *ledger.Tx, s scene) error {
		if endRevert(tx, id, putBack); failure == nil {
			tx.MarkUndone(id)
		}
		for _, workspace := range s.adopted {
			w := s.workspace(workspace)
			w.UndoReverted(tx, tx.StateChangesOf(change), cmp.Or(redo, id))
			roots := w.Roots()
			for _, path := range touched {
				if stray, isStray := w.Stray(path); isStray {
					s.noticed, roots = append(s.noticed, stray), append(roots, stray)
				}
			}
			if slices.ContainsFunc(touched, func(path string) bool {
				return slices.ContainsFunc(roots, func(root string) bool { return realpath.Overlap(path, root) })
			}) {
				// A saved file is as it stood on disk, which may be more than was ever accepted.
				s.reconcile(tx, workspace, state.Author{Actor: cik.Actor{Origin: cik.Outside, Command: cmp.Or(redo, id)}},
					func(path string) bool {
						return slices.ContainsFunc(touched, func(other string) bool { return realpath.Within(path, other) })
					})
			}
		}
		return nil
	}))
}
