package guard

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// Whoever supervises or settles a command locks a file that has its ticket's id. So a redeemed ticket with no lock
// is that of a supervisor that was killed. The locks are taken and looked at only while the home is locked.

func (g *Guard) runningPath(id string) string { return filepath.Join(g.Home, "running", id) }

// lockRunning needs no durability: after a crash nothing runs. A lodge has a lock of its own, and gets nil.
func (g *Guard) lockRunning(id string) (*os.File, error) {
	if g.lodge != nil {
		return nil, nil
	}
	_ = os.Mkdir(g.runningPath(""), 0o700) // it is there after the first command
	file, err := os.OpenFile(g.runningPath(id), os.O_RDWR|os.O_CREATE, 0o600)
	if err == nil {
		if err = unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB); err == nil {
			return file, nil
		}
		file.Close()
	}
	return nil, fmt.Errorf("cannot note that the command runs: %w; free some space, or make Cikada's home writable", err)
}

// isRunning is true too where that cannot be told.
func (g *Guard) isRunning(id string) bool {
	file, err := os.Open(g.runningPath(id))
	if err != nil {
		return !errors.Is(err, os.ErrNotExist)
	}
	defer file.Close()
	return unix.Flock(int(file.Fd()), unix.LOCK_SH|unix.LOCK_NB) != nil
}

// unlockRunning follows the end of the command's ticket.
func (s *session) unlockRunning() {
	if s.running != nil {
		os.Remove(s.running.Name())
		s.running.Close()
	}
}

// dropStrayLocks removes the files of supervisors that were killed just before or after their ticket's time.
func (g *Guard) dropStrayLocks() {
	listed, _ := os.ReadDir(g.runningPath("")) // no command may have run yet
	for _, found := range listed {
		if !g.isRunning(found.Name()) {
			os.Remove(g.runningPath(found.Name()))
		}
	}
}
