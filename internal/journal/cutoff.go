package journal

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"syscall"

	"cikada/internal/seal"
)

// A supervisor can be killed between any two steps. What is here keeps its journal true to the files.

// ErrUnwritten means that a step could not be noted, and was not taken.
var ErrUnwritten = errors.New("the journal cannot be written")

// Move is the record of a rename. Counts says that the new place is the owner's too, so nothing is lost.
func Move(from, to string, file fs.FileInfo, counts bool) Record {
	return Record{Op: Moved, Path: []byte(to), From: []byte(from), Mode: file.Mode(), Counts: counts, Inode: inodeOf(file)}
}

// ModeChange is the record of the permissions that a file had.
func ModeChange(path string, old fs.FileMode) Record {
	return Record{Op: HadMode, Path: []byte(path), Mode: old}
}

// Ahead writes a step's record, takes the step, and drops the record if the step failed.
func (j *Journal) Ahead(step Record, take func() error) error {
	start := max(j.end, int64(len(formatLine)))
	if _, err := j.write(step, nil); err != nil {
		return fmt.Errorf("%w: %v", ErrUnwritten, err) //nolint:errorlint // the cause must not pass for the step's own error
	}
	if err := take(); err != nil {
		return errors.Join(err, j.cut(start))
	}
	j.note(step)
	return nil
}

func inodeOf(file fs.FileInfo) uint64 { return file.Sys().(*syscall.Stat_t).Ino }

// voidUnmadeMove voids a last rename whose file still has only the old name.
// Taking it back would put whatever has the new name in that file's place.
func (j *Journal) voidUnmadeMove() {
	if j.Empty() {
		return
	}
	last := &j.records[len(j.records)-1]
	isAt := func(path []byte) bool {
		file, err := os.Lstat(string(path))
		return err == nil && inodeOf(file) == last.Inode
	}
	if last.Op == Moved && !last.Reverted && isAt(last.From) && !isAt(last.Path) {
		last.Path = last.From
	}
}

// markReverted lets a revert that is cut off go on where it was. One step can be taken back
// twice in a row, but not again after earlier ones: it would remove a file that they restored.
func (j *Journal) markReverted(step int) {
	if !j.Reverting() {
		_ = j.cut(j.end) // a torn record would hide the marks
	}
	j.records[step].Reverted = true
	_ = j.append(Record{Op: tookBack, Step: step}, nil) // a full disk must not stop the revert
}

// Reverting reports whether a revert has begun.
func (j *Journal) Reverting() bool {
	for _, record := range slices.Backward(j.records) {
		if record.Reverted {
			return true
		}
	}
	return false
}

// Resume opens a journal whose writer was cut off, to add to it.
func Resume(path string, box *seal.Box) (*Journal, error) {
	j, err := Open(path, box)
	if err != nil {
		return nil, err
	}
	if _, err = j.file.WriteAt([]byte(formatLine), 0); err == nil {
		err = j.cut(max(j.end, int64(len(formatLine))))
	}
	if err != nil {
		return nil, errors.Join(err, j.file.Close())
	}
	return j, nil
}

// Rewind lets steps that were all taken back be taken back again, after that was itself undone.
func (j *Journal) Rewind() error {
	if j.Empty() || slices.ContainsFunc(j.records, func(record Record) bool { return !record.Reverted }) {
		return nil
	}
	for i := range j.records {
		j.records[i].Reverted = false
	}
	return errors.Join(j.cut(j.stepsEnd), j.Sync())
}
