package realpath

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// awaitWriters waits briefly until nobody has a file open for writing, which is when the kernel gives a lease on it.
func awaitWriters(file *os.File) {
	for end := time.Now().Add(2 * time.Second); time.Now().Before(end); time.Sleep(time.Millisecond) {
		if _, err := unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK); !errors.Is(err, unix.EAGAIN) {
			return
		}
	}
}
