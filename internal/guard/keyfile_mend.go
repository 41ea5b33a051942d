package guard

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"cikada/internal/realpath"
)

// A program that read a file with placeholders writes them back with its other settings, so the keys are put in again.

// mending is what came of that.
type mending int

const (
	untouched mending = iota
	replaced
	// unmendable means that a key would be uncovered or lost, so that the change must be put back.
	unmendable
)

const (
	largestMended = 64 << 20
	// mostAttempts is for a file that other commands keep changing.
	mostAttempts = 5
	// mendingPause is how long a file is left alone after a program was allowed to open it.
	mendingPause = 100 * time.Millisecond
)

// draft stands for a file that a program has open for both reading and writing.
type draft struct {
	*os.File
	// stored is its content when the file last agreed with it.
	stored string
}

func (s *session) takeDraft(path string, taken *draft) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	changed := s.keyFiles.changed[path]
	changed.drafts, changed.opened = append(changed.drafts, taken), time.Now()
	s.mendSoon()
}

func (c *changedKeys) dropDrafts(isDone func(*draft) bool) {
	c.drafts = slices.DeleteFunc(c.drafts, func(d *draft) bool {
		done := isDone(d)
		if done {
			d.Close()
		}
		return done
	})
}

// mendSoon does not wait for the command, which may run on for days while the owner's own programs need their keys.
func (s *session) mendSoon() {
	if s.keyFiles.isMendingSoon || len(s.keyFiles.known) == 0 {
		return
	}
	s.keyFiles.isMendingSoon = true
	time.AfterFunc(mendingPause, func() {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.keyFiles.isMendingSoon = false
		for path, changed := range s.keyFiles.changed {
			if changed.opened.IsZero() || s.stop != nil {
				continue
			}
			if time.Since(changed.opened) >= mendingPause {
				s.mendKeys(path, false)
			}
			if !changed.opened.IsZero() {
				s.mendSoon()
			}
		}
	})
}

// mendBeforeRead also mends what has just been written, or the next program would see a folder change while it reads that.
func (s *session) mendBeforeRead(path string) mending {
	if s.keyFiles.isMendingSoon {
		lately := time.Now().Add(-mendingPause)
		for other, changed := range s.keyFiles.changed {
			if other != path && changed.opened.After(lately) {
				s.mendKeys(other, false)
			}
		}
	}
	return s.mendKeys(path, false)
}

// mendKeys puts the keys back into a changed file. Until the command is over, it leaves one that is still being written.
func (s *session) mendKeys(path string, isOver bool) mending {
	changed := s.keyFiles.changed[path]
	if changed == nil || len(s.keyFiles.known) == 0 || changed.store != nil {
		return untouched
	}
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		changed.opened = time.Time{}
		return untouched
	}
	isOpen := !isOver && hasWriters(path)
	closed := slices.DeleteFunc(slices.Clone(changed.drafts), func(d *draft) bool { return !isOver && realpath.HasWriters(d.File) })
	if !isOpen && len(closed) == len(changed.drafts) {
		changed.opened = time.Time{}
	}
	if len(changed.files) == 0 && len(changed.drafts) == 0 && len(s.keysThatFit(path)) == 0 {
		return untouched
	}
	onDisk, size := readUpTo(path, largestMended)
	content, drafted := string(onDisk), map[*draft]string{}
	for _, d := range changed.drafts {
		if now, _ := io.ReadAll(io.NewSectionReader(d, 0, largestMended)); string(now) != d.stored { // memory can always be read
			content, drafted[d] = string(now), string(now)
		}
	}
	filled, sources := s.withKeys(path, content)
	isExposed := slices.ContainsFunc(changed.files, func(file *keyFile) bool { return s.exposes(file, path, filled) }) && !s.mayUncover(path)
	if isExposed || len(changed.files) > 0 && (size > largestMended || len(content) == largestMended) {
		return unmendable
	}
	if isOpen {
		return untouched
	}
	state := untouched
	if filled != string(onDisk) {
		if s.store(path, onDisk, filled, info.Mode().Perm()) != nil {
			return unmendable
		}
		id, _ := inodeOf(info)
		delete(s.files.fresh, id)
		delete(s.files.saved, path)
		state = replaced
		for _, file := range sources {
			changed.files = withKeysOf(changed.files, file)
		}
	}
	for d, now := range drafted {
		d.stored = now
	}
	changed.dropDrafts(func(d *draft) bool { return slices.Contains(closed, d) })
	return state
}

// store makes a new file, since the command may still read the old one. What another writes meanwhile comes later, and stands.
func (s *session) store(path string, expected []byte, content string, mode fs.FileMode) error {
	for range mostAttempts {
		late, err := realpath.Replace(path, expected, []byte(content), mode)
		switch {
		case errors.Is(err, realpath.ErrChanged):
			expected, _ = readUpTo(path, largestMended)
			late = expected
		case err != nil || late == nil:
			return err
		default:
			expected = []byte(content)
		}
		if content, _ = s.withKeys(path, string(late)); content == string(expected) {
			return nil
		}
		if changed := s.keyFiles.changed[path]; slices.ContainsFunc(changed.files, func(file *keyFile) bool { return s.exposes(file, path, content) }) {
			break
		}
	}
	return realpath.ErrChanged
}

func hasWriters(path string) bool {
	file, err := realpath.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return realpath.HasWriters(file)
}

// withKeys fills what a command wrote to a path: with the keys that were there,
// and with those of the same tool's other files that stay masked there, as in a backup or in settings that were made from one.
func (s *session) withKeys(path, content string) (filled string, sources []*keyFile) {
	if changed := s.keyFiles.changed[path]; changed != nil {
		for _, file := range changed.files {
			content = file.fill(content)
		}
	}
	for _, file := range s.keysThatFit(path) {
		if more := file.fill(content); more != content && !s.exposes(file, path, more) {
			content, sources = more, append(sources, file)
		}
	}
	return content, sources
}

func (s *session) keysThatFit(path string) []*keyFile {
	if len(s.keyFiles.known) == 0 {
		return nil
	}
	place, ok := s.zones.KeyPlaceOf(path)
	return slices.DeleteFunc(slices.Clone(s.keyFiles.known), func(file *keyFile) bool { return !ok || file.KeyPlace != place })
}
