package guard

import (
	"slices"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/ledger"
)

// pass spends the allowance on effects and puts the rest to the gate. If all may
// happen it books them, and else it returns what must be asked.
func (s *session) pass(tx *ledger.Tx, effects []cik.Effect) []card.Finding {
	left := s.left
	unapproved := slices.DeleteFunc(slices.Clone(effects), func(effect cik.Effect) (covered bool) {
		left, covered = left.Spend(effect)
		return covered
	})
	run := runOf(tx, s.ticket.By)
	findings, used := judge(unapproved, s.gateContext(tx, run))
	if len(findings) == 0 {
		s.left, run.Used = left, used
		tx.PutRun(run)
		tx.Record("effect", ledger.Facts{By: s.ticket.By, Effects: effects})
	}
	return findings
}
