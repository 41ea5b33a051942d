package state

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"cikada/internal/cik"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
)

// Years of notes are too many to stamp at each event. So a full survey lets the old ones rest, and
// a glance stamps their folders instead, which shows each note that is added, removed or replaced.
// It misses only a change in place that nobody claims, to a note that no prompt loads and no call names.

const (
	// restFrom is the number of notes up to which a glance saves nothing worth its limit.
	restFrom = 256
	// newestAwake is how many of the notes that changed last never rest.
	newestAwake = 32
	// daysAwake covers the daily notes that a host loads when a conversation begins.
	daysAwake = 16
)

// rest is what a full survey leaves for the glances after it. Its JSON names are part of the ledger's format.
type rest struct {
	// Places identifies the list of state files that it was made for.
	Places string `json:"places"`
	// Roots are the folders whose notes rest, and Folders has the stamps of those and all below them.
	Roots   []string         `json:"roots"`
	Folders map[string]stamp `json:"folders"`
	// Awake are the notes there that a glance still stamps.
	Awake []string `json:"awake"`
}

func (w Workspace) restMark() string { return "resting notes of " + w.Path }

func (w Workspace) places(tx *ledger.Tx) string { return tx.Fingerprint(fmt.Sprint(w.Files)) }

func isUnder(name string, roots []string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(name, root) })
}

// RestingRoots returns the real paths of the folders in which a glance may miss a change.
func (w Workspace) RestingRoots(tx *ledger.Tx) (paths []string) {
	var resting rest
	tx.Mark(w.restMark(), &resting)
	for _, root := range resting.Roots {
		paths = append(paths, w.real(root))
	}
	return paths
}

// letRest follows a full survey. Files that could not be checked stay awake.
func (w Workspace) letRest(tx *ledger.Tx, s survey, found []difference) {
	if !s.isFull || len(s.seen) <= restFrom {
		return
	}
	now := rest{Places: w.places(tx), Folders: map[string]stamp{}}
	for _, file := range w.Files {
		if s.folders[file.Name] != "" && !isLoadedUnasked(file) && !file.Background && !w.inAnother(file) {
			now.Roots = append(now.Roots, file.Name)
		}
	}
	for name, made := range s.folders {
		if !isUnder(name, now.Roots) {
			continue
		}
		if now.Folders[name] = made; settled(made) == "" {
			return
		}
	}
	now.Awake = w.awake(s.seen, now.Roots, tx.Now)
	for _, d := range found {
		if d.err != nil && isUnder(d.name, now.Roots) {
			now.Awake = append(now.Awake, d.name)
		}
	}
	var before rest
	if tx.Mark(w.restMark(), &before); !reflect.DeepEqual(before, now) {
		tx.SetMark(w.restMark(), now)
	}
}

// isLoadedUnasked reports whether a host reads state with no call that Cikada sees, as it does commands, agents and a project's skills.
func isLoadedUnasked(file cik.StateFile) bool {
	return file.AlwaysLoaded || file.Dimension == cik.Capability
}

// awake picks the notes that are likely to change, that a prompt may load, or that can change under another name.
func (w Workspace) awake(notes []seen, roots []string, now time.Time) (names []string) {
	notes = slices.DeleteFunc(notes, func(note seen) bool { return !isUnder(note.name, roots) })
	slices.SortFunc(notes, func(a, b seen) int { return cmp.Or(cmp.Compare(b.changed, a.changed), strings.Compare(b.name, a.name)) })
	var loaded, anywhere []string
	for _, file := range w.Files {
		if (isLoadedUnasked(file) || !isFolder(file)) && isUnder(file.Name, roots) {
			loaded = append(loaded, file.Name)
		}
		if file.Anywhere {
			anywhere = append(anywhere, file.Name)
		}
	}
	first, last := now.AddDate(0, 0, -daysAwake).Format(time.DateOnly), now.AddDate(0, 0, daysAwake).Format(time.DateOnly)
	for i, note := range notes {
		if base := filepath.Base(note.name); i < newestAwake || note.linked || isUnder(note.name, loaded) || slices.Contains(anywhere, base) || first <= base && base <= last {
			names = append(names, note.name)
		}
	}
	slices.Sort(names)
	return names
}

// glance returns the notes to stamp in the folders that rest. It has no roots if a full survey is needed.
func (w Workspace) glance(tx *ledger.Tx, claims []ledger.Claim) (resting rest) {
	if !w.Glancing || w.Deep || !tx.Mark(w.restMark(), &resting) || resting.Places != w.places(tx) {
		return rest{}
	}
	for name, made := range resting.Folders {
		if stampOf(w.Location(name)) != made {
			return rest{}
		}
	}
	named := slices.Concat(w.Noticed, w.Only)
	for _, root := range resting.Roots {
		folder := w.real(root)
		for _, claim := range claims {
			if realpath.Overlap(claim.Path, folder) && !isMarkdown(claim.Path) {
				return rest{}
			}
			named = append(named, claim.Path)
		}
		for _, path := range named {
			below, inside := strings.CutPrefix(path, folder+"/")
			if !inside || !isMarkdown(path) {
				continue
			}
			if _, isKnown := tx.File(w.Path, root+below); isKnown {
				resting.Awake = append(resting.Awake, root+below)
			} else if _, err := os.Lstat(path); err == nil {
				return rest{} // it may be a known note's name in other letters
			}
		}
	}
	return resting
}
