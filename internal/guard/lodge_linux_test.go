package guard

import (
	"testing"

	"cikada/internal/cik"
	"cikada/internal/ledger"
)

func TestABoundedGrantIsUsedOnlyWhereItIsCounted(t *testing.T) {
	g := newGuard(t, nil)
	run := ledger.Run{By: cik.Actor{Origin: cik.Turn, Session: "s1", Run: "r1"}}
	if err := g.update(func(tx *ledger.Tx, s scene) error {
		for _, grant := range []cik.Grant{{Count: 1}, {Amount: 500}, {}} {
			grant.Effect, grant.Who = cik.Pay, run.By.Roles()
			tx.AddGrant(grant, "")
		}
		for isPrivate, want := range map[bool]int{false: 3, true: 1} {
			g.lodge = &lodge{isPrivate: isPrivate}
			if got := len(s.gateContext(tx, run).Grants); got != want {
				t.Errorf("private %t: got %d grants, want %d", isPrivate, got, want)
			}
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
}
