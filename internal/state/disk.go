package state

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
	"time"

	"cikada/internal/entry"
	"cikada/internal/gitnotes"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/text"
	"cikada/internal/zone"
)

func (w Workspace) exists(name string) bool {
	_, err := os.Stat(w.Location(name))
	return err == nil
}

// HasHardLinks reports whether a state file has other names. Cikada replaces a file whole, which parts it from them.
func (w Workspace) HasHardLinks(name string) bool {
	info, err := os.Stat(w.Location(name))
	return err == nil && info.Mode().IsRegular() && info.Sys().(*syscall.Stat_t).Nlink > 1
}

// read returns a state file as it is on disk, or nil. A link into a guarded place reads as no file.
func (w Workspace) read(name string) ([]byte, error) {
	if repo, note, isNote := w.noteOf(name); isNote {
		notes, err := gitnotes.Read(repo)
		return notes[note], err
	}
	path := w.real(name)
	if w.Zones.At(path).Access != zone.Open {
		return nil, nil
	}
	file, err := realpath.Open(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ELOOP) || errors.Is(err, syscall.ENXIO) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil, err
	}
	content := bytes.NewBuffer(make([]byte, 0, min(info.Size(), MaxFileSize)+bytes.MinRead))
	if _, err = content.ReadFrom(io.LimitReader(file, MaxFileSize+1)); content.Len() > MaxFileSize {
		return nil, entry.ErrTooLarge
	}
	return content.Bytes(), err
}

// UnwrittenError means that a state file could not be given its accepted content, so it may hold what is held.
type UnwrittenError struct {
	Workspace, Name string
	error
}

func (e UnwrittenError) Unwrap() error { return e.error }

// Unwritten names the files of a workspace that an error says could not be written.
func Unwritten(err error, workspace string) (names []string) {
	if joined, isJoined := err.(interface{ Unwrap() []error }); isJoined {
		for _, inner := range joined.Unwrap() {
			names = append(names, Unwritten(inner, workspace)...)
		}
	} else if failed, found := errors.AsType[UnwrittenError](err); found && failed.Workspace == workspace {
		names = []string{failed.Name}
	}
	return names
}

// writeAfterCommit changes the file only once its holds are on disk, so that a crash loses no text.
func (w Workspace) writeAfterCommit(tx *ledger.Tx, name string, expected, content []byte) {
	tx.AfterCommit(func(tx *ledger.Tx) error {
		wasLinked := w.HasHardLinks(name)
		if err := w.change(name, expected, content); err != nil {
			return UnwrittenError{w.Path, name, fmt.Errorf("cannot write %q: %w; mend that and run `cikada sync`", w.Location(name), err)}
		}
		if wasLinked && !w.HasHardLinks(name) {
			tx.Tell(theOwner.Actor, fmt.Sprintf("%s had a hard link, which is a separate file now and keeps the old text. A symbolic link would stay in step.", text.Quote(name)))
		}
		tx.PutFile(w.Path, ledger.File{Name: name})
		return nil
	})
}

// change makes a change in a file on disk, and keeps what other programs write to it meanwhile.
// The next reconcile judges that.
func (w Workspace) change(name string, from, to []byte) error {
	const mostTries = 100
	for range mostTries {
		now, err := w.read(name)
		if err != nil {
			return err
		}
		wanted := w.merged(name, from, to, now)
		if same(wanted, now) {
			return nil
		}
		switch late, err := w.write(name, now, wanted); {
		case errors.Is(err, realpath.ErrChanged):
		case late == nil:
			return err
		default:
			from, to = now, late
		}
	}
	return realpath.ErrChanged
}

// merged is carryOver, but what stands now wins where the two cannot be joined.
func (w Workspace) merged(name string, from, to, now []byte) []byte {
	if !same(from, now) && (to == nil || now == nil) {
		return now
	}
	if joined, err := w.carryOver(name, from, to, now); err == nil {
		return joined
	}
	return now
}

// write goes through a link only to an ordinary file in an open place, and else replaces the link.
// It returns what realpath.Replace does.
func (w Workspace) write(name string, old, content []byte) (late []byte, err error) {
	if repo, note, isNote := w.noteOf(name); isNote {
		return nil, gitnotes.Replace(repo, note, content)
	}
	path := w.real(name)
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || w.Zones.At(path).Access != zone.Open {
		path, info = realpath.ResolveParent(w.Location(name)), nil
	}
	if rule := w.Zones.At(path); rule.Access != zone.Open {
		return nil, fmt.Errorf("its folder leads to %s", rule.What)
	}
	if content == nil {
		if err := realpath.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		return nil, nil
	}
	if info != nil {
		return realpath.Replace(path, old, content, info.Mode())
	}
	if _, err := os.Lstat(path); err != nil {
		return realpath.Replace(path, nil, content, 0o600)
	}
	return nil, realpath.Write(path, bytes.NewReader(content), 0o600, time.Time{})
}
