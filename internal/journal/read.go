package journal

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"cikada/internal/seal"
)

// ErrInUse means that the journal's command is still running.
var ErrInUse = errors.New("the command is still running")

// Open reads the journal of a command that has ended, up to its last whole record.
func Open(path string, box *seal.Box) (*Journal, error) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		file, err = os.Open(path) // a backup may be read-only
	}
	if err != nil {
		return nil, err
	}
	j := New(path, box)
	j.file, j.named = file, true
	if err := j.load(); err != nil {
		file.Close()
		return nil, err
	}
	return j, nil
}

func (j *Journal) load() error {
	if err := unix.Flock(int(j.file.Fd()), unix.LOCK_EX|unix.LOCK_NB); err != nil {
		return ErrInUse
	}
	// Whoever held the lock until now may have put a rewritten journal in this one's place.
	opened, _ := j.file.Stat()
	if current, _ := os.Stat(j.path); !os.SameFile(opened, current) {
		return ErrInUse
	}
	line := make([]byte, len(formatLine))
	n, _ := j.file.ReadAt(line, 0)
	if !strings.HasPrefix(formatLine, strings.TrimRight(string(line[:n]), "\x00")) {
		return fmt.Errorf("%s is not a journal that this version can read", j.path)
	}
	for frames := j.framesAt(int64(n)); ; {
		j.end = frames.offset
		record, err := frames.record()
		if errors.Is(err, errTorn) {
			j.voidUnmadeMove()
			return nil
		}
		if err != nil {
			return fmt.Errorf("%s is damaged: %w", j.path, err)
		}
		if j.note(record); record.Op != tookBack {
			j.stepsEnd = frames.offset
		}
	}
}

var errTorn = errors.New("the journal ends here")

// frames reads a journal from an offset. As an io.Reader it gives one file's content.
type frames struct {
	*Journal
	offset  int64
	pending []byte
	ended   bool
}

func (j *Journal) framesAt(offset int64) *frames { return &frames{Journal: j, offset: offset} }

func (f *frames) next() ([]byte, error) {
	var length [4]byte
	if _, err := f.file.ReadAt(length[:], f.offset); err != nil {
		return nil, tornOr(err)
	}
	size := binary.BigEndian.Uint32(length[:])
	if size == 0 {
		return nil, errTorn // a crash can leave zeros
	}
	if size > 2*pieceSize {
		return nil, errors.New("a frame is too long")
	}
	sealed := make([]byte, size)
	if _, err := f.file.ReadAt(sealed, f.offset+4); err != nil {
		return nil, tornOr(err)
	}
	f.offset += 4 + int64(size)
	data, err := f.box.Open(sealed)
	if err != nil && sealed[size-1] == 0 {
		// The zeros that a crash left may begin within a frame.
		var following [4]byte
		if _, _ = f.file.ReadAt(following[:], f.offset); following == [4]byte{} {
			return nil, errTorn
		}
	}
	return data, err
}

func tornOr(err error) error {
	if errors.Is(err, io.EOF) {
		return errTorn
	}
	return err
}

func (f *frames) record() (record Record, err error) {
	header, err := f.next()
	if err != nil {
		return record, err
	}
	if err := json.Unmarshal(header, &record); err != nil {
		return record, err
	}
	if record.content = f.offset; record.hasContent() {
		f.ended = false
		_, err = io.Copy(io.Discard, f)
	}
	return record, err
}

func (f *frames) Read(into []byte) (int, error) {
	if len(f.pending) == 0 && !f.ended {
		piece, err := f.next()
		if err != nil {
			return 0, err
		}
		f.pending, f.ended = piece, len(piece) == 0
	}
	if f.ended {
		return 0, io.EOF // also when asked again: the next frame is another record's
	}
	n := copy(into, f.pending)
	f.pending = f.pending[n:]
	return n, nil
}
