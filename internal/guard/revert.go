package guard

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"cikada/internal/journal"
	"cikada/internal/ledger"
	"cikada/internal/text"
)

// revertsMark has each revert that has begun and is not booked yet, by the id of its journal.
const revertsMark = "reverts"

// begunRevert lets another process finish a revert that was cut off. Its JSON names are part of the ledger's format.
type begunRevert struct {
	// Redo names the journal of what the revert replaces.
	Redo string `json:"redo"`
	// IsUndo means that the owner asked for it. Any other is finished with its command's ticket.
	IsUndo bool `json:"undo,omitempty"`
}

func begunReverts(tx *ledger.Tx) map[string]begunRevert {
	begun := map[string]begunRevert{}
	tx.Mark(revertsMark, &begun)
	return begun
}

func beginRevert(tx *ledger.Tx, id string, isUndo bool) {
	if begun := begunReverts(tx); begun[id].Redo == "" {
		begun[id] = begunRevert{Redo: tx.NewID(), IsUndo: isUndo}
		tx.SetMark(revertsMark, begun)
	}
}

// endRevert books what revert returned.
func endRevert(tx *ledger.Tx, id string, putBack *ledger.Change) {
	if putBack != nil {
		tx.AddChange(*putBack)
	}
	if begun := begunReverts(tx); begun[id].Redo != "" {
		delete(begun, id)
		tx.SetMark(revertsMark, begun)
	}
}

// revert puts a journal's files back. What that removes is kept as a change of its own, or nil.
func (g *Guard) revert(record *journal.Journal, id string) (*ledger.Change, error) {
	change := &ledger.Change{Type: ledger.JournalChange, Parent: id, By: theOwner, Summary: "undid " + id}
	if err := g.ledger.Update(func(tx *ledger.Tx) error {
		beginRevert(tx, id, false)
		change.ID = begunReverts(tx)[id].Redo
		return nil
	}); err != nil {
		return nil, err
	}
	undo, err := journal.Resume(g.journalPath(change.ID), g.ledger.Box)
	if errors.Is(err, fs.ErrNotExist) {
		undo, err = g.newJournal(change.ID), nil
	}
	if err == nil {
		err = errors.Join(record.Revert(undo), undo.Close())
	}
	if undo == nil || undo.Empty() {
		change = nil
	}
	if err != nil {
		err = fmt.Errorf("not every file could be put back: %w; mend that and run `cikada undo %s`", err, id)
	}
	return change, err
}

// cutOffUndos lists the changes whose undo has begun. One that still runs holds its journal.
func cutOffUndos(tx *ledger.Tx) (changes []ledger.Change) {
	begun := begunReverts(tx)
	for _, id := range slices.Sorted(maps.Keys(begun)) {
		if begun[id].IsUndo {
			change, _ := tx.Change(id)
			change.ID = id // retention may have removed it
			changes = append(changes, change)
		}
	}
	return changes
}

// finishUndo comes before the files are judged, or those that are back would pass for a change from outside.
func (g *Guard) finishUndo(change ledger.Change) error {
	_, failure := g.undoJournal(change, true)
	if failure == nil || errors.Is(failure, journal.ErrInUse) || errors.Is(failure, errUndone) {
		return nil
	}
	return g.ledger.Update(func(tx *ledger.Tx) error {
		endRevert(tx, change.ID, nil)
		tx.Tell(theOwner, "The undo of "+change.ID+" was cut off and cannot be finished: "+text.Plain(failure.Error()))
		return nil
	})
}
