package guard

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/state"
	"cikada/internal/text"
)

// file is a state file or store of one workspace.
type file struct {
	state.Workspace
	name string
}

// findFile takes a path from the working folder, or a name that one workspace has.
func (s scene) findFile(tx *ledger.Tx, typed string) (file, error) {
	path, _ := filepath.Abs(typed)
	var named, possible []file
	for _, workspace := range s.adopted {
		w := s.workspace(workspace)
		if name, isState := w.NameOf(realpath.Resolve(path)); isState {
			return file{w, name}, nil
		}
		if slices.Contains(w.Known(tx), typed) {
			named = append(named, file{w, typed})
		} else if name, isState := w.NameOf(realpath.Resolve(w.Location(typed))); isState {
			possible = append(possible, file{w, name})
		}
	}
	if len(named) == 0 {
		named = possible
	}
	switch len(named) {
	case 0:
		return file{}, fmt.Errorf("%s is not a guarded file; `cikada status --all` lists them, and `cikada track` adds one", text.Quote(typed))
	case 1:
		return named[0], nil
	}
	return file{}, fmt.Errorf("%d workspaces have %s; give its whole path, such as %q", len(named), text.Quote(typed), named[0].Location(typed))
}

// findKnownFile is findFile for one that has or had content.
func (s scene) findKnownFile(tx *ledger.Tx, typed string) (file, error) {
	f, err := s.findFile(tx, typed)
	if err == nil && !slices.Contains(f.Known(tx), f.name) {
		err = neverThere(typed)
	}
	return f, err
}

func neverThere(typed string) error {
	return fmt.Errorf("there is no %s, nor was there; `cikada status --all` lists the guarded files", text.Quote(typed))
}

// Log lists up to a number of the records since a time, newest first; those of one file if it is named.
func (g *Guard) Log(typed string, since time.Time, limit int) (records []ledger.Record, err error) {
	records = []ledger.Record{}
	err = g.synced(func(tx *ledger.Tx, s scene) (err error) {
		var only file
		if typed != "" {
			if only, err = s.findFile(tx, typed); err != nil {
				return err
			}
		}
		const pageSize = 200
		for page := tx.Records(0, pageSize); len(page) > 0; page = tx.Records(page[len(page)-1].Seq, pageSize) {
			for _, record := range page {
				if len(records) == limit || record.Time.Before(since) {
					return nil
				}
				if record.Type == "item" { // the steps within an approval, which only export shows
					continue
				}
				if typed == "" || record.Workspace == only.Path && record.File == only.name {
					records = append(records, worded(record))
				}
			}
		}
		if typed != "" && len(records) == 0 && !slices.Contains(only.Known(tx), only.name) {
			return neverThere(typed)
		}
		return nil
	})
	return records, err
}

// worded gives each record a summary.
func worded(record ledger.Record) ledger.Record {
	switch {
	case record.Forgotten:
		record.Summary = "(forgotten)"
	case record.Damaged:
		record.Summary = "(damaged; `cikada verify` says more)"
	case len(record.Effects) > 0:
		record.Summary = card.Summarise(card.ActionOf(record.Effects))
	case record.Type == "adopt":
		record.Summary = record.Workspace
	}
	return record
}

// Blame lists a file's entries with their provenance.
func (g *Guard) Blame(typed string) (entries []state.Entry, err error) {
	err = g.synced(func(tx *ledger.Tx, s scene) error {
		f, err := s.findKnownFile(tx, typed)
		if err == nil {
			entries = f.Blame(tx, f.name)
		}
		return err
	})
	return entries, err
}

// Diff is a change to one state file.
type Diff struct {
	Workspace string `json:"workspace"`
	File      string `json:"file"`
	Diff      string `json:"diff"`
	// These are empty for the sum of several changes.
	ID     string     `json:"id,omitempty"`
	Time   time.Time  `json:"time,omitzero"`
	Origin cik.Origin `json:"origin,omitempty"`
}

func (s scene) diffOf(v ledger.Version) Diff {
	return Diff{Workspace: v.Workspace, File: v.Name, Diff: s.secrets().WithoutKnown(state.Diff(v.Name, v.Before, v.After)), ID: v.ID, Time: v.Time, Origin: v.By.Origin}
}

// Diff shows what a change did to the state files: that with an id, the newest of a file, or the newest of all.
func (g *Guard) Diff(what string) (diffs []Diff, err error) {
	diffs = []Diff{}
	err = g.synced(func(tx *ledger.Tx, s scene) error {
		change, isID := tx.Change(strings.ToLower(what))
		switch {
		case what == "":
			change, isID = tx.NewestStateChange()
		case !isID:
			f, err := s.findKnownFile(tx, what)
			if err != nil {
				return fmt.Errorf("there is no change with that id, and %w", err)
			}
			for version, err := range tx.Versions(f.Path, f.name) {
				if err != nil {
					return brokenHistory(f.name, err)
				}
				change, isID = version.Change, true
				break
			}
		}
		if !isID {
			return nil
		}
		for _, part := range tx.StateChangesOf(change) {
			version, err := tx.Version(part)
			if err != nil {
				return brokenHistory(part.Name, err)
			}
			diffs = append(diffs, s.diffOf(version))
		}
		return nil
	})
	return diffs, err
}

func brokenHistory(name string, err error) error {
	if errors.Is(err, ledger.ErrBrokenHistory) {
		return fmt.Errorf("%s: %w; `cikada verify` says more", text.Quote(name), err)
	}
	return err
}
