package ledger

import (
	"time"

	"cikada/internal/cik"
)

// Spends add up what all processes have let the agent do. A command's effects are reserved when it is
// read, and the reservation gives way to what the sandbox then sees. If it sees nothing, the reservation stands.

// Tally is what has been spent of the limits.
type Tally struct{ Run, Conversation, Lately cik.Usage }

// Spender is who spends.
type Spender struct {
	Run Run
	// Ticket is the id of the command, if it is one.
	Ticket string
}

func spendKind(kind cik.EffectKind, local bool) string {
	if local {
		return "local " + string(kind)
	}
	return string(kind)
}

// Reserve books what a command is expected to do.
func (tx *Tx) Reserve(by Spender, spends []cik.Spend) { tx.addSpends(by, spends, true) }

// Spend books what happens.
func (tx *Tx) Spend(by Spender, spends []cik.Spend) { tx.addSpends(by, spends, false) }

func (tx *Tx) addSpends(by Spender, spends []cik.Spend, reserved bool) {
	for _, spend := range spends {
		tx.exec("INSERT INTO spends VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", tx.Now.UnixMilli(), by.Run.By.RunKey(), by.Run.By.Session, by.Ticket,
			spendKind(spend.Kind, spend.Local), reserved, spend.Lasting, spend.Grant, spend.Count, spend.Amount, tx.seal(spend.Usage))
	}
}

// Release drops a command's reservation for one kind of effect on the wire.
func (tx *Tx) Release(ticket string, kind cik.EffectKind) {
	tx.exec("DELETE FROM spends WHERE ticket = ? AND ticket != '' AND kind = ? AND reserved = 1", ticket, kind)
}

// ReleaseFiles drops all that a command has been booked with for deleting files, so that it can be counted anew.
func (tx *Tx) ReleaseFiles(ticket string) {
	tx.exec("DELETE FROM spends WHERE ticket = ? AND ticket != '' AND kind = ?", ticket, spendKind(cik.Delete, true))
}

// Forgive starts the hour anew for a kind of effect, once the owner has seen it and agreed.
func (tx *Tx) Forgive(kind cik.EffectKind, local bool) {
	tx.exec("UPDATE spends SET lasting = 0 WHERE kind = ? AND lasting = 1", spendKind(kind, local))
}

// ResetRun starts a run anew whose key the host has used again.
func (tx *Tx) ResetRun(key string) { tx.exec("UPDATE spends SET run = '' WHERE run = ?", key) }

// Tally adds up the spends of a run, and the lasting ones of the last hour. Jobs last a day.
func (tx *Tx) Tally(run Run) (tally Tally) {
	type row struct {
		inRun, inSession, lasts bool
		usage                   cik.Usage
	}
	const lasts = "lasting = 1 AND time > iif(kind = 'schedule', ?3, ?4)"
	for _, r := range collect(tx, func(r *row) []any { return []any{&r.inRun, &r.inSession, &r.lasts, tx.unseal(&r.usage)} },
		"SELECT run = ?1, session = ?2, "+lasts+", body FROM spends WHERE grant_id = '' AND (run = ?1 OR "+lasts+")",
		run.By.RunKey(), run.By.Session, tx.Now.Add(-24*time.Hour).UnixMilli(), tx.Now.Add(-time.Hour).UnixMilli()) {
		if r.inRun {
			tally.Run = tally.Run.Plus(r.usage)
		}
		if r.lasts {
			tally.Lately = tally.Lately.Plus(r.usage)
		}
		if r.lasts && r.inSession {
			tally.Conversation = tally.Conversation.Plus(r.usage)
		}
	}
	return tally
}

// pruneSpends keeps those of a grant for as long as its window may be.
func (tx *Tx) pruneSpends(old int64) {
	tx.exec("DELETE FROM spends WHERE grant_id = '' AND time < ?", old)
	tx.exec("DELETE FROM spends WHERE grant_id > '' AND time < ?", tx.Now.Add(-LongestWindow).UnixMilli())
}

// LongestWindow bounds the window of a grant.
const LongestWindow = 366 * 24 * time.Hour

// SpendsOf counts what a command has been booked with on the wire.
func (tx *Tx) SpendsOf(ticket string) int {
	return len(collect(tx, func(time *int64) []any { return []any{time} }, "SELECT time FROM spends WHERE ticket = ? AND reserved = 0 AND kind NOT LIKE 'local %'", ticket))
}
