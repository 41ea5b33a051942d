package ledger

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Compact rewrites the database without its free pages and empties its write-ahead log,
// so that nothing erased is left in either.
func (l *Ledger) Compact() error {
	return l.Locked(func() error {
		var busy, frames, moved int
		err := l.vacuum()
		if err == nil {
			err = l.db.QueryRow("PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &frames, &moved)
		}
		if err == nil && busy != 0 {
			err = errors.New("another program is reading it")
		}
		if err != nil {
			return fmt.Errorf("cannot clear the free pages of %s: %w; mend that and try again", l.path, err)
		}
		return nil
	})
}

// vacuum builds its copy in a file, since a ledger may be larger than memory. The copy has only the rows that
// remain, sealed as they are. It lies in the home, which the agent cannot read, and SQLite unlinks it as it opens it.
func (l *Ledger) vacuum() error {
	_, err := l.db.Exec("PRAGMA temp_store = file; PRAGMA temp_store_directory = '" + strings.ReplaceAll(l.home, "'", "''") + "'; VACUUM")
	_, unset := l.db.Exec("PRAGMA temp_store = memory; PRAGMA temp_store_directory = ''")
	return errors.Join(err, unset)
}

// Backups lists the other SQLite files in the home, such as copies that the owner made of the ledger.
func (l *Ledger) Backups() (paths []string) {
	const magic = "SQLite format 3\x00"
	// The slash follows a home that is a link.
	_ = filepath.WalkDir(l.home+"/", func(path string, found fs.DirEntry, err error) error {
		if path == filepath.Join(l.home, "journal") {
			return fs.SkipDir
		}
		// Closing any descriptor of the live file would drop SQLite's locks on it.
		if err == nil && found.Type().IsRegular() && path != l.path && !strings.HasSuffix(path, "-wal") && !strings.HasSuffix(path, "-shm") {
			if file, err := os.Open(path); err == nil {
				opening, _ := io.ReadAll(io.LimitReader(file, int64(len(magic))))
				if file.Close(); string(opening) == magic {
					paths = append(paths, path)
				}
			}
		}
		return nil
	})
	return paths
}

// OpenBackup opens a copy of the ledger with the home's key. Its chain has no head.
func (l *Ledger) OpenBackup(path string) (*Ledger, error) {
	backup := &Ledger{home: l.home, path: path, Box: l.Box}
	var err error
	if backup.db, err = connect(path); err != nil {
		return nil, err
	}
	if err := backup.upgrade(true); err != nil {
		return nil, errors.Join(err, backup.Close())
	}
	return backup, nil
}

func (l *Ledger) isBackup() bool { return l.path != Path(l.home) }
