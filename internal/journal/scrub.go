package journal

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"cikada/internal/durable"
	"cikada/internal/seal"
)

// Scrub rewrites the journal at path durably, with each saved regular file's content passed
// once through edit, which returns the new content and whether it changed. A change to nil drops
// the record. Scrub returns how many contents changed, rewrites nothing if none did, and with
// dryRun only counts. The journal of a running command gives ErrInUse.
func Scrub(path string, box *seal.Box, dryRun bool, edit func(path string, content []byte) ([]byte, bool)) (changed int, err error) {
	j, err := Open(path, box)
	if err != nil {
		return 0, err
	}
	defer j.file.Close()
	next := j.successor()
	defer next.abandon()
	copied := 0
	for i, record := range j.records {
		if !record.hasContent() {
			continue
		}
		content, err := io.ReadAll(j.framesAt(record.content))
		if err != nil {
			return 0, fmt.Errorf("cannot read %s: %w", path, err)
		}
		content, differs := edit(string(record.Path), content)
		if differs {
			changed++
		}
		if !differs || dryRun {
			continue
		}
		err = next.copyFrom(j, j.records[copied:i])
		if record.Size, copied = int64(len(content)), i+1; err == nil && content != nil {
			err = next.append(record, bytes.NewReader(content))
		}
		if err != nil {
			return 0, fmt.Errorf("cannot rewrite %s: %w", path, err)
		}
	}
	// No revert reads a torn record, but it holds text all the same. Any rewrite leaves it out.
	if torn, _ := j.framesAt(j.end).record(); torn.hasContent() {
		content, _ := io.ReadAll(j.framesAt(torn.content))
		if _, differs := edit(string(torn.Path), content); differs {
			changed++
		}
	}
	if changed == 0 || dryRun {
		return changed, nil
	}
	old, _ := os.OpenFile(path, os.O_WRONLY, 0) // nil if it cannot be overwritten
	defer old.Close()
	if err = next.copyFrom(j, j.records[copied:]); err == nil {
		err = next.moveTo(path)
	}
	if err != nil {
		return 0, fmt.Errorf("cannot rewrite %s: %w", path, err)
	}
	overwrite(old)
	return changed, nil
}

// successor is an empty journal that can take j's place. Only the holder of j's lock uses its name.
func (j *Journal) successor() *Journal {
	next := New(filepath.Join(filepath.Dir(j.path), "."+filepath.Base(j.path)+".tmp"), j.box)
	_ = os.Remove(next.path) // a crash may have left one
	return next
}

// abandon closes a successor, and removes it unless it was moved.
func (j *Journal) abandon() {
	if j.file != nil {
		os.Remove(j.path)
		j.file.Close()
	}
}

func (j *Journal) copyFrom(source *Journal, records []Record) error {
	for _, record := range records {
		var content io.Reader
		if record.hasContent() {
			content = source.framesAt(record.content)
		}
		if err := j.append(record, content); err != nil {
			return err
		}
	}
	return nil
}

func (j *Journal) moveTo(path string) error {
	if err := j.begin(); err != nil {
		return err
	}
	if err := j.file.Sync(); err != nil {
		return err
	}
	if err := os.Rename(j.path, path); err != nil {
		return err
	}
	return durable.SyncDir(filepath.Dir(path))
}

// overwrite is a best effort: a copy-on-write file system or a flash drive keeps old blocks anyway.
func overwrite(file *os.File) {
	info, err := file.Stat()
	if err != nil {
		return
	}
	zeros := make([]byte, min(info.Size(), pieceSize))
	for left := info.Size(); left > 0 && err == nil; left -= pieceSize {
		_, err = file.Write(zeros[:min(left, pieceSize)])
	}
	_ = file.Sync()
}
