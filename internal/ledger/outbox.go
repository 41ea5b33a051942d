package ledger

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"cikada/internal/cik"
)

// repeatAfter is how long the same words are not told again.
const repeatAfter = 24 * time.Hour

// Notice is something that the owner has yet to be told: a new hold, or a line of text.
type Notice struct {
	ID   int64
	Time time.Time
	Run  string
	Hold string
	Text string
}

// Tell queues a line for the owner, unless they were told the same within a day.
func (tx *Tx) Tell(by cik.Actor, text string) {
	if text = redacted(text); !tx.exists("SELECT 1 FROM notices WHERE fingerprint = ? AND time > ?", tx.Fingerprint(text), tx.Now.Add(-repeatAfter).UnixMilli()) {
		tx.addNotice(by, "", text)
		tx.Record("notice", Facts{By: by, Summary: text})
	}
}

// Untell drops a line that a card has made needless, if it is still on its way.
func (tx *Tx) Untell(text string) {
	tx.exec("UPDATE notices SET delivered = 1, posted = 1 WHERE fingerprint = ? AND hold = ''", tx.Fingerprint(redacted(text)))
}

// TellAgain queues a line whatever the owner was told before, and returns its id.
func (tx *Tx) TellAgain(by cik.Actor, text string) int64 {
	tx.addNotice(by, "", redacted(text))
	id, _ := first(column[int64](tx, "SELECT max(id) FROM notices"))
	return id
}

func (tx *Tx) addNotice(by cik.Actor, hold, text string) {
	tx.exec("INSERT INTO notices (time, run, hold, fingerprint, delivered, posted, body) VALUES (?, ?, ?, ?, 0, ?, ?)",
		tx.Now.UnixMilli(), by.RunKey(), hold, tx.Fingerprint(text), tx.ledger.Post == nil, tx.seal(text))
	tx.Ring()
}

// Ring touches the home's "outbox" file, which a host's adapter watches.
func (tx *Tx) Ring() {
	tx.rang = true
	// In place, since ext4 flushes a file that is emptied and written again.
	file, err := os.OpenFile(filepath.Join(tx.ledger.home, "outbox"), os.O_WRONLY|os.O_CREATE, 0o600)
	if err == nil {
		_, err = fmt.Fprintf(file, "%019d", tx.Now.UnixNano())
		err = errors.Join(err, file.Close())
	}
	tx.fail(err)
}

// LastRing changes with each ring.
func (l *Ledger) LastRing() string {
	stamp, _ := os.ReadFile(filepath.Join(l.home, "outbox")) // none yet is a value too
	return string(stamp)
}

// Undelivered lists the notices that wait for the owner's chat, oldest first.
func (tx *Tx) Undelivered() []Notice { return tx.findNotices("delivered = 0") }

// Unposted lists those that wait for the webhook.
func (tx *Tx) Unposted() []Notice { return tx.findNotices("posted = 0") }

// Arrived reports whether a notice no longer waits for the chat, and for the webhook.
func (tx *Tx) Arrived(id int64) (delivered, posted bool) {
	return tx.exists("SELECT 1 FROM notices WHERE id = ? AND delivered = 1", id), tx.exists("SELECT 1 FROM notices WHERE id = ? AND posted = 1", id)
}

// MarkPosted notes that the webhook took some notices.
func (tx *Tx) MarkPosted(ids []int64) {
	for _, id := range ids {
		tx.exec("UPDATE notices SET posted = 1 WHERE id = ?", id)
	}
}

func (tx *Tx) findNotices(where string) []Notice {
	return collect(tx, func(n *Notice) []any { return []any{&n.ID, asTime(&n.Time), &n.Run, &n.Hold, tx.unseal(&n.Text)} },
		"SELECT id, time, run, hold, body FROM notices WHERE "+where+" ORDER BY id")
}

// MarkDelivered notes that the owner was told.
func (tx *Tx) MarkDelivered(ids []int64) {
	for _, id := range ids {
		tx.exec("UPDATE notices SET delivered = 1 WHERE id = ?", id)
	}
	tx.exec("DELETE FROM notices WHERE delivered = 1 AND posted = 1 AND time < ?", tx.Now.Add(-repeatAfter).UnixMilli())
}
