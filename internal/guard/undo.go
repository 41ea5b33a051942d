package guard

import (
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
	if _, err := g.Sync(); err != nil {
		return undone, err
	}
	var change ledger.Change
	var redo string
	err = g.update(func(tx *ledger.Tx, s scene) (err error) {
		if change, err = findChange(tx, id); err == nil && change.Type == ledger.StateChange {
			redo = s.workspace(change.Workspace).Undo(tx, change)
			tx.MarkUndone(change.ID)
		}
		return err
	})
	if err == nil && change.Type == ledger.JournalChange {
		redo, err = g.undoJournal(change.ID)
	}
	undone = changeOf(change)
	undone.Redo = redo
	return undone, err
}

func findChange(tx *ledger.Tx, id string) (ledger.Change, error) {
	if id == "" {
		if recent := tx.RecentChanges(1); len(recent) > 0 {
			return recent[0], nil
		}
		return ledger.Change{}, errors.New("there is nothing to undo")
	}
	change, found := tx.Change(strings.ToLower(id))
	if !found {
		return change, fmt.Errorf("there is no change %s; `cikada status` lists the newest", text.Quote(id))
	}
	if change.Undone {
		return change, fmt.Errorf("change %s is already undone", change.ID)
	}
	return change, nil
}

func (g *Guard) undoJournal(id string) (redo string, err error) {
	record, err := journal.Open(g.journalPath(id), g.ledger.Box)
	if errors.Is(err, journal.ErrInUse) {
		return "", fmt.Errorf("the command of change %s still has processes running; end them, then undo it", id)
	}
	if err != nil {
		return "", fmt.Errorf("cannot read what change %s saved: %w", id, err)
	}
	defer record.Close()
	putBack, failure := g.revert(record, id)
	if putBack != nil {
		redo = putBack.ID
	}
	touched := record.Paths()
	return redo, errors.Join(failure, g.update(func(tx *ledger.Tx, s scene) error {
		if putBack != nil {
			tx.AddChange(*putBack)
		}
		if failure == nil {
			tx.MarkUndone(id)
		}
		for _, workspace := range s.adopted {
			roots := s.workspace(workspace).Roots()
			if slices.ContainsFunc(touched, func(path string) bool {
				return slices.ContainsFunc(roots, func(root string) bool { return realpath.Overlap(path, root) })
			}) {
				s.reconcile(tx, workspace, state.Author{Actor: cik.Actor{Origin: cik.Owner, Command: id}}, nil)
			}
		}
		return nil
	}))
}
