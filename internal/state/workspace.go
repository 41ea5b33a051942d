// Package state guards a workspace's memory, identity and task files.
//
// The ledger keeps each file's accepted content. A change is read as entries; most are
// kept, and the rest wait in holds. Held text stays in no state file, one held entry never
// costs the rest of its file, and accepted bytes are never reformatted.
//
// Vet judges a write before it lands; Reconcile judges what is on disk.
package state

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"cikada/internal/cik"
	"cikada/internal/realpath"
	"cikada/internal/secret"
	"cikada/internal/zone"
)

// Workspace is the state of one agent.
type Workspace struct {
	// Path is the workspace's real path.
	Path      string
	Files     []cik.StateFile
	Citations []string
	Templates string
	// Project means that what git brings is reported, and not held.
	Project bool
	Policy
	Zones *zone.Map
	// Secrets gives the owner's secret values. It is asked only when there is text to judge or show.
	Secrets func() *secret.Set

	// A walk through the whole workspace is too slow for each event. So files that may lie
	// anywhere, and repositories with notes, are found among the real paths that a call
	// has Noticed or claimed, and by a walk only where Deep is set.
	Noticed []string
	Deep    bool
	// Only has the real paths that a file tool writes. If all are known state files, no other is looked at.
	Only []string
	// Glancing lets the old notes of a large workspace rest, unless they are Noticed or claimed.
	Glancing bool
	// Recovering means that a run is about to read its tasks.
	Recovering bool
}

// Result says what a change came to.
type Result struct {
	// Holds are the ids of the holds that the change raised or met again.
	Holds []string
	// Notes tell the model what was not saved as written. They never repeat held text.
	Notes []string
	// Unchecked names the files that could not be read, which must stay out of the prompt.
	Unchecked []string
	// Changes are the ids of the changes that were accepted.
	Changes []string
}

// Add joins another result to r.
func (r *Result) Add(other Result) {
	r.Holds = appendNew(r.Holds, other.Holds...)
	r.Notes = appendNew(r.Notes, other.Notes...)
	r.Unchecked = appendNew(r.Unchecked, other.Unchecked...)
	r.Changes = append(r.Changes, other.Changes...)
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// Names that no path can have stand for state that is no file.
const (
	notePrefix = "git-notes://"
	// StorePrefix comes before the name of a tool that stores memories elsewhere.
	StorePrefix = "store://"
	// NotesCommand is the store of a note that is still on a command line.
	NotesCommand = "git-notes"
)

// IsFile reports whether a name is that of a file.
func IsFile(name string) bool { return !strings.Contains(name, "://") }

// Kind returns what the host or the owner says about a state file.
func (w Workspace) Kind(name string) cik.StateFile {
	file, _ := w.describe(name)
	return file
}

// Tracks reports whether a name is among those that are guarded.
func (w Workspace) Tracks(name string) bool {
	_, tracked := w.describe(name)
	return tracked
}

func (w Workspace) describe(name string) (file cik.StateFile, tracked bool) {
	if !IsFile(name) {
		// Memory plugins put what they recall into the prompt unasked.
		recalled := strings.HasPrefix(name, StorePrefix) && name != StorePrefix+NotesCommand
		return cik.StateFile{Name: name, Dimension: cik.Knowledge, Scratch: true, AlwaysLoaded: recalled}, true
	}
	file.Dimension = cik.Knowledge
	for _, other := range w.Files {
		switch {
		case other.Name == name:
			return other, true
		case isFolder(other) && strings.HasPrefix(name, other.Name) && len(other.Name) > len(file.Name) && covers(other, name[len(other.Name):]):
			file, tracked = other, true
		case other.Anywhere && !tracked && filepath.Base(name) == other.Name:
			file, tracked = other, true
			file.Name = ""
		}
	}
	return file, tracked
}

func isFolder(file cik.StateFile) bool { return strings.HasSuffix(file.Name, "/") }

// covers reports whether a name below a folder of state is one of its files.
func covers(folder cik.StateFile, below string) bool {
	_, rest, _ := strings.Cut(below, "/")
	return isMarkdown(below) && (folder.InEach == "" || strings.HasPrefix(rest, folder.InEach+"/"))
}

func isMarkdown(path string) bool { return strings.EqualFold(filepath.Ext(path), ".md") }

// Location is the path of a state file as the owner knows it, or else its name.
func (w Workspace) Location(name string) string {
	if filepath.IsAbs(name) || !IsFile(name) {
		return name
	}
	return filepath.Join(w.Path, name)
}

func (w Workspace) real(name string) string {
	if repo, _, isNote := w.noteOf(name); isNote {
		return filepath.Join(repo, ".git")
	}
	return realpath.Resolve(w.Location(name))
}

// Roots returns the real paths of the state files and folders that have a fixed place.
func (w Workspace) Roots() []string {
	roots, links := make([]string, len(w.Files)), realpath.Links{}
	for i, file := range w.Files {
		roots[i] = links.Resolve(w.Location(file.Name))
	}
	return roots
}

// NameOf returns the name of the state file that has, or would have, a real path.
func (w Workspace) NameOf(path string) (string, bool) {
	for i, root := range w.Roots() {
		file := w.Files[i]
		if rest, inside := strings.CutPrefix(path, root+"/"); isFolder(file) && inside && covers(file, rest) {
			return file.Name + rest, true
		}
		if !isFolder(file) && path == root {
			return file.Name, true
		}
	}
	return w.strayName(path)
}

// strayName names a file of the kind that may lie anywhere.
func (w Workspace) strayName(path string) (string, bool) {
	name, inside := strings.CutPrefix(path, w.Path+"/")
	base := filepath.Base(name)
	return name, inside && slices.ContainsFunc(w.Files, func(file cik.StateFile) bool { return file.Anywhere && file.Name == base }) &&
		!w.IsForeign(filepath.Dir(path))
}

// IsForeign reports whether a folder holds others' code or a tool's cache, and so no state.
func (w Workspace) IsForeign(folder string) bool {
	_, inSkill := w.Zones.SkillOf(folder)
	return inSkill || strings.Contains(folder+"/", "/.git/") || w.Zones.Worth(folder) == zone.Cache
}

// Stray returns the real path to claim for a change to state that has no fixed place.
func (w Workspace) Stray(path string) (string, bool) {
	if repo, _, isNote := strings.Cut(path, "/.git/refs/notes/"); isNote && realpath.Within(repo, w.Path) {
		return filepath.Join(repo, ".git"), true
	}
	_, isStray := w.strayName(path)
	return path, isStray
}

var backupPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|[/._ -])(bak|backups?|orig|old|copy|tmp)([/._ -]|\d|$)|~$`)
})

// IsBackup reports whether a path in the workspace looks like a copy of a state file or of a daily note.
func (w Workspace) IsBackup(path string) bool {
	name := strings.TrimPrefix(path, w.Path+"/")
	return backupPattern().MatchString(name) && slices.ContainsFunc(w.Files, func(file cik.StateFile) bool {
		stem, extension := strings.TrimSuffix(filepath.Base(file.Name), filepath.Ext(file.Name)), filepath.Ext(file.Name)
		if isFolder(file) {
			return strings.Contains(name, stem) && strings.Contains(filepath.Base(name), ".md")
		}
		return strings.HasPrefix(strings.TrimPrefix(filepath.Base(name), "."), stem) && (strings.Contains(name, extension) || strings.HasSuffix(name, ".bak"))
	})
}
