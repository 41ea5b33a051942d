package ledger

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// lockWait stays under the 15 s after which OpenClaw gives up on a hook.
const lockWait = 10 * time.Second

// lock uses a file that no confined command can open, and so none can hold.
func lock(home string) (unlock func(), err error) {
	return lockAs(home, os.O_RDWR|os.O_CREATE, unix.LOCK_EX)
}

// lockToRead works on a home that cannot be written.
func lockToRead(home string) (unlock func(), err error) {
	return lockAs(home, os.O_RDONLY, unix.LOCK_SH)
}

func lockAs(home string, flags, kind int) (unlock func(), err error) {
	file, err := os.OpenFile(filepath.Join(home, "lock"), flags, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot lock Cikada's home: %w; make that folder writable", err)
	}
	if err = unix.Flock(int(file.Fd()), kind|unix.LOCK_NB); errors.Is(err, unix.EWOULDBLOCK) {
		// The kernel does the waiting: many processes that poll would starve the one that has the lock.
		got := make(chan error, 1)
		go func() { got <- unix.Flock(int(file.Fd()), kind) }()
		select {
		case err = <-got:
		case <-time.After(lockWait):
			go func() { <-got; file.Close() }()
			return nil, fmt.Errorf("cannot lock %s, which is busy; try again, or end the other cikada process", home)
		}
	}
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("cannot lock %s: %w; keep Cikada's home on a local disk", home, err)
	}
	return func() { file.Close() }, nil
}
