// Package durable writes files so that a crash leaves either the old content or the new, never a mixture.
package durable

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// maxLinks is the length of a symlink chain at which Linux gives up, too.
const maxLinks = 40

// WriteFile replaces the content of path atomically, and returns once the change is on disk.
//
// A symlink stays, and its target is written. An existing file keeps its mode and, where the process may set it,
// its owner. A new file gets exactly perm, whatever the umask. The folder must exist.
func WriteFile(path string, data []byte, perm fs.FileMode) error {
	if err := writeFile(path, data, perm); err != nil {
		return &fs.PathError{Op: "write", Path: path, Err: withoutPath(err)}
	}
	return nil
}

// SyncDir makes the creation, renaming and removal of the entries of dir durable.
func SyncDir(dir string) error {
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	err = folder.Sync()
	// Some network and container file systems cannot sync a folder at all.
	if errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	return err
}

func writeFile(path string, data []byte, perm fs.FileMode) error {
	target, existing, err := followLinks(path)
	if err != nil {
		return err
	}
	if existing != nil && !existing.Mode().IsRegular() {
		return errors.New("not a regular file")
	}
	dir := filepath.Dir(target)
	temp, err := os.CreateTemp(dir, ".cikada-*.tmp")
	if err != nil {
		return err
	}
	err = errors.Join(fill(temp, data, existing, perm), temp.Close())
	if err == nil {
		err = os.Rename(temp.Name(), target)
	}
	if err != nil {
		os.Remove(temp.Name())
		return err
	}
	return SyncDir(dir)
}

func fill(temp *os.File, data []byte, existing fs.FileInfo, perm fs.FileMode) error {
	if _, err := temp.Write(data); err != nil {
		return err
	}
	if existing != nil {
		perm = existing.Mode()
		// Only root may give a file away. The owner goes first, because changing it clears the setuid bit.
		if stat, ok := existing.Sys().(*syscall.Stat_t); ok && temp.Chown(int(stat.Uid), int(stat.Gid)) != nil {
			_ = temp.Chown(-1, int(stat.Gid))
		}
	}
	if err := temp.Chmod(perm); err != nil {
		return err
	}
	return temp.Sync()
}

// followLinks returns the file that path leads to, with nil for its info if it does not exist yet.
func followLinks(path string) (string, fs.FileInfo, error) {
	for range maxLinks {
		// Split leaves ".." alone, which only the file system can resolve when a folder is a link.
		dir, name := filepath.Split(path)
		if dir == "" {
			dir = "."
		}
		dir, err := filepath.EvalSymlinks(dir)
		if err != nil {
			return "", nil, err
		}
		path = filepath.Join(dir, name)
		info, err := os.Lstat(path)
		if errors.Is(err, fs.ErrNotExist) {
			return path, nil, nil
		}
		if err != nil || info.Mode()&fs.ModeSymlink == 0 {
			return path, info, err
		}
		if path, err = os.Readlink(path); err != nil {
			return "", nil, err
		}
		if !filepath.IsAbs(path) {
			path = dir + string(filepath.Separator) + path
		}
	}
	return "", nil, syscall.ELOOP
}

// withoutPath drops the name of the temporary file, which means nothing to the caller.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}
