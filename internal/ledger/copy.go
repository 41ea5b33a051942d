package ledger

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// IsReadOnly reports whether a home can be read and not written, as inside another program's sandbox.
func IsReadOnly(home string) bool {
	file, err := os.OpenFile(filepath.Join(home, "lock"), os.O_RDWR, 0)
	if err == nil {
		file.Close()
	}
	_, unreadable := openBox(home)
	return unreadable == nil && (errors.Is(err, syscall.EROFS) || errors.Is(err, os.ErrPermission))
}

// OpenCopy opens a throw-away copy of a home's ledger in a folder. The key is not copied.
func OpenCopy(home, folder string) (*Ledger, error) {
	l := &Ledger{home: folder, path: filepath.Join(folder, "copy.db")}
	var err error
	if l.Box, err = openBox(home); err == nil {
		err = copyLocked(home, l.path)
	}
	if err == nil {
		l.db, err = connect(l.path)
	}
	if err == nil {
		_, err = l.db.Exec("PRAGMA synchronous = off")
	}
	return l, err
}

// copyLocked is for a process that does not have the ledger open, since closing a descriptor drops SQLite's locks.
func copyLocked(home, to string) error {
	unlock, err := lockToRead(home)
	if err != nil {
		return err
	}
	defer unlock()
	// The log has the newest commits. It goes first, since the last process to close the ledger moves them over without the lock.
	if err := copyFile(Path(home)+"-wal", to+"-wal"); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return copyFile(Path(home), to)
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Close())
}
