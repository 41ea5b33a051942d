package ledger

import (
	"fmt"
	"os"
	"slices"
	"time"

	"cikada/internal/cik"
)

// The calendar clock can be set, so it is compared with the time since the machine started. After a jump
// forwards nobody knows whether that time has passed: the clock may be wrong, or the machine was frozen.
// So what permits takes it as passed, and what limits or keeps does not. A jump backwards changes no age.

const (
	clockMark = "clock"
	// leastJump is more than a clock drifts between two readings.
	leastJump = 2 * time.Minute
	// noteClockEvery bounds how far a clock can go back unnoticed across a restart.
	noteClockEvery = 10 * time.Minute
	// longestRest is how long a machine is believed to have been switched off.
	longestRest = 30 * 24 * time.Hour
	mostGaps    = 64
)

// clockVariable is set only by the linker, for tests. It names a variable that
// says how many seconds the calendar and the uptime are ahead, and the boot's id.
var clockVariable string

// reading is both clocks at one moment. The JSON names here are part of the ledger's format. Times are milliseconds.
type reading struct {
	Wall   int64  `json:"wall"`
	Uptime int64  `json:"uptime"`
	Boot   string `json:"boot"`
}

// span is a jump of the calendar clock.
type span struct {
	From int64 `json:"from"`
	To   int64 `json:"to"`
}

type clockBook struct {
	Last reading `json:"last"`
	// Jump is the newest one, unless that took the one before it back.
	Jump span `json:"jump,omitzero"`
	// Gaps are the times that the calendar skipped, oldest first.
	Gaps []span `json:"gaps,omitempty"`
}

func readClock() (time.Time, reading) {
	now := time.Now()
	uptime, boot := sinceBoot()
	if clockVariable != "" {
		var wall, up time.Duration
		_, _ = fmt.Sscan(os.Getenv(clockVariable), &wall, &up, &boot) // unset is no change
		now, uptime = now.Add(wall*time.Second), uptime+up*time.Second
	}
	return now, reading{Wall: now.UnixMilli(), Uptime: uptime.Milliseconds(), Boot: boot}
}

// expected is what the calendar should show at a later reading.
func (r reading) expected(now reading) int64 {
	switch passed := now.Wall - r.Wall; {
	case r.Boot != "" && r.Boot == now.Boot && now.Uptime >= r.Uptime:
		return r.Wall + now.Uptime - r.Uptime
	case passed < 0 || passed > longestRest.Milliseconds():
		return r.Wall
	}
	return now.Wall
}

// followClock notices a jump since the last transaction.
func (tx *Tx) followClock(now reading) {
	var book clockBook
	if tx.Mark(clockMark, &book) {
		jump := span{book.Last.expected(now), now.Wall}
		if jump.length().Abs() >= leastJump {
			tx.bridge(jump, &book)
		} else if now.Boot == book.Last.Boot && now.Wall-book.Last.Wall < noteClockEvery.Milliseconds() {
			return
		}
	}
	book.Last = now
	tx.SetMark(clockMark, book)
}

func (s span) length() time.Duration { return time.UnixMilli(s.To).Sub(time.UnixMilli(s.From)) }

// bridge moves stored times with the clock, so that they keep their age. The history keeps the times that it has.
func (tx *Tx) bridge(jump span, book *clockBook) {
	by, isBack := jump.To-jump.From, jump.To < jump.From
	tx.exec("UPDATE spends SET time = time + ?", by)
	tx.exec("UPDATE claims SET expires = expires + ?", by)
	tx.exec("UPDATE notices SET time = time + ?", by)
	tx.exec("UPDATE holds SET expires = expires + ? WHERE status = 'open' AND expires != 0", by)
	if isBack {
		tx.exec("UPDATE runs SET started = started + ?", by)
		tx.exec("UPDATE tickets SET issued = issued + ?", by)
		tx.exec("UPDATE sightings SET time = time + ?", by)
		tx.exec("UPDATE items SET changed = changed + ? WHERE status IN ('approved', 'done')", by)
		for i, gap := range book.Gaps {
			book.Gaps[i].To = min(gap.To, jump.To)
		}
		book.Gaps = slices.DeleteFunc(book.Gaps, func(gap span) bool { return gap.To <= gap.From })
	} else if book.Gaps = append(book.Gaps, jump); len(book.Gaps) > mostGaps {
		book.Gaps[1].From = book.Gaps[0].From
		book.Gaps = book.Gaps[1:]
	}

	// When a wrong clock is put right, each grant has the life left that it would have had.
	corrects := (jump.length() + book.Jump.length()).Abs() < jump.length().Abs()/10
	for _, grant := range standing[cik.Grant](tx, "grant") {
		moves := isBack
		if corrects {
			moves = !isBack || grant.Created.Unix() >= book.Jump.To/1000
		}
		if moves && !grant.Expires.IsZero() {
			grant.Expires = grant.Expires.Add(jump.length())
			tx.exec("UPDATE standing SET body = ? WHERE kind = 'grant' AND key = ?", tx.seal(grant), grant.ID)
		}
	}
	if book.Jump = jump; corrects {
		book.Jump = span{}
	}
	if jump.length().Abs() > 24*time.Hour && !corrects {
		tx.Tell(cik.Actor{Origin: cik.Outside}, fmt.Sprintf("The clock went from %s to %s. If that is wrong, set it. Limits, holds and the history have not aged by it.",
			time.UnixMilli(jump.From).Format(time.DateOnly), tx.Now.Format(time.DateOnly)))
	}
}

// Ago is the time since which an age has surely passed. Whatever removes something for its age goes by it.
func (tx *Tx) Ago(age time.Duration) time.Time {
	var book clockBook
	tx.Mark(clockMark, &book)
	then := tx.Now.Add(-age).UnixMilli()
	for _, gap := range slices.Backward(book.Gaps) {
		if then < gap.To {
			then -= gap.To - gap.From
		}
	}
	return time.UnixMilli(then)
}
