package state

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/ledger"
	"cikada/internal/task"
	"cikada/internal/text"
)

// problems names the fields of a task file that a change makes wrong, or returns "".
// Faults that the file had before are the owner's to mend, and block no write that leaves them as they are.
func (r *review) problems(proposed []byte) string {
	if !r.HasTasks(r.name) || proposed == nil || !r.mayHold() {
		return ""
	}
	base := filepath.Base(r.name)
	found := task.Check(base, proposed)
	if len(found) == 0 {
		return ""
	}
	// A todo's number changes when one above it is removed.
	placeless := func(p task.Problem) string {
		return strings.Map(func(r rune) rune {
			if r >= '0' && r <= '9' {
				return -1
			}
			return r
		}, p.Field) + p.Reason + p.Value
	}
	had := map[string]int{}
	if r.old.bytes != nil && len(found) < task.MaxProblems {
		for _, p := range task.Check(base, r.old.bytes) {
			had[placeless(p)]++
		}
	}
	var named []string
	for _, p := range found {
		if had[placeless(p)]--; had[placeless(p)] < 0 {
			named = append(named, text.Quote(p.Field)+": "+p.Reason)
		}
	}
	return strings.Join(named, "; ")
}

// redactStrings is redact for JSON.
func (r *review) redactStrings() []byte {
	changed := false
	revised, err := task.MapStrings(r.accepted.bytes, func(said string) string {
		redacted := r.withoutSecrets(said)
		changed = changed || redacted != said
		return redacted
	})
	if err != nil || !changed {
		return nil
	}
	return revised
}

// holdRecords holds a whole version of JSON whose shape is unknown, since no part of it can be taken out safely.
func (r *review) holdRecords(waiting map[int]Held) {
	first := slices.Min(slices.Collect(maps.Keys(waiting)))
	r.holdWhole(r.accepted.bytes, false, fmt.Sprintf("of its text in line %d, %s", r.accepted.Entries[first].Line, waiting[first].Reason))
}

func (r *review) isPinned(said string) bool {
	if from, isNew := r.kept[said]; isNew {
		return from.Standing == ledger.Confirmed
	}
	known, _ := r.entryOf(r.tx, r.name, said)
	return known.Standing == ledger.Confirmed
}

// takeOutTasks holds the waiting tasks and, in strict mode, every open one that the owner has not
// pinned. It returns the file without them, or nil if there are none.
func (r *review) takeOutTasks(waiting map[int]Held) (revised []byte) {
	base := filepath.Base(r.name)
	for i, t := range r.accepted.tasks {
		said := r.accepted.Entries[i].Text
		wasOpen := slices.ContainsFunc(r.old.tasks, func(old task.Task) bool { return old.Open && old.Text == t.Text })
		held, waits := waiting[i]
		if !waits && r.Mode == cik.Strict && r.mayHold() && t.Open && (r.Recovering || !wasOpen) && !r.isPinned(said) {
			from, isNew := r.kept[said]
			if known, found := r.entryOf(r.tx, r.name, said); found && !isNew {
				from = known.Provenance
			}
			held, waits = Held{Name: r.name, Kind: from.Kind, From: from, Reason: "a later run would take it up as a task"}, true
		}
		if !waits {
			continue
		}
		if revised == nil {
			revised = r.accepted.bytes
		}
		held.Entry, held.Task, held.Field, held.Value = &Placed{Text: said, After: t.ID}, true, t.Field, t.Value
		without, err := task.Without(base, revised, t)
		if old, replaces := r.replacedTask(t); replaces && err == nil {
			held.Replaces = strings.TrimSpace(old.Text)
			without, err = task.With(base, without, old)
		}
		if err != nil {
			r.holdWhole(r.accepted.bytes, false, held.Reason)
			return nil
		}
		revised, r.held = without, append(r.held, held)
	}
	return revised
}

// expectRemains notes what a new task file is left with, since without its tasks it looks like any project's own.
func (r *review) expectRemains() {
	if r.old.bytes == nil && len(r.held) > 0 && r.HasTasks(r.name) {
		r.tx.SetMark("remains of "+r.Location(r.name), r.tx.ContentFingerprint(r.accepted.bytes))
	}
}

func (w Workspace) isRemains(tx *ledger.Tx, name string) bool {
	var expected string
	if !tx.Mark("remains of "+w.Location(name), &expected) {
		return false
	}
	content, _ := w.read(name) // what cannot be read is not recognised
	return tx.ContentFingerprint(content) == expected
}

// replacedTask finds the removed task that had a new one's id, or its field to itself.
func (r *review) replacedTask(t task.Task) (task.Task, bool) {
	inField := slices.DeleteFunc(slices.Clone(r.old.tasks), func(old task.Task) bool { return old.Field != t.Field || old.ID != t.ID })
	if len(inField) != 1 || inField[0].Text == t.Text && inField[0].Open {
		return task.Task{}, false
	}
	old := inField[0]
	return old, old.Text == t.Text || !slices.ContainsFunc(r.accepted.tasks, func(other task.Task) bool { return other.Text == old.Text })
}

// unpinDone ends the pin of a task that is done, so that opening it again gives it no authority.
func (r *review) unpinDone() {
	for i, t := range r.accepted.tasks {
		if t.Open || slices.ContainsFunc(r.old.tasks, func(old task.Task) bool { return !old.Open && old.Text == t.Text }) {
			continue
		}
		if known, _ := r.entryOf(r.tx, r.name, r.accepted.Entries[i].Text); known.Standing == ledger.Confirmed {
			known.Standing = ""
			r.tx.PutEntry(known)
		}
	}
}

// withTask puts an approved task into its file.
func withTask(current content, held Held) ([]byte, error) {
	base, data := filepath.Base(held.Name), current.bytes
	for i, old := range current.tasks {
		if current.Entries[i].Text == held.Replaces && old.ID == "" && old.Field == held.Field {
			data, _ = task.Without(base, data, old) // it is there
			break
		}
	}
	return task.With(base, data, task.Task{Field: held.Field, ID: held.Entry.After, Text: held.Entry.Text, Open: true, Value: held.Value})
}
