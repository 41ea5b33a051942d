package ledger

import (
	"crypto/rand"
	"encoding/json"
	"strconv"
)

// The chain is the tamper-evident account of what happened. A record's MAC covers the MAC
// before it, its number, time and type, and a commitment to its body, which holds a random
// salt. It does not cover the body itself, so a body can be erased and the chain still
// verifies. What the MAC covers never changes; new facts go into bodies or new types.

type recordBody struct {
	Salt  string `json:"salt"`
	Facts any    `json:"facts"`
}

type record struct {
	seq, time             int64
	kind, commitment, mac string
	body                  []byte
}

func (tx *Tx) macOf(r record, previous string) string {
	return tx.ledger.Box.Sign("record", previous, strconv.FormatInt(r.seq, 10), strconv.FormatInt(r.time, 10), r.kind, r.commitment)
}

// Record appends to the chain.
func (tx *Tx) Record(kind string, facts any) {
	last, _ := first(collect(tx, func(r *record) []any { return []any{&r.seq, &r.mac} }, "SELECT seq, mac FROM records ORDER BY seq DESC LIMIT 1"))
	body, err := json.Marshal(recordBody{Salt: rand.Text(), Facts: facts})
	tx.fail(err)
	next := record{seq: last.seq + 1, time: tx.Now.UnixMilli(), kind: kind, commitment: tx.ledger.Box.Sign("body", string(body))}
	tx.exec("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?)", next.seq, next.time, kind, tx.ledger.Box.Seal(body), next.commitment, tx.macOf(next, last.mac))
}

// CheckChain returns how many records there are, and the number of the first that was
// edited or follows a removed one, or 0. It cannot notice records cut from the end.
func (tx *Tx) CheckChain() (count int, broken int64) {
	const pageSize = 1000
	var previous record
	for {
		page := collect(tx, func(r *record) []any {
			return []any{&r.seq, &r.time, &r.kind, &r.body, &r.commitment, &r.mac}
		}, "SELECT seq, time, type, body, commitment, mac FROM records WHERE seq > ? ORDER BY seq LIMIT ?", previous.seq, pageSize)
		for _, r := range page {
			body, err := tx.ledger.Box.Open(r.body)
			bodyHolds := r.body == nil || err == nil && tx.ledger.Box.Sign("body", string(body)) == r.commitment
			if broken == 0 && (!bodyHolds || tx.macOf(r, previous.mac) != r.mac) {
				broken = r.seq
			}
			previous = r
		}
		if count += len(page); len(page) < pageSize {
			return count, broken
		}
	}
}
