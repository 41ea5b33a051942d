package snapshot

import (
	"os"

	"golang.org/x/sys/unix"
)

// clone shares a file's blocks, which APFS can do within a volume.
func clone(source, dir *os.File, name string) error {
	if err := unix.Fclonefileat(int(source.Fd()), int(dir.Fd()), name, unix.CLONE_NOOWNERCOPY); err != nil {
		return err
	}
	// The clone of a locked file is locked too, and could not be removed.
	return unix.Chflags(dir.Name()+"/"+name, 0)
}
