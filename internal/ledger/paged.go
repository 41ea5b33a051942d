package ledger

import "math"

// These queries cost the same however long the history or the queue is.

const isOpen = "status = 'open' AND (expires = 0 OR expires > ?)"

// NewestSeq is the number of the chain's newest record.
func (tx *Tx) NewestSeq() int64 { return tx.newest().Seq }

// CountOpenHolds counts the holds that wait.
func (tx *Tx) CountOpenHolds() int {
	count, _ := first(column[int](tx, "SELECT count(*) FROM holds WHERE "+isOpen, tx.Now.UnixMilli()))
	return count
}

// OpenHoldsFrom lists up to a number of the holds that wait, oldest first, after skipping some.
func (tx *Tx) OpenHoldsFrom(skip, limit int) []Hold {
	return tx.findHolds("rowid IN (SELECT rowid FROM holds WHERE "+isOpen+" ORDER BY rowid LIMIT ? OFFSET ?)", tx.Now.UnixMilli(), limit, skip)
}

// RecordsBefore is Records for some types, or with none for all but the steps of a hold's items.
func (tx *Tx) RecordsBefore(before int64, limit int, types ...string) []Record {
	if before == 0 {
		before = math.MaxInt64
	}
	if len(types) == 0 {
		return tx.findRecords("seq < ? AND type != 'item' ORDER BY seq DESC LIMIT ?", before, limit)
	}
	return tx.findRecords("seq < ? AND type IN (SELECT value FROM json_each(?)) ORDER BY seq DESC LIMIT ?", before, list(types), limit)
}
