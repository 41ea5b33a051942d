//go:build !linux

package realpath

import "golang.org/x/sys/unix"

const passThrough = unix.O_RDONLY

func chmodAt(dir int, name string, mode uint32) error {
	return unix.Fchmodat(dir, name, mode, unix.AT_SYMLINK_NOFOLLOW)
}
