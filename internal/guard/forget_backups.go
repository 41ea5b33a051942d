package guard

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"cikada/internal/backup"
	"cikada/internal/erase"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
)

// inBackups erases from the copies of the ledger in the home, and lists those that it knows of elsewhere.
func (f *forgetting) inBackups() {
	const place = "a backup of the ledger"
	copies := f.ledger.Backups()
	for _, folder := range backup.Damaged(f.Home).List() {
		if left, _ := os.ReadDir(folder); len(left) > 0 && !slices.Contains(copies, ledger.Path(folder)) {
			f.add(nil, erase.Copy{Place: "a damaged ledger", Path: folder, Advice: "it cannot be searched; remove it"})
		}
	}
	for _, path := range copies {
		copied, err := f.ledger.OpenBackup(path)
		if err == nil {
			err = errors.Join(f.inLedger(copied, place, path), copied.Close())
		}
		isWholeHome := filepath.Base(path) == filepath.Base(ledger.Path(""))
		if isWholeHome {
			path = filepath.Dir(path)
		}
		if err != nil {
			f.add(nil, erase.Copy{Place: place, Path: path, Advice: "it cannot be read with this home's key; remove it"})
		} else if isWholeHome {
			f.inJournals(filepath.Join(path, "journal"))
		}
	}
	for _, path := range withPrefix(f.Home) {
		if _, err := os.Stat(ledger.Path(path)); err == nil && realpath.Resolve(path) != realpath.Resolve(f.Home) {
			f.add(nil, erase.Copy{Place: "another home of Cikada", Path: path, Advice: "it was not searched; if it is a backup, replace it with a new one"})
		}
	}
	var archives []string
	f.add(f.ledger.Update(func(tx *ledger.Tx) error { tx.Mark(archivesMark, &archives); return nil }))
	for _, path := range archives {
		if _, err := os.Stat(path); err == nil {
			f.add(nil, erase.Copy{Place: "an encrypted backup", Path: path, Advice: "it was not searched; replace it with a new one"})
		}
	}
}
