package state

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"cikada/internal/cik"
	"cikada/internal/ledger"
)

// VetStored judges texts that a call would put into a store of its own, such as a vector database.
// It returns them without their secrets. If the result has a hold or refuses, the call must not be
// made; then is what an approval hands back, and is asked for only in that case.
func (w Workspace) VetStored(tx *ledger.Tx, store string, texts []string, author Author, then func(redacted []string) json.RawMessage) (redacted []string, result Result, refused bool) {
	r := w.review(tx, StorePrefix+store, nil, author)
	if err := CheckLimits(r.name, []byte(strings.Join(texts, "\n\n"))); err != nil {
		return texts, Result{Notes: []string{fmt.Sprintf("Cikada cannot check this memory, so it is NOT saved: %v. Store it in parts.", err)}}, true
	}
	for _, said := range texts {
		if w.Mode != cik.Observe {
			said = r.withoutSecrets(said)
		}
		redacted = append(redacted, said)
	}
	var prose []string
	for _, said := range redacted {
		// Single words are ids and categories. JSON is read by its strings.
		if strings.ContainsFunc(said, func(r rune) bool { return unicode.IsSpace(r) || r > unicode.MaxASCII }) {
			prose = append(prose, w.parse(r.name, []byte(said)).prose())
		}
	}
	r.judge([]byte(strings.Join(prose, "\n\n")), true)
	if len(r.held) == 0 {
		// A git note is entered when it is found in its repository.
		if store != NotesCommand {
			var stores []string
			tx.Mark("stores of "+w.Path, &stores)
			tx.SetMark("stores of "+w.Path, appendNew(stores, r.name))
			r.noteEntries()
			r.tellOfEntries()
			tx.Record("stored", ledger.Facts{By: author.Actor, Workspace: w.Path, File: r.name, Summary: "stored a memory"})
		}
		return redacted, r.raise(), false
	}
	call := then(redacted)
	for i := range r.held {
		r.held[i].Then, r.held[i].group = call, 1
	}
	return redacted, r.raise(), true
}
