package guard

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"cikada/internal/ledger"
	"cikada/internal/state"
	"cikada/internal/text"
)

// Point is a moment in the history: a time, or just after the change with an id.
type Point struct {
	Time time.Time
	ID   string
}

// rollback is a file with its content now and at an earlier point. Nil is no file.
type rollback struct {
	file
	now, then []byte
}

// rollbacks finds the files, of all or of those named, that have changed since a point.
func (s scene) rollbacks(tx *ledger.Tx, point Point, typed []string) (found []rollback, err error) {
	isLater := func(change ledger.Change) bool { return change.Time.After(point.Time) }
	if point.ID != "" {
		change, exists := tx.Change(strings.ToLower(point.ID))
		if !exists {
			return nil, fmt.Errorf("%s is neither a time nor the id of a change; give one like 2h, 3d, \"2026-05-03 14:00\", or an id from `cikada log`", text.Quote(point.ID))
		}
		for _, part := range tx.StateChangesOf(change) {
			change.Seq = max(change.Seq, part.Seq)
		}
		isLater = func(other ledger.Change) bool { return other.Seq > change.Seq }
	} else if oldest := tx.CompleteSince(); point.Time.Before(oldest) {
		return nil, fmt.Errorf("retention has removed the history before %s; give a later time", oldest.Add(time.Second).Local().Format(time.DateTime))
	}
	files, err := s.filesNamed(tx, typed)
	for _, f := range files {
		now := tx.Content(f.Path, f.name)
		then := now
		for version, err := range tx.Versions(f.Path, f.name) {
			if err != nil {
				return nil, brokenHistory(f.name, err)
			}
			if !isLater(version.Change) {
				break
			}
			then = version.Before
		}
		if !bytes.Equal(now, then) || (now == nil) != (then == nil) {
			found = append(found, rollback{f, now, then})
		}
	}
	return found, err
}

func (s scene) filesNamed(tx *ledger.Tx, typed []string) (files []file, err error) {
	for _, one := range typed {
		f, err := s.findKnownFile(tx, one)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(files, func(other file) bool { return other.Path == f.Path && other.name == f.name }) {
			files = append(files, f)
		}
	}
	for _, workspace := range s.adopted {
		for _, name := range tx.Versioned(workspace) {
			if w := s.workspace(workspace); len(typed) == 0 && w.Tracks(name) {
				files = append(files, file{w, name})
			}
		}
	}
	return files, nil
}

// DiffSince shows how the state files have changed since a point.
func (g *Guard) DiffSince(point Point, typed []string) (diffs []Diff, err error) {
	diffs = []Diff{}
	err = g.synced(func(tx *ledger.Tx, s scene) error {
		found, err := s.rollbacks(tx, point, typed)
		for _, r := range found {
			diffs = append(diffs, Diff{Workspace: r.Path, File: r.name, Diff: s.secrets().WithoutKnown(state.Diff(r.name, r.then, r.now))})
		}
		return err
	})
	return diffs, err
}

// Restoration is what Restore did. ID undoes it, and is empty if nothing had changed.
type Restoration struct {
	ID    string   `json:"id,omitempty"`
	Files []string `json:"files"`
}

// Restore puts state files back as they were at a point, in one change.
func (g *Guard) Restore(point Point, typed []string) (done Restoration, err error) {
	done.Files = []string{}
	if point.Time.After(time.Now()) {
		return done, fmt.Errorf("%s lies in the future; a time without a zone is this machine's local time", point.Time.Local().Format(time.DateTime))
	}
	err = g.synced(func(tx *ledger.Tx, s scene) error {
		found, err := s.rollbacks(tx, point, typed)
		if err != nil || len(found) == 0 {
			return err
		}
		done.ID = tx.NewID()
		tx.AddChange(ledger.Change{ID: done.ID, Type: ledger.GroupChange, By: theOwner, Summary: "restored " + text.Count(len(found), "file")})
		for _, r := range found {
			if _, err := r.Restore(tx, r.name, r.then, done.ID); err != nil {
				return err
			}
			done.Files = append(done.Files, r.Location(r.name))
		}
		return nil
	})
	return done, err
}
