package ledger

import (
	"fmt"
	"time"
)

// DropBefore removes the history from before a time: changes, records, notices, decided holds and
// entries that have left their files. It returns the ids of the journals that are no longer needed.
func (tx *Tx) DropBefore(before time.Time) (journals []string) {
	// By number rather than by time, so that a clock that was set back leaves no hole in a history.
	firstKept := func(table string) int64 {
		seq, _ := first(column[int64](tx, "SELECT coalesce((SELECT seq FROM "+table+" WHERE time >= ? ORDER BY seq LIMIT 1), (SELECT max(seq) + 1 FROM "+table+"), 0)", before.UnixMilli()))
		return seq
	}
	floor, found := tx.linkWhere("WHERE seq < ?", firstKept("records"))
	if !found {
		return nil
	}
	if oldest := column[int64](tx, "SELECT time FROM records WHERE seq > ? AND time < ? ORDER BY time LIMIT 1", floor.Seq, before.UnixMilli()); len(oldest) > 0 {
		before = time.UnixMilli(oldest[0])
	}
	kept := firstKept("changes")
	journals = column[string](tx, "SELECT id FROM changes WHERE seq < ? AND type = 'journal'", kept)
	changes := tx.exec("DELETE FROM changes WHERE seq < ?", kept)
	for _, last := range column[int64](tx, "SELECT time FROM records WHERE seq = ?", floor.Seq) {
		tx.SetMark("complete since", time.UnixMilli(last))
	}
	tx.exec("DELETE FROM records WHERE seq <= ?", floor.Seq)
	tx.exec("DELETE FROM notices WHERE time < ?", before.UnixMilli())
	tx.SetMark("floor", floor)
	const decided = "SELECT id FROM holds WHERE status != 'open' AND NOT EXISTS (SELECT 1 FROM items WHERE hold = holds.id AND changed >= ?1) AND created < ?1"
	holds := list(column[string](tx, decided, before.UnixMilli()))
	tx.exec("DELETE FROM items WHERE hold IN (SELECT value FROM json_each(?))", holds)
	tx.exec("DELETE FROM holds WHERE id IN (SELECT value FROM json_each(?))", holds)
	if tx.exec("DELETE FROM entries WHERE gone > 0 AND gone < ?", before.UnixMilli()) > 0 {
		tx.dropLooseTraces()
	}
	tx.Record("retention", Facts{Summary: fmt.Sprintf("removed %d changes and the records up to %d", changes, floor.Seq)})
	return journals
}

// JournalsBefore lists the ids of the changes before a time that have a journal, oldest first.
func (tx *Tx) JournalsBefore(before time.Time) []string {
	return column[string](tx, "SELECT id FROM changes WHERE type = 'journal' AND time < ? ORDER BY seq", before.UnixMilli())
}

// NeedsJournal reports whether a change or a running command has the journal with an id.
func (tx *Tx) NeedsJournal(id string) bool {
	return tx.exists("SELECT 1 FROM changes WHERE id = ?1 AND type = 'journal' UNION SELECT 1 FROM tickets WHERE id = ?1", id)
}

// DropJournal notes that a change is to lose its journal.
func (tx *Tx) DropJournal(id string) {
	tx.exec("UPDATE changes SET type = ? WHERE id = ?", ExpiredChange, id)
	tx.Record("retention", Facts{ID: id, Summary: "removed the files that this change had saved"})
}

// DropUnclaimed drops the approved commands and the results that nobody came for, since they may carry a key.
func (tx *Tx) DropUnclaimed() {
	tx.exec(`UPDATE items SET body = NULL WHERE body IS NOT NULL AND status IN ('approved', 'done') AND changed < ?
		AND hold IN (SELECT id FROM holds WHERE type = 'effect')`, tx.Ago(keepRuns).UnixMilli())
}

// Shrink hands the database's free pages back to the file system.
func (tx *Tx) Shrink() {
	collect(tx, func(*struct{}) []any { return nil }, "PRAGMA incremental_vacuum") // each row that is read frees a page
}

func (tx *Tx) dropLooseTraces() {
	tx.exec("DELETE FROM traces WHERE entry NOT IN (SELECT id FROM entries)")
}

// Size is how many bytes of the database are in use.
func (tx *Tx) Size() int64 {
	size, _ := first(column[int64](tx, "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size"))
	return size
}

// Oldest is the time at which the history begins.
func (tx *Tx) Oldest() time.Time {
	oldest, found := first(column[int64](tx, "SELECT time FROM records ORDER BY seq LIMIT 1"))
	if !found {
		return tx.Now
	}
	return time.UnixMilli(oldest)
}

// CompleteSince is the time after which retention has removed nothing. It is zero if all is there.
func (tx *Tx) CompleteSince() (since time.Time) {
	tx.Mark("complete since", &since)
	return since
}
