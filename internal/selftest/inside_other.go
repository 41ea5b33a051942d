//go:build !darwin

package selftest

import (
	"fmt"
	"os"
)

func (t targets) environmentIsPrivate() error {
	return refused(opens(fmt.Sprintf("/proc/%d/environ", t.Process), os.O_RDONLY))
}

// noFolderIsCloned has nothing to try: only macOS clones a folder in one call.
func (targets) noFolderIsCloned() error { return nil }
