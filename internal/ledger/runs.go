package ledger

import (
	"encoding/json"
	"time"

	"cikada/internal/cik"
)

// keepRuns bounds how long the owner's words, and tickets that nobody used, are stored.
const keepRuns = 4 * 24 * time.Hour

// Run is one turn of an agent.
type Run struct {
	Started time.Time `json:"-"`
	Ended   bool      `json:"-"`

	By cik.Actor `json:"by"`
	// Typed is what the owner typed to begin the run, without secrets.
	Typed string `json:"typed,omitempty"`
	// Chat is the address of the conversation.
	Chat string `json:"chat,omitempty"`
	// Project is the workspace of a coding agent's conversation.
	Project string `json:"project,omitempty"`
	// Owed are notes for the model that its host takes only with a tool's result.
	Owed []string `json:"owed,omitempty"`
	// Flush marks a run that saves notes before the conversation is compacted.
	Flush bool `json:"flush,omitempty"`
	// Asked has the fingerprint of each call that was answered with "ask".
	Asked map[string]string `json:"asked,omitempty"`
	// Opened has the path of each call that is reading a state file, since a host need not repeat it with the result.
	Opened map[string]string `json:"opened,omitempty"`
	// Pinned are the targets of the run's job, and of the pinned tasks that it has recovered.
	Pinned []string `json:"pinned,omitempty"`
	// Roots are the folders that the owner named for the run's job.
	Roots []string `json:"roots,omitempty"`
}

// PutRun stores a run.
func (tx *Tx) PutRun(run Run) {
	tx.exec("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?)", run.By.RunKey(), run.By.Session, run.Started.UnixMilli(), run.Ended, tx.seal(run))
}

func (tx *Tx) findRuns(where string, args ...any) []Run {
	return collect(tx, func(r *Run) []any { return []any{asTime(&r.Started), &r.Ended, tx.unseal(r)} },
		"SELECT started, ended, body FROM runs WHERE "+where, args...)
}

// Run finds a run by its key.
func (tx *Tx) Run(key string) (Run, bool) { return first(tx.findRuns("key = ?", key)) }

// RunsSince lists a conversation's runs that began after a time.
func (tx *Tx) RunsSince(session string, since time.Time) []Run {
	return tx.findRuns("session = ? AND started > ?", session, since.UnixMilli())
}

// LatestRun finds the run that a conversation began last.
func (tx *Tx) LatestRun(session string) (Run, bool) {
	return first(tx.findRuns("session = ? ORDER BY started DESC, rowid DESC LIMIT 1", session))
}

// RunsAfter lists the runs of all conversations that began after a time.
func (tx *Tx) RunsAfter(since time.Time) []Run { return tx.findRuns("started > ?", since.UnixMilli()) }

// Prune drops old runs and unused tickets, and the stored commands and requests of effects that expired.
func (tx *Tx) Prune() {
	old := tx.Ago(keepRuns).UnixMilli()
	tx.exec("DELETE FROM runs WHERE started < ?", old)
	tx.exec("DELETE FROM sightings WHERE time < ?", old)
	tx.pruneSpends(old)
	tx.exec("DELETE FROM tickets WHERE issued < ? AND redeemed = 0", old)
	for _, id := range column[string](tx, "SELECT id FROM holds WHERE status = 'open' AND expires BETWEEN 1 AND ?", tx.Now.UnixMilli()) {
		tx.CloseHold(id, Expired)
	}
}

// AddTicket stores what one command may do.
func (tx *Tx) AddTicket(id string, body any) {
	tx.exec("INSERT INTO tickets VALUES (?, ?, 0, ?)", id, tx.Now.UnixMilli(), tx.seal(body))
}

// RedeemTicket reads a ticket into body, once.
func (tx *Tx) RedeemTicket(id string, body any) bool {
	return tx.exec("UPDATE tickets SET redeemed = 1 WHERE id = ? AND redeemed = 0", id) > 0 &&
		len(collect(tx, func(*struct{}) []any { return []any{tx.unseal(body)} }, "SELECT body FROM tickets WHERE id = ?", id)) > 0
}

// RedeemedTickets returns the tickets of commands that began and were not seen to end.
func (tx *Tx) RedeemedTickets() []json.RawMessage {
	return collect(tx, func(body *json.RawMessage) []any { return []any{tx.unseal(body)} }, "SELECT body FROM tickets WHERE redeemed = 1")
}

// DropTicket forgets a ticket whose command has ended.
func (tx *Tx) DropTicket(id string) { tx.exec("DELETE FROM tickets WHERE id = ?", id) }
