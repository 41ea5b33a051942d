package ledger

import (
	"time"

	"cikada/internal/cik"
)

// ChangeType says where a change's old state is kept.
type ChangeType string

// The types of change.
const (
	StateChange   ChangeType = "state"   // in the change itself
	JournalChange ChangeType = "journal" // in the journal that has the change's id
	GroupChange   ChangeType = "group"   // in the state changes whose parent it is
	ExpiredChange ChangeType = "expired" // nowhere: retention has removed its journal
)

// Change is something that can be undone.
type Change struct {
	ID   string     `json:"-"`
	Seq  int64      `json:"-"`
	Time time.Time  `json:"-"`
	Type ChangeType `json:"-"`
	// Parent is the id of the command, group or undo that this change is part of. Undoing
	// the last change passes over those that have one.
	Parent    string `json:"-"`
	Undone    bool   `json:"-"`
	Workspace string `json:"-"`
	Name      string `json:"-"`

	By      cik.Actor `json:"by"`
	Summary string    `json:"summary"`
	// Back leads from a state file's content after the change to that before it.
	Back Splice `json:"back,omitzero"`
}

// AddChange stores a change, unless its id is stored already.
func (tx *Tx) AddChange(change Change) {
	change.Summary = redacted(change.Summary)
	if tx.exec("INSERT OR IGNORE INTO changes (id, time, type, parent, undone, workspace, name, body) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
		change.ID, tx.Now.UnixMilli(), change.Type, change.Parent, change.Undone, change.Workspace, change.Name, tx.seal(change)) > 0 {
		tx.Record("change", Facts{ID: change.ID, By: change.By, Workspace: change.Workspace, File: change.Name, Summary: change.Summary})
	}
}

func (tx *Tx) findChanges(where string, args ...any) []Change {
	return collect(tx, func(c *Change) []any {
		return []any{&c.ID, &c.Seq, asTime(&c.Time), &c.Type, &c.Parent, &c.Undone, &c.Workspace, &c.Name, tx.salvage(c, new(bool))}
	}, "SELECT id, seq, time, type, parent, undone, workspace, name, body FROM changes WHERE "+where, args...)
}

// Change finds a change by its id.
func (tx *Tx) Change(id string) (Change, bool) { return first(tx.findChanges("id = ?", id)) }

// RecentChanges lists the newest changes that stand by themselves and are not undone, newest first.
func (tx *Tx) RecentChanges(limit int) []Change {
	return tx.findChanges("parent = '' AND undone = 0 ORDER BY seq DESC LIMIT ?", limit)
}

// StateChangesOf lists a change if it is one of a state file, and else those that are part of it.
func (tx *Tx) StateChangesOf(change Change) []Change {
	if change.Type == StateChange {
		return []Change{change}
	}
	return tx.findChanges("parent = ? AND parent != '' AND type = 'state' ORDER BY seq", change.ID)
}

// MarkUndone notes that a change was undone. If that was an undo, what it undid stands again, and so on by turns.
func (tx *Tx) MarkUndone(id string) {
	change, found := tx.Change(id)
	tx.Record("undo", Facts{ID: id, Workspace: change.Workspace, File: change.Name, Summary: change.Summary})
	for undone := true; found; undone = !undone {
		tx.exec("UPDATE changes SET undone = ? WHERE id = ?", undone, change.ID)
		if change.Type == StateChange || change.Parent == change.ID {
			return
		}
		change, found = tx.Change(change.Parent)
	}
}

// NewestStateChange finds the last change to any state file.
func (tx *Tx) NewestStateChange() (Change, bool) {
	return first(tx.findChanges("type = 'state' ORDER BY seq DESC LIMIT 1"))
}

// Journals lists the ids of the changes that have one.
func (tx *Tx) Journals() []string {
	return column[string](tx, "SELECT id FROM changes WHERE type = 'journal' ORDER BY seq")
}
