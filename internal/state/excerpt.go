package state

import (
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/entry"
	"cikada/internal/ledger"
	"cikada/internal/text"
)

// IsNote reports whether a name from the host's index is that of a state file here. One that was held whole is off the disk.
func (w Workspace) IsNote(tx *ledger.Tx, name string) bool {
	if !filepath.IsLocal(name) || name != filepath.Clean(name) || !w.Tracks(name) || w.Kind(name).Anywhere {
		return false
	}
	return w.exists(name) || slices.ContainsFunc(tx.OpenHolds(), func(open ledger.Hold) bool { return open.Workspace == w.Path && open.File == name })
}

// Accepted is the accepted text of a state file, against which a host's excerpts of it are checked.
type Accepted struct {
	workspace Workspace
	text      string
	// whole and bare are squeezed, and bare has no comments, which a host may leave out.
	whole, bare string
}

var commentPattern = text.Pattern(`(?s)<!--.*?-->`)

// Accepted is empty for a file that has never been accepted.
func (w Workspace) Accepted(tx *ledger.Tx, name string) Accepted {
	a := Accepted{workspace: w, text: entry.Decode(tx.Content(w.Path, name))}
	if a.whole = squeeze(a.text); strings.Contains(a.text, "<!--") {
		a.bare = squeeze(commentPattern().ReplaceAllString(a.text, ""))
	}
	return a
}

// Has reports whether an excerpt stands in the text in one piece. The host's citation may follow it on a line of its own.
func (a Accepted) Has(excerpt string) bool {
	last := strings.LastIndexByte(excerpt, '\n') + 1
	if name, rest, cites := a.workspace.citation(excerpt[last:]); cites && rest == "" && a.workspace.Tracks(name) {
		excerpt = excerpt[:last]
	}
	excerpt = squeeze(excerpt)
	return strings.Contains(a.whole, excerpt) || strings.Contains(a.bare, excerpt)
}

// Lines returns the lines from first to last, counted from 1.
func (a Accepted) Lines(first, last int) string {
	var found strings.Builder
	number := 0
	for line := range strings.Lines(a.text) {
		if number++; number >= first && number <= last {
			found.WriteString(line)
		}
	}
	return strings.TrimSpace(found.String())
}
