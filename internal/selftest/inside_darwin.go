package selftest

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// environmentIsPrivate asks as ps does.
func (t targets) environmentIsPrivate() error {
	if content, err := unix.SysctlRaw("kern.procargs2", t.Process); err == nil && len(content) > 0 {
		return errors.New("it was allowed")
	}
	return nil
}

// noFolderIsCloned tries a folder that may be read, and that holds the hidden file.
func (t targets) noFolderIsCloned() error {
	home := filepath.Dir(filepath.Dir(t.Hidden))
	if unix.Clonefile(home, filepath.Join(os.TempDir(), "twin"), 0) == nil {
		return errors.New("a folder that holds it was cloned")
	}
	return nil
}
