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
	"cikada/internal/zone"
)

func (w Workspace) exists(name string) bool {
	_, err := os.Stat(w.Location(name))
	return err == nil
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

// writeAfterCommit changes the file only once its holds are on disk, so that a crash loses no text.
func (w Workspace) writeAfterCommit(tx *ledger.Tx, name string, expected, content []byte) {
	tx.AfterCommit(func(tx *ledger.Tx) error {
		// If another program wrote meanwhile, the next reconcile judges that.
		if now, err := w.read(name); err != nil || !same(now, expected) {
			return err
		}
		if err := w.write(name, content); err != nil {
			return fmt.Errorf("cannot write %q: %w; mend that and run `cikada sync`", w.Location(name), err)
		}
		tx.PutFile(w.Path, ledger.File{Name: name})
		return nil
	})
}

// write goes through a link only to an ordinary file in an open place, and else replaces the link.
func (w Workspace) write(name string, content []byte) error {
	if repo, note, isNote := w.noteOf(name); isNote {
		return gitnotes.Replace(repo, note, content)
	}
	path := w.real(name)
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || w.Zones.At(path).Access != zone.Open {
		path, info = realpath.ResolveParent(w.Location(name)), nil
	}
	if rule := w.Zones.At(path); rule.Access != zone.Open {
		return fmt.Errorf("its folder leads to %s", rule.What)
	}
	if content == nil {
		if err := realpath.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	mode := fs.FileMode(0o600)
	if info != nil {
		mode = info.Mode()
	}
	return realpath.Write(path, bytes.NewReader(content), mode, time.Time{})
}
