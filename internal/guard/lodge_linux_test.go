package guard

import (
	"os"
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

func TestCommandsThatLodgeAtOnceShareAGrant(t *testing.T) {
	g := newGuard(t, nil)
	lodging := g.lodgings()[0]
	t.Cleanup(func() { os.RemoveAll(lodging) })
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	by := cik.Actor{Origin: cik.Turn, Session: "s1", Run: "r1"}
	must(g.update(func(tx *ledger.Tx, _ scene) error {
		tx.AddGrant(cik.Grant{Effect: cik.Pay, Targets: []string{"stripe"}, Count: 3, Window: 24 * 60 * 60, Who: by.Roles()}, "")
		return nil
	}))
	start := func() *wire {
		command := &ticket{By: by, Dir: g.UserHome}
		must(g.update(func(tx *ledger.Tx, _ scene) error { command.store(tx); return nil }))
		lodged, err := newLodge(g.Setting, command.ID)
		must(err)
		copied, err := open(g.Setting, func(home string) (*ledger.Ledger, error) { return ledger.OpenCopy(home, lodged.dir) })
		must(err)
		t.Cleanup(func() { copied.Close() })
		copied.lodge = lodged
		return &wire{session: copied.scene(nil).newSession(command, copied.newJournal(command.ID))}
	}
	refunds := func(w *wire) bool {
		return w.passNow([]cik.Effect{{Kind: cik.Pay, Verb: "refund", Service: "stripe", Count: 1}})
	}
	end := func(w *wire) {
		w.lodge.leave()
		must(g.collectLodges())
	}

	first, second := start(), start()
	if !refunds(first) || !refunds(second) {
		t.Fatal("a refund within the grant was refused")
	}
	end(first)
	// The third finds the first's refund in the ledger and in its file, and must count it once.
	third := start()
	if !refunds(third) {
		t.Error("the last refund within the grant was refused")
	}
	end(third)
	if refunds(second) {
		t.Error("a fourth refund passed")
	}
	end(second)
	if left, _ := os.ReadDir(lodging); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
