package ledger

import (
	"bytes"
	"fmt"

	"cikada/internal/cik"
)

// Forgetter knows the text that is to be forgotten.
type Forgetter interface {
	// InData reports whether some content holds it.
	InData(data []byte) bool
	// Clean returns a state file's content without it.
	Clean(name string, content []byte) []byte
}

// Forget erases a text from every version of every state file and from all else that is
// stored, and returns how many things held it. Freed pages remain until Compact.
func (tx *Tx) Forget(f Forgetter) (count int, err error) {
	for _, workspace := range tx.Workspaces() {
		for _, name := range tx.Versioned(workspace) {
			cleaned, err := tx.cleanVersions(workspace, name, f)
			if err != nil {
				return 0, fmt.Errorf("%s: %w", name, err)
			}
			count += cleaned
		}
	}
	remove := func(table string) func(int64, []byte) {
		return func(rowid int64, _ []byte) { tx.exec("DELETE FROM "+table+" WHERE rowid = ?", rowid) }
	}
	blank := func(table string) func(int64, []byte) {
		return func(rowid int64, body []byte) {
			tx.exec("UPDATE "+table+" SET body = ? WHERE rowid = ?", tx.seal(blanked(body, f)), rowid)
		}
	}
	for table, mend := range map[string]func(int64, []byte){
		"records": tx.bury, "items": remove("items"), "notices": remove("notices"),
		"changes": blank("changes"), "runs": blank("runs"), "holds": blank("holds"), "claims": blank("claims"),
		"tickets": func(rowid int64, body []byte) {
			tx.exec("DELETE FROM tickets WHERE rowid = ? AND redeemed = 0", rowid)
			blank("tickets")(rowid, body)
		},
		"entries": func(rowid int64, body []byte) {
			var e Entry
			if tx.Decode(body, &e); f.InData([]byte(e.Text)) {
				remove("entries")(rowid, body)
			} else {
				blank("entries")(rowid, body)
			}
		},
	} {
		tx.eachBody(table, func(rowid int64, body []byte, err error) {
			if tx.fail(err); err == nil && mentions(body, f) {
				mend(rowid, body)
				count++
			}
		})
	}
	tx.dropLooseTraces()
	for _, id := range column[string](tx, "SELECT id FROM holds WHERE status IN ('open', 'dismissed') AND id NOT IN (SELECT hold FROM items)") {
		tx.CloseHold(id, Rejected)
	}
	tx.Record("forget", Facts{By: cik.Actor{Origin: cik.Owner}, Summary: fmt.Sprintf("erased a text from %d places in the ledger", count)})
	return count, nil
}

// cleanVersions rewrites a file's history as if the text had never been in it.
func (tx *Tx) cleanVersions(workspace, name string, f Forgetter) (count int, err error) {
	clean := func(content []byte) []byte {
		cleaned := f.Clean(name, content)
		if !bytes.Equal(cleaned, content) {
			count++
		}
		return cleaned
	}
	newest := tx.Content(workspace, name)
	cleanNewest := clean(newest)
	after := cleanNewest
	for version, err := range tx.Versions(workspace, name) {
		if err != nil {
			return 0, err
		}
		before := clean(version.Before)
		if count > 0 {
			version.Back = tx.Splice(after, before)
			tx.exec("UPDATE changes SET body = ? WHERE id = ?", tx.seal(version.Change), version.ID)
		}
		after = before
	}
	if !bytes.Equal(newest, cleanNewest) {
		tx.PutContent(workspace, name, cleanNewest)
		tx.PutFile(workspace, File{Name: name, Replaces: tx.ContentFingerprint(newest)})
	}
	return count, nil
}

// bury replaces a record's facts and salt.
func (tx *Tx) bury(seq int64, _ []byte) {
	record, _ := tx.linkWhere("WHERE seq = ?", seq)
	tx.exec("UPDATE records SET body = ? WHERE seq = ?", tx.seal(recordBody{Tombstone: tx.tombstone(record.MAC)}), seq)
}
