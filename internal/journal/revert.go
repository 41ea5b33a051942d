package journal

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"cikada/internal/realpath"
)

// Revert takes the command's steps back, last first. What it removes or overwrites on the
// way goes into undo, so a revert can be reverted. It goes on past a failure, and reports all.
// The journal then holds only the steps that failed or waited for one, so that it can be tried again.
func (j *Journal) Revert(undo *Journal) error {
	var failures []error
	var pending []Record
	for i, record := range slices.Backward(j.records) {
		if record.Reverted {
			continue
		}
		// Going on under a rename that failed would overwrite the file that could not be moved.
		if slices.ContainsFunc(pending, record.dependsOn) {
			pending = append(pending, record)
			continue
		}
		if err := j.revert(record, undo); err != nil {
			failures, pending = append(failures, err), append(pending, record)
		} else {
			j.markReverted(i)
		}
	}
	if len(pending) > 0 {
		failures = append(failures, j.keepRemainder())
	}
	return errors.Join(append(failures, undo.Sync())...)
}

func (j *Journal) revert(record Record, undo *Journal) error {
	path := string(record.Path)
	now, err := os.Lstat(path)
	if errors.Is(err, fs.ErrPermission) {
		return err // the file may well be there
	}
	if err != nil {
		now = nil
	}
	switch {
	case record.Op == Saved:
		return j.restore(record, now, undo)
	case now == nil:
		return nil
	case record.Op == Created:
		// A folder that holds someone else's files stays.
		if err := undo.discard(path, now); !errors.Is(err, syscall.ENOTEMPTY) {
			return err
		}
		return nil
	case record.Op == HadMode:
		return errors.Join(undo.HadMode(path, now.Mode()), realpath.Chmod(path, record.Mode))
	}
	from := string(record.From)
	if from == path {
		return nil
	}
	if taken, err := os.Lstat(from); err == nil {
		if err := undo.discard(from, taken); err != nil {
			return err
		}
	}
	if err := undo.noteFolders(from); err != nil {
		return err
	}
	if err := realpath.Rename(path, from); err != nil {
		return err
	}
	return undo.Moved(path, from, now.Mode(), true)
}

func (j *Journal) restore(record Record, now fs.FileInfo, undo *Journal) error {
	path := string(record.Path)
	var err error
	switch {
	case now == nil:
		err = errors.Join(undo.noteFolders(path), undo.Created(path))
	case now.IsDir() && record.Mode.IsDir():
	case now.Mode().IsRegular() && record.Mode.IsRegular():
		if now.Size() == record.Size && now.ModTime().UnixNano() == record.Modified && j.unchanged(record) {
			return realpath.Chmod(path, record.Mode)
		}
		err = undo.SavePath(path, now, false)
	default:
		if err = undo.discard(path, now); err == nil {
			err = undo.Created(path)
		}
	}
	switch {
	case err != nil:
		return err
	case record.Mode.IsDir():
		return realpath.MakeDir(path, record.Mode)
	case record.Mode.IsRegular():
		return realpath.Write(path, j.framesAt(record.content), record.Mode, time.Unix(0, record.Modified))
	case record.Mode&fs.ModeSymlink != 0:
		return realpath.Symlink(string(record.Link), path)
	}
	return nil // a pipe or socket held nothing
}

// noteFolders notes as new the missing folders above a path, which putting a file there makes.
func (j *Journal) noteFolders(path string) error {
	folder := filepath.Dir(path)
	if _, err := os.Lstat(folder); folder == path || !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return errors.Join(j.noteFolders(folder), j.Created(folder))
}

// unchanged spares a file that was opened for writing and never written, which others may hold open.
func (j *Journal) unchanged(record Record) bool {
	file, err := realpath.Open(string(record.Path))
	if err != nil {
		return false
	}
	defer file.Close()
	saved, current := sha256.New(), sha256.New()
	_, savedErr := io.Copy(saved, j.framesAt(record.content))
	_, currentErr := io.Copy(current, file)
	return savedErr == nil && currentErr == nil && bytes.Equal(saved.Sum(nil), current.Sum(nil))
}

// SavePath is Save and Sync for a file that is known by its real path.
func (j *Journal) SavePath(path string, info fs.FileInfo, counts bool) error {
	link, _ := os.Readlink(path)
	if err := j.Save(path, info, link, func() (*os.File, error) { return realpath.Open(path) }, counts); err != nil {
		return err
	}
	return j.Sync()
}

func (j *Journal) discard(path string, info fs.FileInfo) error {
	if err := j.SavePath(path, info, false); err != nil {
		return err
	}
	return realpath.Remove(path)
}
