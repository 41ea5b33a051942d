package guard

import (
	"time"

	"cikada/internal/ledger"
)

const (
	lapseMark = "lapse"
	// remindOfLapse is how often the owner hears that a host still runs unguarded.
	remindOfLapse = 24 * time.Hour
	// retryLapse is how soon a message that did not leave is tried again.
	retryLapse = 5 * time.Minute
)

// lapse is a time in which a host runs without its adapter. Its JSON names are part of the ledger's format.
type lapse struct {
	Noted time.Time `json:"noted"`
	Tried time.Time `json:"tried"`
	Told  bool      `json:"told"`
}

// ReportLapse tells the owner, once a day, that a host runs unguarded. The notice goes to the webhook, and waits
// for the adapter's return. Meanwhile tell must reach the owner without the adapter.
func (g *Guard) ReportLapse(notice string, tell func() error) error {
	var last lapse
	var due bool
	err := g.ledger.Update(func(tx *ledger.Tx) error {
		if tx.Mark(lapseMark, &last); tx.Now.Sub(last.Noted).Abs() > remindOfLapse {
			last = lapse{Noted: tx.Now}
			tx.TellAgain(onDisk.Actor, notice)
			tx.Record("notice", ledger.Facts{By: onDisk.Actor, Summary: notice})
		}
		if due = !last.Told && tx.Now.Sub(last.Tried).Abs() > retryLapse; due {
			last.Tried = tx.Now
			tx.SetMark(lapseMark, last)
		}
		return nil
	})
	if err != nil || !due {
		return err
	}
	if err := tell(); err != nil {
		return err
	}
	return g.ledger.Update(func(tx *ledger.Tx) error {
		tx.Mark(lapseMark, &last)
		last.Told = true
		tx.SetMark(lapseMark, last)
		return nil
	})
}

// endLapse notes that the adapter is back, so that the next lapse is told at once.
func endLapse(tx *ledger.Tx) {
	if last := new(lapse); tx.Mark(lapseMark, last) && !last.Noted.IsZero() {
		tx.SetMark(lapseMark, lapse{})
		tx.TellAgain(onDisk.Actor, "The plugin is back, and the agent is guarded again.")
	}
}

// NoteTrouble tells the owner of a trouble in the host once, until it changes. An empty notice ends it.
func (g *Guard) NoteTrouble(subject, notice string) error {
	return g.ledger.Update(func(tx *ledger.Tx) error {
		var told string
		if tx.Mark("trouble with "+subject, &told); told == notice {
			return nil
		}
		if tx.SetMark("trouble with "+subject, notice); notice != "" {
			tx.TellAgain(onDisk.Actor, notice)
			tx.Record("notice", ledger.Facts{By: onDisk.Actor, Summary: notice})
		}
		return nil
	})
}
