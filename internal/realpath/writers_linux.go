package realpath

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// HasWriters reports whether anybody has a file open for writing, which is when the kernel gives no lease on it.
func HasWriters(file *os.File) bool {
	_, err := unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	if err == nil {
		_, _ = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_UNLCK) // closing the file ends it too
	}
	return errors.Is(err, unix.EAGAIN)
}

// awaitWriters waits only briefly.
func awaitWriters(file *os.File) {
	for end := time.Now().Add(2 * time.Second); HasWriters(file) && time.Now().Before(end); {
		time.Sleep(time.Millisecond)
	}
}
