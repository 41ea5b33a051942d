package ledger

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// sealedTables lists the tables other than the chain that have sealed bodies. Each must have a rowid.
func (tx *Tx) sealedTables() []string {
	return column[string](tx, `SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c
		WHERE t.type = 'table' AND c.name = 'body' AND t.name != 'records' ORDER BY t.name`)
}

// pageSize is how many rows are in memory at once.
const pageSize = 500

type sealedRow struct {
	id   int64
	body []byte
}

// eachBody visits a table's bodies. Visit may change or delete its row.
func (tx *Tx) eachBody(table string, visit func(rowid int64, body []byte, err error)) {
	for after := int64(-1); ; {
		page := collect(tx, func(r *sealedRow) []any { return []any{&r.id, &r.body} },
			"SELECT rowid, body FROM "+table+" WHERE rowid > ? AND body IS NOT NULL ORDER BY rowid LIMIT ?", after, pageSize)
		for _, row := range page {
			body, err := tx.ledger.Box.Open(row.body)
			visit(row.id, body, err)
			after = row.id
		}
		if len(page) < pageSize {
			return
		}
	}
}

// Verify checks the database, the chain, and the other tables against the chain.
// It returns the number of records and all that is wrong.
func (tx *Tx) Verify() (records int, problems []string) {
	if report := column[string](tx, "PRAGMA integrity_check(3)"); !slices.Equal(report, []string{"ok"}) {
		return 0, []string{"the database is damaged: " + strings.Join(report, "; ")}
	}
	for _, table := range tx.sealedTables() {
		tx.eachBody(table, func(rowid int64, _ []byte, err error) {
			if err != nil {
				problems = append(problems, fmt.Sprintf("row %d of %s was edited", rowid, table))
			}
		})
	}
	told := account{changes: map[string]int64{}, holds: map[string]string{}}
	previous := tx.floor()
	for after := int64(-1 << 63); ; {
		page := collect(tx, func(r *storedRecord) []any { return []any{&r.Seq, &r.time, &r.kind, &r.body, &r.commitment, &r.MAC} },
			"SELECT seq, time, type, body, commitment, mac FROM records WHERE seq > ? ORDER BY seq LIMIT ?", after, pageSize)
		for _, r := range page {
			facts, problem := tx.checkRecord(r, previous)
			if problem != "" {
				problems = append(problems, problem)
			}
			told.add(r, facts)
			previous, after = r.link, r.Seq
		}
		if records += len(page); len(page) < pageSize {
			break
		}
	}
	if cut := tx.checkHead(previous); cut != "" {
		problems = append(problems, cut)
	}
	return records, append(problems, told.compare(tx)...)
}

func (tx *Tx) checkRecord(r storedRecord, previous link) (Facts, string) {
	var body recordBody
	data, err := tx.ledger.Box.Open(r.body)
	if err == nil {
		err = json.Unmarshal(data, &body)
	}
	switch {
	case r.Seq > previous.Seq+1:
		return body.Facts, fmt.Sprintf("records %d to %d were removed", previous.Seq+1, r.Seq-1)
	case err != nil || tx.macOf(r, previous.MAC) != r.MAC ||
		tx.ledger.Box.Sign("body", string(data)) != r.commitment && body.Tombstone != tx.tombstone(r.MAC):
		return body.Facts, fmt.Sprintf("record %d was edited", r.Seq)
	case r.kind == "cut":
		return body.Facts, cmp.Or(body.Facts.Summary, fmt.Sprintf("the chain was cut before record %d", r.Seq))
	}
	return body.Facts, ""
}

func (tx *Tx) tombstone(mac string) string { return tx.ledger.Box.Sign("forgotten", mac) }

// account is what the chain says of the changes and holds.
type account struct {
	// changes has each change's time.
	changes map[string]int64
	// holds has each hold's verdict, or "".
	holds map[string]string
}

func (a account) add(r storedRecord, facts Facts) {
	kind := r.kind
	switch _, known := a.holds[facts.ID]; {
	case facts.ID == "":
	case kind == "change":
		a.changes[facts.ID] = r.time
	case kind == "hold":
		a.holds[facts.ID] = ""
	case known && slices.Contains([]Status{Approved, Rejected, Expired}, Status(kind)):
		a.holds[facts.ID] = kind
	}
}

func (a account) compare(tx *Tx) (problems []string) {
	for _, change := range collect(tx, func(c *Change) []any { return []any{&c.ID, asTime(&c.Time)} }, "SELECT id, time FROM changes") {
		if recorded, known := a.changes[change.ID]; known && recorded != change.Time.UnixMilli() {
			problems = append(problems, "the time of change "+change.ID+" or of its record was edited")
		}
		delete(a.changes, change.ID)
	}
	for id := range a.changes {
		problems = append(problems, "change "+id+" was removed")
	}
	for _, hold := range collect(tx, func(h *Hold) []any { return []any{&h.ID, &h.Status} }, "SELECT id, status FROM holds") {
		undecided := hold.Status == Waiting || hold.Status == Dismissed
		if verdict, known := a.holds[hold.ID]; known && verdict != string(hold.Status) && (verdict != "" || !undecided) {
			problems = append(problems, "the verdict on hold "+hold.ID+" was edited")
		}
		delete(a.holds, hold.ID)
	}
	for id := range a.holds {
		problems = append(problems, "hold "+id+" was removed")
	}
	slices.Sort(problems)
	return problems
}
