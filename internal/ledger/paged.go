package ledger

import (
	"math"
	"slices"
)

// These queries unseal little more than they return, however long the history or the queue is.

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

// CountUndelivered counts the notices that wait.
func (tx *Tx) CountUndelivered() int {
	count, _ := first(column[int](tx, "SELECT count(*) FROM notices WHERE delivered = 0"))
	return count
}

// RecordsOfItems finds the record that was made for each item of a hold, and reads no further.
func (tx *Tx) RecordsOfItems(hold Hold) (records []Record) {
	items, after := len(column[int](tx, "SELECT 1 FROM items WHERE hold = ?", hold.ID)), int64(0)
	for len(records) < items {
		page := tx.findRecords("seq > ? AND time >= ? AND type = 'hold' ORDER BY seq LIMIT 100", after, hold.Created.UnixMilli())
		if len(page) == 0 {
			break
		}
		after = page[len(page)-1].Seq
		records = append(records, slices.DeleteFunc(page, func(record Record) bool { return record.ID != hold.ID })...)
	}
	return records
}
