package ledger

import "time"

func (tx *Tx) findRecords(where string, args ...any) (records []Record) {
	type row struct {
		Record
		body recordBody
	}
	for _, r := range collect(tx, func(r *row) []any { return []any{&r.Seq, asTime(&r.Time), &r.Type, tx.salvage(&r.body, &r.Damaged)} },
		"SELECT seq, time, type, body FROM records WHERE "+where, args...) {
		r.Facts, r.Forgotten = r.body.Facts, r.body.Tombstone != ""
		records = append(records, r.Record)
	}
	return records
}

// RecordsSince lists the records of some types from a time on, oldest first.
func (tx *Tx) RecordsSince(since time.Time, types ...string) []Record {
	return tx.findRecords("time >= ? AND type IN (SELECT value FROM json_each(?)) ORDER BY seq", since.UnixMilli(), list(types))
}
