package state

import (
	"strings"

	"cikada/internal/ledger"
)

// BlameSome is Blame for up to a number of the entries whose text matches, after skipping some.
// It counts all that match, and looks up only those that it returns.
func (w Workspace) BlameSome(tx *ledger.Tx, name string, matches func(said string) bool, skip, limit int) (entries []Entry, total int) {
	isWanted := func(said string) bool {
		if said == "" || !matches(said) {
			return false
		}
		total++
		return total > skip && len(entries) < limit
	}
	if strings.HasPrefix(name, StorePrefix) {
		for _, known := range tx.EntriesIn(w.Path, name) {
			if isWanted(known.Text) {
				entries = append(entries, w.Show(tx, known))
			}
		}
		return entries, total
	}
	for _, e := range w.parse(name, tx.Content(w.Path, name)).Entries {
		if isWanted(e.Text) {
			entries = append(entries, w.blameEntry(tx, name, e))
		}
	}
	return entries, total
}
