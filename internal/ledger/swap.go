package ledger

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"cikada/internal/durable"
)

// CopyTo copies a home's ledger, as one moment has it, into a folder, with its key and head.
// The process must not have the ledger open.
func CopyTo(home, folder string) error {
	// The head comes first: one that is behind its ledger is no damage.
	unlock, err := lockToRead(home)
	if err != nil {
		return err
	}
	err = errors.Join(copyFile(keyPath(home), keyPath(folder)), copyFile(headPath(home), headPath(folder)))
	unlock()
	if err != nil {
		return err
	}
	return copyLocked(home, Path(folder))
}

// Swap moves a home's ledger and all that belongs to it aside, and those of another folder into their place.
// Until it has ended the home has no ledger, so one that is cut off lets nothing through.
func Swap(home, from, aside string) error {
	unlock, err := lock(home)
	if err != nil {
		return err
	}
	defer unlock()
	names := []string{"ledger.db", "ledger.db-wal", "ledger.db-shm", "journal", "key", "head"}
	move := func(from, to string) error {
		for _, name := range names {
			if err := os.Rename(filepath.Join(from, name), filepath.Join(to, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
		return errors.Join(durable.SyncDir(to), durable.SyncDir(from))
	}
	if err := move(home, aside); err != nil {
		return err
	}
	slices.Reverse(names)
	return move(from, home)
}

// DropCommands forgets the commands that were running, for a ledger that is restored long after they ended.
func (tx *Tx) DropCommands() {
	tx.exec("DELETE FROM tickets")
	tx.exec("DELETE FROM claims")
}
