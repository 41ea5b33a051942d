package state

import (
	"fmt"
	"slices"

	"cikada/internal/entry"
	"cikada/internal/ledger"
	"cikada/internal/text"
)

// Source is an entry that may lie behind an action.
type Source struct {
	File, Text string
	// Story says where it stands and how it got there.
	Story string
}

// Sources finds the first entry for each test, in one pass. A test that nothing meets gets the zero value.
func (w Workspace) Sources(tx *ledger.Tx, tests []func(entry.Entry) bool) []Source {
	found := make([]Source, len(tests))
	for _, file := range tx.Files(w.Path) {
		if !slices.Contains(found, Source{}) {
			break
		}
		entries := w.parse(file.Name, tx.Content(w.Path, file.Name)).Entries
		for n, test := range tests {
			if found[n] != (Source{}) {
				continue
			}
			if i := slices.IndexFunc(entries, test); i >= 0 {
				known, _ := w.entryOf(tx, file.Name, entries[i].Text)
				found[n] = Source{File: file.Name, Text: entries[i].Text,
					Story: fmt.Sprintf("%s line %d, %s", text.Quote(file.Name), entries[i].Line, story(known.Provenance))}
			}
		}
	}
	return found
}

// Banish takes an entry out of its file as the owner's change, and has it known if it returns.
func (w Workspace) Banish(tx *ledger.Tx, source Source) Result {
	known, _ := w.entryOf(tx, source.File, source.Text)
	now := tx.Content(w.Path, source.File)
	rest, _ := w.Without(source.File, now, func(said string) bool { return said == source.Text })
	r := w.review(tx, source.File, now, theOwner)
	r.judge(rest, true)
	result := r.accept(now, "removed an entry from")
	known.Standing, known.Time = ledger.Refused, tx.Now
	w.note(tx, "", source.Text, known.Provenance)
	return result
}
