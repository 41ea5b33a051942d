package ledger

import (
	"encoding/json"
	"fmt"

	"cikada/internal/cik"
)

// Forgetter knows the text that is to be forgotten.
type Forgetter interface {
	// InData reports whether some content holds it.
	InData(data []byte) bool
	// Span is the most bytes that it takes in any spelling.
	Span() int
	// Clean returns a state file's content without it.
	Clean(name string, content []byte) []byte
	// Texts is the set of what a state file's entries say.
	Texts(name string, content []byte) map[string]bool
	// CleanHeld returns a held entry or task without the mentions in its surroundings.
	CleanHeld(body json.RawMessage) json.RawMessage
}

// Forget erases a text from every version of every state file and from all else that is
// stored, and returns how many things held it. Freed pages remain until Compact.
func (tx *Tx) Forget(f Forgetter) (count int) {
	// Under another key, every row would pass for a damaged one.
	tx.eachBody("marks", func(_ int64, _ []byte, err error) { tx.fail(err) })
	for _, table := range append(tx.sealedTables(), "records") {
		if table == "marks" || table == "contents" {
			continue // the one holds no words of an agent, and the other no JSON
		}
		tx.eachBody(table, func(rowid int64, body []byte, err error) {
			if err != nil {
				// A damaged row cannot be searched, and most of it could still be deciphered.
				tx.exec("UPDATE "+table+" SET body = x'00' WHERE rowid = ?", rowid)
			} else if mentions(body, f) {
				tx.forgetRow(table, rowid, body, f)
				count++
			}
		})
	}
	for _, workspace := range tx.Workspaces() {
		for _, name := range tx.Versioned(workspace) {
			count += tx.cleanVersions(workspace, name, f)
		}
	}
	tx.dropLooseTraces()
	for _, id := range column[string](tx, "SELECT id FROM holds WHERE status IN ('open', 'dismissed') AND id NOT IN (SELECT hold FROM items)") {
		tx.CloseHold(id, Rejected)
	}
	tx.Record("forget", Facts{By: cik.Actor{Origin: cik.Owner}, Summary: fmt.Sprintf("erased a text from %d places in the ledger", count)})
	return count
}

// forgetRow keeps a row that has another use, without the text. Any other row goes whole,
// since a permission with a blank in it could allow more than it did.
func (tx *Tx) forgetRow(table string, rowid int64, body []byte, f Forgetter) {
	var rest any
	switch table {
	case "records":
		record, _ := tx.linkWhere("WHERE seq = ?", rowid)
		rest = recordBody{Tombstone: tx.tombstone(record.MAC)}
	case "changes", "runs", "holds", "claims":
		rest = blanked(body, f)
	case "tickets":
		if tx.exists("SELECT 1 FROM tickets WHERE rowid = ? AND redeemed = 1", rowid) {
			rest = blanked(body, f)
		}
	case "entries":
		var e Entry
		if tx.Decode(body, &e); !f.InData([]byte(e.Text)) {
			rest = blanked(body, f)
		}
	case "items":
		if !tx.exists("SELECT 1 FROM items JOIN holds ON holds.id = hold WHERE items.id = ? AND type IN (?, ?)", rowid, EntryHold, TaskHold) {
			break
		}
		if cleaned := f.CleanHeld(body); !mentions(cleaned, f) {
			rest = cleaned
		}
	}
	if rest == nil {
		tx.exec("DELETE FROM "+table+" WHERE rowid = ?", rowid)
	} else {
		tx.exec("UPDATE "+table+" SET body = ? WHERE rowid = ?", tx.seal(rest), rowid)
	}
}
