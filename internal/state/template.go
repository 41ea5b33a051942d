package state

import (
	"os"
	"path/filepath"
	"slices"

	"cikada/internal/cik"
	"cikada/internal/entry"
	"cikada/internal/ledger"
)

// A host's templates are full of rules, and may waive a question or two. They are the host's
// own words, whatever a classifier makes of them.

// wholeTemplate returns the entries of the file's template if the change has them all. A part is
// judged like any other text, or a waiver that the owner took out could come back alone.
func (r *review) wholeTemplate() []entry.Entry {
	if r.Templates == "" || r.file.Dimension != cik.Identity || filepath.Base(r.name) != r.name || !r.author.Origin.Trusted() {
		return nil
	}
	page, _ := os.ReadFile(filepath.Join(r.Templates, r.name)) // not every file has one
	template := slices.DeleteFunc(entry.Parse(page).Entries, func(e entry.Entry) bool { return e.Type == entry.FrontMatter || e.Text == "" })
	if slices.ContainsFunc(template, func(e entry.Entry) bool { return !standsIn(r.accepted.Entries, e) }) {
		return nil
	}
	return template
}

func standsIn(entries []entry.Entry, e entry.Entry) bool {
	return slices.ContainsFunc(entries, func(other entry.Entry) bool { return other.Text == e.Text && slices.Equal(other.Context, e.Context) })
}

// isShipped reports whether an entry passes as the host's. In strict mode that is so only in a new file.
func (r *review) isShipped(e entry.Entry, known []ledger.Entry) bool {
	return standsIn(r.template, e) && (r.Mode != cik.Strict || r.createdByHost()) &&
		!slices.ContainsFunc(known, func(other ledger.Entry) bool { return other.Standing == ledger.Refused })
}

func (r *review) createdByHost() bool { return r.author.Origin == cik.Outside && r.old.bytes == nil }

// shipped spares the owner a notice of each rule in a new workspace. Of a template that comes back they are told.
func (r *review) shipped(from ledger.Provenance) ledger.Provenance {
	if r.createdByHost() {
		from.Standing = ledger.Shipped
	}
	return from
}
