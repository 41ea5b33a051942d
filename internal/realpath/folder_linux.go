package realpath

import (
	"strconv"

	"golang.org/x/sys/unix"
)

// passThrough opens a folder that may be searched but not listed.
const passThrough = unix.O_PATH

// chmodAt goes through a handle, since fchmodat follows links before Linux 6.6.
func chmodAt(dir int, name string, mode uint32) error {
	fd, err := unix.Openat(dir, name, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	return unix.Chmod("/proc/self/fd/"+strconv.Itoa(fd), mode)
}
