package state

import "cikada/internal/ledger"

// Amend judges a change that Cikada itself writes for an author, and stores what may land.
// The workspace must have been reconciled in this transaction. The refusal is as in Vet.
func (w Workspace) Amend(tx *ledger.Tx, name string, proposed []byte, author Author) (result Result, refusal string) {
	old := tx.Content(w.Path, name)
	r := w.review(tx, name, old, author)
	if problems := r.problems(proposed); problems != "" {
		return result, problems
	}
	r.judge(proposed, false)
	result = r.raise()
	result.Add(r.accept(old, "changed"))
	return result, ""
}
