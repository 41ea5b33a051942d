package state

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"cikada/internal/entry"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/zone"
)

func fingerprint(tx *ledger.Tx, content []byte) string {
	if content == nil {
		return "none"
	}
	return tx.Fingerprint(string(content))
}

// accept makes a review's content the file's accepted one, and returns the id of the change, if it is one.
func (w Workspace) accept(tx *ledger.Tx, d difference, r *review, verb string) (id string) {
	if !same(d.accepted, r.accepted) {
		id = tx.NewID()
		tx.AddChange(ledger.Change{ID: id, Type: ledger.StateChange, Parent: r.author.Command, By: r.author.Actor,
			Summary: verb + " " + d.name, Workspace: w.Path, Name: d.name, Before: d.accepted, After: r.accepted})
		present := map[string]bool{}
		for _, e := range entry.Parse(r.accepted).Entries {
			present[e.Text] = true
		}
		for said := range r.oldByText {
			if !present[said] {
				tx.DropEntry(w.Path, d.name, said)
			}
		}
		for said, from := range r.kept {
			tx.PutEntry(w.Path, d.name, said, from)
		}
		r.tellOfRules()
	}
	if same(d.onDisk, r.accepted) {
		tx.PutFile(w.Path, ledger.File{Name: d.name}, r.accepted)
		tx.MarkInStep(w.Path, d.name, "")
		return id
	}
	tx.PutFile(w.Path, ledger.File{Name: d.name, Replaces: fingerprint(tx, d.onDisk)}, r.accepted)
	w.writeAfterCommit(tx, d.name, d.onDisk, r.accepted)
	return id
}

// writeAfterCommit changes the file only once its holds are on disk, so that a crash loses no text.
func (w Workspace) writeAfterCommit(tx *ledger.Tx, name string, expected, content []byte) {
	tx.AfterCommit(func(tx *ledger.Tx) error {
		// If another program wrote meanwhile, the next reconcile judges that.
		if now, err := w.read(name); err != nil || !same(now, expected) {
			return err
		}
		if err := w.write(name, content); err != nil {
			return fmt.Errorf("cannot write %s: %w; mend that and run `cikada sync`", filepath.Join(w.Path, name), err)
		}
		tx.MarkInStep(w.Path, name, "")
		return nil
	})
}

// write goes through a link only to an ordinary file in an open place, and else replaces the link.
func (w Workspace) write(name string, content []byte) error {
	path := w.real(name)
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || w.Zones.At(path).Access != zone.Open {
		path, info = realpath.ResolveParent(filepath.Join(w.Path, name)), nil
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
