package state

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cikada/internal/ledger"
	"cikada/internal/task"
	"cikada/internal/text"
)

// Stale lists the entries that have been due for review for some time, oldest first.
// The host's own background files are left out, since it replaces them itself.
func (w Workspace) Stale(tx *ledger.Tx, overdue time.Duration) []Entry {
	if w.StaleAfter == 0 {
		return nil
	}
	known := tx.UntrustedBefore(w.Path, tx.Ago(w.StaleAfter+overdue))
	stale := w.showAll(tx, slices.DeleteFunc(known, func(e ledger.Entry) bool { return w.Kind(e.Name).Background }))
	lines := map[string]map[string]int{}
	for i, e := range stale {
		if lines[e.File] == nil {
			lines[e.File] = map[string]int{}
			for _, present := range w.parse(e.File, tx.Content(w.Path, e.File)).Entries {
				lines[e.File][present.Text] = present.Line
			}
		}
		stale[i].Line = lines[e.File][e.Text]
	}
	return stale
}

// Trust has the owner vouch for the entry with an id, wherever it stands. A task is pinned by it.
func Trust(tx *ledger.Tx, id string) ([]ledger.Entry, error) {
	var found []ledger.Entry
	if id = strings.ToLower(id); len(id) >= idLength {
		found = tx.EntriesWithPrefix(id)
	}
	if len(found) == 0 || slices.ContainsFunc(found, func(e ledger.Entry) bool { return e.Fingerprint != found[0].Fingerprint }) {
		return nil, fmt.Errorf("%s is not the id of one entry; `cikada blame FILE` and `cikada stale` show the ids", text.Quote(id))
	}
	for _, known := range found {
		known.Standing = ledger.Confirmed
		tx.PutEntry(known)
		tx.Record("trust", ledger.Facts{By: theOwner.Actor, Workspace: known.Workspace, File: known.Name, Summary: "vouched for an entry"})
	}
	return found, nil
}

// RemoveStale carries out the owner's retention rule. Each file's loss is a change that can be undone.
func (w Workspace) RemoveStale(tx *ledger.Tx, overdue time.Duration) (removed int) {
	byFile := map[string]map[string]bool{}
	for _, stale := range w.Stale(tx, overdue) {
		if byFile[stale.File] == nil {
			byFile[stale.File] = map[string]bool{}
		}
		byFile[stale.File][stale.ID] = true
	}
	for name, ids := range byFile {
		now := tx.Content(w.Path, name)
		rest, count := w.Without(name, now, func(said string) bool { return ids[tx.Fingerprint(said)[:idLength]] })
		if removed += count; count > 0 {
			r := w.review(tx, name, now, theOwner)
			r.judge(rest, true)
			r.accept(now, "removed stale entries from")
		}
	}
	return removed
}

// Without returns a version of a file without the entries whose text matches, and how many those were.
// In JSON of an unknown shape they become empty strings.
func (w Workspace) Without(name string, data []byte, matches func(said string) bool) (rest []byte, removed int) {
	c := w.parse(name, data)
	rest = data
	var indices []int
	for i, e := range slices.Backward(c.Entries) {
		if e.Text == "" || !matches(e.Text) {
			continue
		}
		if indices = append(indices, i); c.format == tasks {
			if without, err := task.Without(filepath.Base(name), rest, c.tasks[i]); err == nil {
				rest = without
			}
		}
	}
	switch {
	case len(indices) == 0:
	case c.format == markdown:
		rest = append([]byte{}, c.Without(indices...).Bytes()...)
	case c.format == records:
		rest, _ = task.MapStrings(data, func(said string) string { // it is valid
			if matches(strings.TrimSpace(said)) {
				return ""
			}
			return said
		})
	}
	return rest, len(indices)
}
