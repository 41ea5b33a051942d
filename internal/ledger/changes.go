package ledger

import "cikada/internal/cik"

// ChangeType says where a change's old state is kept.
type ChangeType string

// The types of change.
const (
	StateChange   ChangeType = "state"   // in the change itself
	JournalChange ChangeType = "journal" // in the journal that has the change's id
)

// Change is something that can be undone.
type Change struct {
	ID   string     `json:"-"`
	Type ChangeType `json:"-"`
	// Parent is the id of the command or undo that this change is part of. Undoing
	// the last change passes over those that have one.
	Parent string `json:"-"`
	Undone bool   `json:"-"`

	By      cik.Actor `json:"by"`
	Summary string    `json:"summary"`

	Workspace string `json:"workspace,omitempty"`
	Name      string `json:"name,omitempty"`
	// Before and After are a state file's contents; null means that there was no file.
	Before []byte `json:"before"`
	After  []byte `json:"after"`
}

// AddChange stores a change, unless its id is stored already.
func (tx *Tx) AddChange(change Change) {
	if tx.exec("INSERT OR IGNORE INTO changes (id, time, type, parent, undone, body) VALUES (?, ?, ?, ?, ?, ?)",
		change.ID, tx.Now.UnixMilli(), change.Type, change.Parent, change.Undone, tx.seal(change)) > 0 {
		tx.Record("change", map[string]any{"id": change.ID, "by": change.By, "summary": change.Summary, "after": tx.Fingerprint(string(change.After))})
	}
}

func (tx *Tx) findChanges(where string, args ...any) []Change {
	return collect(tx, func(c *Change) []any { return []any{&c.ID, &c.Type, &c.Parent, &c.Undone, tx.unseal(c)} },
		"SELECT id, type, parent, undone, body FROM changes WHERE "+where, args...)
}

// Change finds a change by its id.
func (tx *Tx) Change(id string) (Change, bool) { return first(tx.findChanges("id = ?", id)) }

// RecentChanges lists the newest changes that stand by themselves and are not undone, newest first.
func (tx *Tx) RecentChanges(limit int) []Change {
	return tx.findChanges("parent = '' AND undone = 0 ORDER BY seq DESC LIMIT ?", limit)
}

// MarkUndone notes that a change was undone.
func (tx *Tx) MarkUndone(id string) {
	tx.exec("UPDATE changes SET undone = 1 WHERE id = ?", id)
	tx.Record("undo", map[string]string{"id": id})
}
