package guard

import (
	"fmt"
	"slices"

	"cikada/internal/cik"
	"cikada/internal/erase"
	"cikada/internal/ledger"
	"cikada/internal/state"
	"cikada/internal/text"
)

// FileRow is a state file or store in a list.
type FileRow struct {
	Workspace string        `json:"workspace"`
	Name      string        `json:"name"`
	Dimension cik.Dimension `json:"dimension"`
	Untrusted int           `json:"untrusted"`
}

// FileRows lists the guarded files.
func (g *Guard) FileRows() (rows []FileRow, err error) {
	err = g.synced(func(tx *ledger.Tx, s scene) error {
		for _, path := range s.adopted {
			w, untrusted := s.workspace(path), tx.CountUntrusted(path)
			for _, name := range w.Names(tx) {
				rows = append(rows, FileRow{Workspace: path, Name: name, Dimension: w.Kind(name).Dimension, Untrusted: untrusted[name]})
			}
		}
		return nil
	})
	return rows, err
}

// BlamePage is Blame for a part of a file, as it was last judged.
func (g *Guard) BlamePage(workspace, name string, skip, limit int) (page Page[state.Entry], err error) {
	err = g.update(func(tx *ledger.Tx, s scene) error {
		w := s.workspace(workspace)
		if !slices.Contains(s.adopted, workspace) || !slices.Contains(w.Names(tx), name) {
			return fmt.Errorf("%s is not a guarded file of that workspace; `cikada status --all` lists them", text.Quote(name))
		}
		page.Skip = max(skip, 0)
		page.Items, page.Total = w.BlameSome(tx, name, func(string) bool { return true }, page.Skip, limit)
		return nil
	})
	return page, err
}

// Search finds the entries that forgetting a phrase would take, in the files as they were last judged.
func (g *Guard) Search(phrase erase.Phrase, skip, limit int) (page Page[state.Entry], err error) {
	page.Skip = max(skip, 0)
	err = g.update(func(tx *ledger.Tx, s scene) error {
		for _, path := range s.adopted {
			w := s.workspace(path)
			for _, name := range w.Names(tx) {
				entries, count := w.BlameSome(tx, name, phrase.In, page.Skip-page.Total, limit-len(page.Items))
				page.Items, page.Total = append(page.Items, entries...), page.Total+count
			}
		}
		return nil
	})
	return page, err
}
