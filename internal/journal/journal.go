// Package journal saves what a command is about to destroy, and puts it back.
//
// A journal is one file: a format line, then sealed frames, each after its length as four
// big-endian bytes. A frame is a record as JSON, or a piece of the content of the record
// before it, which an empty frame ends. Callers sync a saved file before they destroy it,
// so a tail that a crash tore off is ignored.
package journal

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"cikada/internal/durable"
	"cikada/internal/seal"
)

const (
	formatLine = "cikada journal 1\n"
	pieceSize  = 1 << 20
	// MaxFileSize is the largest file that is saved.
	MaxFileSize = 512 << 20
)

// ErrTooLarge means that a file is over MaxFileSize.
var ErrTooLarge = fmt.Errorf("it is larger than %d MiB", MaxFileSize>>20)

// ErrFull means that a file does not fit under the journal's cap.
var ErrFull = errors.New("the command's journal is full")

// Op is what a record says.
type Op string

// The kinds of record.
const (
	Saved   Op = "saved"   // what stood at Path, before it was removed or overwritten
	Created Op = "created" // Path was new
	Moved   Op = "moved"   // From became Path
	HadMode Op = "mode"    // the permissions that Path had

	tookBack Op = "reverted" // the record with the index Step was reverted
)

// Record is one step of a command. Paths are bytes, since a file's name need not be UTF-8.
type Record struct {
	Op       Op          `json:"op"`
	Path     []byte      `json:"path"`
	From     []byte      `json:"from,omitempty"`
	Link     []byte      `json:"link,omitempty"`
	Mode     fs.FileMode `json:"mode,omitempty"`
	Size     int64       `json:"size,omitempty"`
	Modified int64       `json:"modified,omitempty"` // nanoseconds since 1970
	// Counts marks a saved file whose loss counts towards the owner's limit.
	Counts bool `json:"counts,omitempty"`
	// Inode is that of a moved file, and shows whether a rename that was cut off took place.
	Inode    uint64 `json:"inode,omitempty"`
	Step     int    `json:"step,omitempty"`
	Reverted bool   `json:"reverted,omitempty"`

	content int64       // where the content's first frame starts
	file    fs.FileInfo // what was saved, known only to the process that saved it
}

func (r Record) hasContent() bool { return r.Op == Saved && r.Mode.IsRegular() }

// Journal is the record of one command. It is not safe for concurrent use.
type Journal struct {
	// Cap is the size in bytes that no saved file may take the journal past. Zero is no limit.
	Cap int64

	path    string
	box     *seal.Box
	file    *os.File
	end     int64
	records []Record
	named   bool
	// atRisk has the files that count under each of their names.
	atRisk map[string][]*stake
	// firstNames has the name that a renamed file began with, until it is saved.
	firstNames map[string]string
	// arrivals are the paths to which one of the owner's files was the last to be moved.
	arrivals map[string]bool
	// displaced has the first names of the files that are lost although a file stands in their place.
	displaced map[string]bool
	// stepsEnd is where the marks of a revert begin, in a journal that was read.
	stepsEnd int64
}

// New returns an empty journal. Its file is made with its first record.
func New(path string, box *seal.Box) *Journal {
	return &Journal{path: path, box: box, atRisk: map[string][]*stake{}, firstNames: map[string]string{},
		arrivals: map[string]bool{}, displaced: map[string]bool{}}
}

// Empty reports whether nothing was recorded.
func (j *Journal) Empty() bool { return len(j.records) == 0 }

// Size is the journal's length in bytes.
func (j *Journal) Size() int64 { return j.end }

// Save keeps a copy of a file, link or folder (without what the folder holds), which is
// durable after Sync. Open is called for a regular file.
func (j *Journal) Save(path string, info fs.FileInfo, link string, open func() (*os.File, error), counts bool) error {
	record := Record{Op: Saved, Path: []byte(path), Link: []byte(link), Mode: info.Mode(), Size: info.Size(),
		Modified: info.ModTime().UnixNano(), Counts: counts && !info.IsDir(), file: info}
	var content io.Reader
	if record.hasContent() {
		if info.Size() > MaxFileSize {
			return ErrTooLarge
		}
		if j.Cap > 0 && j.end+info.Size() > j.Cap {
			return ErrFull
		}
		file, err := open()
		if err != nil {
			return err
		}
		defer file.Close()
		content = io.LimitReader(file, info.Size())
	}
	return j.append(record, content)
}

// Created notes a new file or folder.
func (j *Journal) Created(path string) error {
	return j.append(Record{Op: Created, Path: []byte(path)}, nil)
}

// Moved notes a rename. Counts says that the new place is the owner's too, so nothing is lost.
func (j *Journal) Moved(from, to string, mode fs.FileMode, counts bool) error {
	return j.append(Record{Op: Moved, Path: []byte(to), From: []byte(from), Mode: mode, Counts: counts}, nil)
}

// HadMode notes the permissions that a file had.
func (j *Journal) HadMode(path string, mode fs.FileMode) error {
	return j.append(ModeChange(path, mode), nil)
}

func (j *Journal) append(record Record, content io.Reader) error {
	record, err := j.write(record, content)
	if err == nil {
		j.note(record)
	}
	return err
}

// cut drops all from an offset on.
func (j *Journal) cut(offset int64) error {
	j.end = offset
	return j.file.Truncate(offset)
}

// write writes a whole record or none.
func (j *Journal) write(record Record, content io.Reader) (_ Record, err error) {
	if err := j.begin(); err != nil {
		return record, err
	}
	defer func(start int64) {
		if err != nil {
			err = errors.Join(err, j.cut(start))
		}
	}(j.end)
	header, err := json.Marshal(record)
	if err != nil {
		return record, err
	}
	if err := j.writeFrame(header); err != nil {
		return record, err
	}
	record.content = j.end
	if content != nil {
		piece := make([]byte, min(record.Size+1, pieceSize))
		for n := -1; n != 0; {
			n, err = io.ReadFull(content, piece)
			if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
				return record, err
			}
			if err := j.writeFrame(piece[:n]); err != nil {
				return record, err
			}
		}
	}
	return record, nil
}

func (j *Journal) begin() error {
	if j.file != nil {
		return nil
	}
	_ = os.Mkdir(filepath.Dir(j.path), 0o700) // a backup may have left the empty folder out
	file, err := os.OpenFile(j.path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	// The lock tells other processes that the command still runs.
	if err = unix.Flock(int(file.Fd()), unix.LOCK_EX); err == nil {
		_, err = file.WriteString(formatLine)
	}
	if err != nil {
		return errors.Join(err, file.Close(), os.Remove(j.path))
	}
	j.file, j.end = file, int64(len(formatLine))
	return nil
}

func (j *Journal) writeFrame(data []byte) error {
	sealed := j.box.Seal(data)
	n, err := j.file.WriteAt(append(binary.BigEndian.AppendUint32(nil, uint32(len(sealed))), sealed...), j.end)
	j.end += int64(n)
	return err
}

// Sync makes all records durable.
func (j *Journal) Sync() error {
	if j.file == nil {
		return nil
	}
	err := j.file.Sync()
	if err == nil && !j.named {
		err = durable.SyncDir(filepath.Dir(j.path))
		j.named = err == nil
	}
	return err
}

// Close ends the use of the journal.
func (j *Journal) Close() error {
	if j.file == nil {
		return nil
	}
	return errors.Join(j.Sync(), j.file.Close())
}
