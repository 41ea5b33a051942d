package main_test

import (
	"strings"
	"testing"
	"time"
)

const seventyYears = 70 * 365 * oneDay

// eachJump tries a clock that is set while the machine runs, and one that is wrong after a restart.
func eachJump(t *testing.T, test func(h *home, clock *machineClock, jump func(time.Duration))) {
	t.Parallel()
	for name, jump := range map[string]func(*machineClock, time.Duration){"set": (*machineClock).jump, "restarted": (*machineClock).restart} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := guarded(t, files{"MEMORY.md": memory, "essay.md": "First draft\n"})
			clock := h.ownClock()
			test(h, clock, func(by time.Duration) { jump(clock, by) })
		})
	}
}

func TestAClockThatJumpsRefillsNoLimit(t *testing.T) {
	eachJump(t, func(h *home, clock *machineClock, jump func(time.Duration)) {
		h.grant("pay", "--to", "stripe", "--amount", "10 EUR")
		h.cron("Refund").refund(900).want(h, "allow")
		// The hour's limit spares what the current message names.
		mail := func(to ...string) answer {
			h.owner("Mail " + strings.Join(to, " and "))
			return h.owner("Go on").mail(to...)
		}
		mail("a@example.com", "b@example.com", "c@example.com").want(h, "allow")
		for _, by := range []time.Duration{seventyYears, -seventyYears, -400 * oneDay, 400 * oneDay} {
			jump(by)
			h.cron("Refund").refund(900).want(h, "ask")
			mail("d@example.com").want(h, "ask")
		}
		clock.pass(25 * time.Hour)
		h.cron("Refund").refund(900).want(h, "allow")
		mail("d@example.com").want(h, "allow")
	})
}

func TestAClockThatGoesBackRevivesNothing(t *testing.T) {
	eachJump(t, func(h *home, clock *machineClock, jump func(time.Duration)) {
		h.grant("send", "--to", "short@example.com", "--expires", "1d")
		h.grant("send", "--to", "long@example.com", "--expires", "30d")
		approved := h.owner("Mail anna@example.com")
		h.ok("approve", approved.mail("approved@example.com").want(h, "ask").Holds[0])
		held := h.cron("Mail").mail("held@example.com").want(h, "ask").Holds[0]
		clock.pass(73 * time.Hour)
		h.ok("grant", "list")
		for _, by := range []time.Duration{-73 * time.Hour, -400 * oneDay, 400 * oneDay} {
			jump(by)
			wantIn(h, h.fails("approve", held), "expired")
			approved.mail("approved@example.com").want(h, "ask")
			h.owner("Go on").mail("anna@example.com").want(h, "ask")
			h.cron("Mail").mail("short@example.com").want(h, "ask")
			h.cron("Mail").mail("long@example.com").want(h, "allow")
		}
	})
}

func TestAClockInTheFarFutureLosesNothing(t *testing.T) {
	eachJump(t, func(h *home, clock *machineClock, jump func(time.Duration)) {
		h.retain("days = 100\nremove_stale_days = 10")
		learnt := h.learn("MEMORY.md", fact)
		h.addAs("exposed", "MEMORY.md", webFact)
		h.owner("Mail anna@example.com, and revise").write("essay.md", "Second draft\n")
		essay := h.newestChange()
		h.grant("send", "--to", "bo@example.com", "--expires", "30d")
		held := h.cron("Greet").exec("echo hello >> ~/.profile").want(h, "ask").Holds[0]

		jump(seventyYears)
		wantIn(h, h.owner("Hello").end().Notice, "The clock went from")
		h.owner("Go on").mail("anna@example.com").want(h, "ask")
		clock.pass(2 * time.Hour)
		h.ok("sync")
		jump(-seventyYears)
		h.ok("sync")

		h.wantFiles(files{"MEMORY.md": memory + fact + webFact})
		h.cron("Mail").mail("bo@example.com").want(h, "allow")
		h.ok("approve", held)
		h.ok("undo", essay.ID)
		h.wantFiles(files{"essay.md": "First draft\n", "~/.profile": "hello\n"})
		wantIn(h, h.ok("diff", learnt.ID), fact)
		h.ok("verify")

		// Time that really passes still counts.
		clock.pass(101 * oneDay)
		h.ok("sync")
		h.wantFiles(files{"MEMORY.md": memory + fact})
		h.fails("diff", learnt.ID)
	})
}
