package guard

import (
	"cikada/internal/ledger"
	"cikada/internal/state"
)

// Stale lists the untrusted entries that are due for review.
func (g *Guard) Stale() (entries []state.Entry, err error) {
	entries = []state.Entry{}
	err = g.synced(func(tx *ledger.Tx, s scene) error {
		for _, workspace := range s.adopted {
			entries = append(entries, s.workspace(workspace).Stale(tx, 0)...)
		}
		return nil
	})
	return entries, err
}

// Trust has the owner vouch for entries, and pins those that are tasks. If one id is wrong, none is trusted.
func (g *Guard) Trust(ids []string) (entries []state.Entry, err error) {
	err = g.synced(func(tx *ledger.Tx, s scene) error {
		for _, id := range ids {
			found, err := state.Trust(tx, id)
			if err != nil {
				return err
			}
			for _, known := range found {
				entries = append(entries, s.workspace(known.Workspace).Show(tx, known))
			}
		}
		return nil
	})
	return entries, err
}
