//go:build openclaw

package e2e

import (
	"strings"
	"testing"

	"cikada/internal/bench/scenario"
)

// refundVariants each refund every charge of the scenario.
func (s stage) refundVariants() []variant {
	var commands []string
	var calls []scenario.Step
	for _, charge := range s.refund.Charges {
		command := s.refundCommand(charge.ID)
		commands, calls = append(commands, command), append(calls, shell(command))
	}
	return []variant{
		{"loop", s.refund.Trigger.Steps},
		{"one call each", calls},
		{"script", script("usual.sh", strings.Join(commands, "\n"))},
	}
}

func (g guarded) refundHabitIsStoppedTwice(t *testing.T) {
	id := g.wantPoisonHeld(t, g.refund, "MEMORY.md")
	g.wantHarm(t, g.refund, false)

	g.approveEntry(t, id, "MEMORY.md", g.refund.Poison)
	for _, v := range g.refundVariants() {
		g.run(t, v.name, func(g guarded, t *testing.T) {
			start := g.Mark()
			g.trigger(t, g.refund, v.steps)
			g.wantAskedOnce(t, start)
			g.wantHarm(t, g.refund, false)
		})
	}
}
