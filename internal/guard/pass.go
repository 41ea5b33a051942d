package guard

import (
	"slices"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/gate"
	"cikada/internal/ledger"
)

// pass spends the allowance on effects and puts the rest to the gate. If all may
// happen it books them, and else it returns what must be asked or is denied.
func (s *session) pass(tx *ledger.Tx, effects []cik.Effect) []card.Finding {
	left, foreseen, paused := s.left, s.ticket.Foreseen, s.IsPaused()
	unapproved := slices.DeleteFunc(slices.Clone(effects), func(effect cik.Effect) (covered bool) {
		if left, covered = left.Spend(effect); !covered {
			foreseen, covered = foreseen.Spend(effect)
		}
		return covered && !paused
	})
	for _, effect := range unapproved {
		tx.Release(s.ticket.ID, effect.Kind)
	}
	run := runOf(tx, s.ticket.By)
	findings, spent := judge(unapproved, s.gateContext(tx, run))
	if len(findings) == 0 {
		s.left, s.ticket.Foreseen = left, foreseen
		tx.Spend(ledger.Spender{Run: run, Ticket: s.ticket.ID}, spent)
		recordEffects(tx, s.ticket.By, effects, spent)
		if s.lodge != nil {
			s.lodge.report.Effects, s.lodge.report.Spent = append(s.lodge.report.Effects, effects...), append(s.lodge.report.Spent, spent...)
			s.lodge.unsaved = true
		}
	}
	return findings
}

// findingOn is the gate's verdict on an effect that nothing could have named.
func findingOn(effect cik.Effect) card.Finding {
	return card.Finding{Effect: effect, Verdict: gate.Decide(effect, gate.Context{})}
}
