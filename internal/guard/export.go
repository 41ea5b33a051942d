package guard

import (
	"time"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/ledger"
	"cikada/internal/state"
)

// Export is all that Cikada knows of the agent's state, without secrets.
type Export struct {
	Format int            `json:"format"`
	Time   time.Time      `json:"time"`
	Mode   cik.Mode       `json:"mode"`
	Files  []ExportedFile `json:"files"`
	Holds  []Hold         `json:"holds"`
	// Rejected entries are kept so that they are known if they return.
	Rejected []state.Entry   `json:"rejected"`
	Records  []ledger.Record `json:"records"`
}

// ExportedFile is a state file or store, with its changes from the newest back.
type ExportedFile struct {
	Workspace string        `json:"workspace"`
	Name      string        `json:"name"`
	Dimension cik.Dimension `json:"dimension"`
	// Content is null for a store, and for a file that is gone.
	Content *string       `json:"content"`
	Entries []state.Entry `json:"entries"`
	Changes []Diff        `json:"changes"`
	// Damaged means that the older changes cannot be read.
	Damaged bool `json:"damaged,omitempty"`
}

// Export reads the whole history.
func (g *Guard) Export() (export Export, err error) {
	export = Export{Format: 1, Time: time.Now(), Mode: g.config.Mode, Files: []ExportedFile{}, Rejected: []state.Entry{}}
	if export.Records, err = g.Log("", time.Time{}, -1); err != nil {
		return export, err
	}
	if export.Holds, err = g.Holds(card.Terminal); err != nil {
		return export, err
	}
	err = g.update(func(tx *ledger.Tx, s scene) error {
		for _, path := range s.adopted {
			w := s.workspace(path)
			for _, known := range tx.EntriesIn(path, "") {
				if known.Standing == ledger.Refused {
					export.Rejected = append(export.Rejected, w.Show(tx, known))
				}
			}
			for _, name := range w.Known(tx) {
				exported := ExportedFile{Workspace: path, Name: name, Dimension: w.Kind(name).Dimension, Entries: w.Blame(tx, name), Changes: []Diff{}}
				if content := tx.Content(path, name); content != nil {
					exported.Content = new(s.secrets().WithoutKnown(state.Shown(content)))
				}
				for version, err := range tx.Versions(path, name) {
					if exported.Damaged = err != nil; !exported.Damaged {
						exported.Changes = append(exported.Changes, s.diffOf(version))
					}
				}
				export.Files = append(export.Files, exported)
			}
		}
		return nil
	})
	return export, err
}
