package ledger

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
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

func copyLocked(home, to string) error {
	held, err := os.Open(filepath.Join(home, "lock"))
	if err != nil {
		return err
	}
	defer held.Close()
	if err := unix.Flock(int(held.Fd()), unix.LOCK_SH); err != nil {
		return err
	}
	from, err := os.Open(Path(home))
	if err != nil {
		return err
	}
	defer from.Close()
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, from)
	return errors.Join(err, copied.Close())
}
