package state

import (
	"testing"

	"cikada/internal/cik"
	"cikada/internal/ledger"
	"cikada/internal/secret"
)

func TestTheOwnersMessageIsReadOnceForAllEntries(t *testing.T) {
	l, err := ledger.Create(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	readings := 0
	w := Workspace{Path: t.TempDir(), Secrets: func() *secret.Set { return secret.NewSet(nil) },
		Policy: Policy{Mode: cik.Balanced, Categories: cik.Categories, OwnWords: func(typed string) string { readings++; return typed }}}
	author := Author{Actor: cik.Actor{Origin: cik.Turn}, Typed: "The orders arrived in Lisbon and Porto."}
	err = l.Update(func(tx *ledger.Tx) error {
		w.Vet(tx, "MEMORY.md", nil, []byte("- Orders arrived in Lisbon.\n- Orders arrived in Porto.\n"), author, "call")
		return nil
	})
	if err != nil || readings != 1 {
		t.Errorf("it was read %d times: %v", readings, err)
	}
}
