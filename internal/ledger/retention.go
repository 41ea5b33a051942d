package ledger

import (
	"fmt"
	"time"
)

// DropBefore removes the history from before a time: changes, records, decided holds and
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
	tx.exec("DELETE FROM records WHERE seq <= ?", floor.Seq)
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

// WasPruned reports whether retention has removed anything.
func (tx *Tx) WasPruned() bool { return tx.floor() != start }
