package ledger

import (
	"errors"
	"os"

	"cikada/internal/cik"
)

// A ledger that has lost its newest records, with its write-ahead log or by being restored, does not
// know what was approved, spent or revoked since.

const withdrawn = "Cikada's ledger has lost its newest records. So that nothing happens twice, all grants, approvals and held actions have expired. " +
	"`cikada grant list` shows the grants, which you can add again."

var errReplaced = errors.New("it was replaced while this process ran")

// checkEnd comes before a transaction decides anything.
func (tx *Tx) checkEnd() {
	// After `cikada recover`, a process that has run since before it still has the old file open.
	if now, err := os.Stat(tx.ledger.path); tx.ledger.opened != nil && (err != nil || !os.SameFile(now, tx.ledger.opened)) {
		tx.fail(errReplaced)
	}
	tx.end = tx.newest()
	if cut := tx.checkHead(tx.end); cut != "" {
		// Under another key the head would pass for an altered one.
		tx.eachBody("marks", func(_ int64, _ []byte, err error) { tx.fail(err) })
		// The head is about to move on, and with it would go the only sign of a cut.
		tx.Record("cut", Facts{Summary: cut})
		tx.Withdraw()
	}
}

// Withdraw ends each permission that may have been used up or revoked in records that are lost.
func (tx *Tx) Withdraw() {
	for _, id := range column[string](tx, "SELECT id FROM holds WHERE type = 'effect' AND status IN ('open', 'dismissed')") {
		tx.CloseHold(id, Expired)
	}
	tx.exec("UPDATE items SET status = 'spent', body = NULL WHERE status IN ('approved', 'done')")
	tx.exec("DELETE FROM tickets WHERE redeemed = 0")
	tx.exec("DELETE FROM runs")
	for _, grant := range standing[cik.Grant](tx, "grant") {
		if grant.Expires.IsZero() || grant.Expires.After(tx.Now) {
			grant.Expires = tx.Now
			tx.putStanding("grant", grant.ID, grant)
		}
	}
	tx.TellAgain(cik.Actor{Origin: cik.Outside}, withdrawn)
}
