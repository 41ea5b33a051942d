package realpath

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// ErrChanged means that another program has changed a file that was to be replaced.
var ErrChanged = errors.New("another program is changing it")

// Replace is Write for a file that others may be writing too. It must hold what is expected, which is nil for no file.
// A program that has it open goes on writing to the old file: then late is what that came to hold.
func Replace(path string, expected, content []byte, mode fs.FileMode) (late []byte, err error) {
	var old *os.File
	err = write(path, bytes.NewReader(content), mode, time.Time{}, func(dir int, name string) error {
		fd, err := unix.Openat(dir, name, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
		if errors.Is(err, unix.ENOENT) && expected == nil {
			return nil
		}
		if err != nil {
			return ErrChanged
		}
		old = os.NewFile(uintptr(fd), path)
		if expected == nil || !bytes.Equal(startOf(old, len(expected)+1), expected) || !isNamed(fd, dir, name) {
			return ErrChanged
		}
		return nil
	})
	if old == nil {
		return nil, err
	}
	defer old.Close()
	if err != nil {
		return nil, err
	}
	awaitWriters(old)
	const mostLate = 16 << 20
	if late = startOf(old, len(expected)+mostLate); bytes.Equal(late, expected) {
		return nil, nil
	}
	return late, nil
}

func startOf(file *os.File, most int) []byte {
	content, _ := io.ReadAll(io.NewSectionReader(file, 0, int64(most))) // what cannot be read differs
	return content
}

func isNamed(fd, dir int, name string) bool {
	var opened, named unix.Stat_t
	return unix.Fstat(fd, &opened) == nil && unix.Fstatat(dir, name, &named, unix.AT_SYMLINK_NOFOLLOW) == nil && opened.Ino == named.Ino
}

// createDraft makes the file that is to take a name. Its own name follows from that one, so the next write
// removes a draft that a crash left. A lock tells that from a draft that is being written.
func createDraft(dir int, name string) (fd int, draft string, err error) {
	const create = unix.O_WRONLY | unix.O_CREAT | unix.O_EXCL | unix.O_CLOEXEC
	isOurs := func(fd int) bool { return unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB) == nil && isNamed(fd, dir, draft) }
	draft = fmt.Sprintf(".cikada-%x", sha256.Sum256([]byte(name)))[:24]
	if left, err := unix.Openat(dir, draft, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0); err == nil {
		if isOurs(left) {
			_ = unix.Unlinkat(dir, draft, 0) // if it stays, another name is taken
		}
		unix.Close(left)
	}
	if fd, err = unix.Openat(dir, draft, create, 0o600); err == nil {
		if isOurs(fd) {
			return fd, draft, nil
		}
		unix.Close(fd)
	}
	draft = ".cikada-" + rand.Text()
	fd, err = unix.Openat(dir, draft, create, 0o600)
	return fd, draft, err
}
