package realpath

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// inParent calls act with the folder that holds path, which it reaches without following a link.
func inParent(op, path string, makeFolders bool, act func(dir int, name string) error) error {
	const flags = passThrough | unix.O_DIRECTORY | unix.O_NOFOLLOW | unix.O_CLOEXEC
	if !filepath.IsAbs(path) {
		return pathError(op, path, errors.New("the path is not absolute"))
	}
	path = filepath.Clean(path)
	dir, err := unix.Open("/", flags, 0)
	if err != nil {
		return pathError(op, path, err)
	}
	for name := range strings.FieldsFuncSeq(filepath.Dir(path), func(r rune) bool { return r == '/' }) {
		next, err := unix.Openat(dir, name, flags, 0)
		if errors.Is(err, unix.ENOENT) && makeFolders {
			_ = unix.Mkdirat(dir, name, 0o755) // a failure shows in the next line
			next, err = unix.Openat(dir, name, flags, 0)
		}
		unix.Close(dir)
		if dir = next; err != nil {
			return pathError(op, path, err)
		}
	}
	defer unix.Close(dir)
	return pathError(op, path, act(dir, filepath.Base(path)))
}

// changeIn is inParent for an act that changes the folder, which it then makes durable.
func changeIn(op, path string, makeFolders bool, act func(dir int, name string) error) error {
	return inParent(op, path, makeFolders, func(dir int, name string) error {
		if err := act(dir, name); err != nil {
			return err
		}
		readable, err := unix.Openat(dir, ".", unix.O_RDONLY|unix.O_CLOEXEC, 0)
		if err == nil {
			// On macOS, a plain fsync leaves the change in the drive's cache. Sync asks for F_FULLFSYNC.
			folder := os.NewFile(uintptr(readable), filepath.Dir(path))
			defer folder.Close()
			err = folder.Sync()
		}
		// The change is made, also in a folder that cannot be listed or on a file system that cannot sync one.
		if errors.Is(err, unix.EACCES) || errors.Is(err, unix.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
			return nil
		}
		return err
	})
}

// Open opens a file or folder for reading. It never waits on a pipe.
func Open(path string) (file *os.File, err error) {
	err = inParent("open", path, false, func(dir int, name string) error {
		fd, err := unix.Openat(dir, name, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
		if err == nil {
			file = os.NewFile(uintptr(fd), path)
		}
		return err
	})
	return file, err
}

// Touch makes an empty file where there is none.
func Touch(path string, mode fs.FileMode) error {
	return inParent("create", path, false, func(dir int, name string) error {
		fd, err := unix.Openat(dir, name, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL|unix.O_CLOEXEC, uint32(mode))
		if err == nil {
			unix.Close(fd)
		}
		return err
	})
}

// Write replaces what is at path with a file, durably and in one step, and makes missing
// folders. A zero time means now.
func Write(path string, content io.Reader, mode fs.FileMode, modified time.Time) error {
	return write(path, content, mode, modified, func(int, string) error { return nil })
}

// write calls check at the last moment before the file is replaced.
func write(path string, content io.Reader, mode fs.FileMode, modified time.Time, check func(dir int, name string) error) error {
	return changeIn("write", path, true, func(dir int, name string) (err error) {
		fd, temp, err := createDraft(dir, name)
		if err != nil {
			return err
		}
		file := os.NewFile(uintptr(fd), path)
		defer file.Close()
		defer func() {
			if err != nil {
				_ = unix.Unlinkat(dir, temp, 0) // else the next write removes it
			}
		}()
		if _, err := io.Copy(file, content); err != nil {
			return err
		}
		var owner unix.Stat_t
		if os.Geteuid() == 0 && (unix.Fstatat(dir, name, &owner, unix.AT_SYMLINK_NOFOLLOW) == nil || unix.Fstat(dir, &owner) == nil) {
			_ = file.Chown(int(owner.Uid), int(owner.Gid)) // some file systems have no owners
		}
		if !modified.IsZero() {
			at := unix.NsecToTimespec(modified.UnixNano())
			err = unix.UtimesNanoAt(dir, temp, []unix.Timespec{at, at}, unix.AT_SYMLINK_NOFOLLOW)
		}
		if err := errors.Join(err, file.Chmod(mode.Perm()), file.Sync()); err != nil {
			return err
		}
		if err := check(dir, name); err != nil {
			return err
		}
		return unix.Renameat(dir, temp, dir, name)
	})
}

// Remove removes a file, a link or an empty folder.
func Remove(path string) error {
	return changeIn("remove", path, false, func(dir int, name string) error {
		if isFolder(dir, name) {
			return unix.Unlinkat(dir, name, unix.AT_REMOVEDIR)
		}
		return unix.Unlinkat(dir, name, 0)
	})
}

// Rename moves a file or folder, and makes missing folders for it.
func Rename(from, to string) error {
	return changeIn("rename", from, false, func(fromDir int, fromName string) error {
		return changeIn("to", to, true, func(toDir int, toName string) error {
			return unix.Renameat(fromDir, fromName, toDir, toName)
		})
	})
}

// Symlink makes a link.
func Symlink(target, path string) error {
	return changeIn("link", path, true, func(dir int, name string) error { return unix.Symlinkat(target, dir, name) })
}

// MakeDir makes a folder if it is missing, and sets its permissions.
func MakeDir(path string, mode fs.FileMode) error {
	err := changeIn("make", path, true, func(dir int, name string) error {
		if isFolder(dir, name) {
			return nil
		}
		return unix.Mkdirat(dir, name, 0o700)
	})
	if err != nil {
		return err
	}
	return Chmod(path, mode)
}

// Chmod sets the permissions of a file or folder. Only a folder gets its setgid and sticky bits.
func Chmod(path string, mode fs.FileMode) error {
	return inParent("chmod", path, false, func(dir int, name string) error {
		bits := uint32(mode.Perm())
		if mode&fs.ModeSetgid != 0 && isFolder(dir, name) {
			bits |= unix.S_ISGID
		}
		if mode&fs.ModeSticky != 0 && isFolder(dir, name) {
			bits |= unix.S_ISVTX
		}
		return chmodAt(dir, name, bits)
	})
}

func isFolder(dir int, name string) bool {
	var stat unix.Stat_t
	return unix.Fstatat(dir, name, &stat, unix.AT_SYMLINK_NOFOLLOW) == nil && stat.Mode&unix.S_IFMT == unix.S_IFDIR
}
