// Package state guards a workspace's memory and identity files.
//
// The ledger keeps each file's accepted content. A change is read as entries; most are
// kept, and the rest wait in holds. Held text stays in no state file, one held entry never
// costs the rest of its file, and accepted bytes are never reformatted.
//
// Vet judges a write before it lands; Reconcile judges what is on disk.
package state

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"cikada/internal/cik"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/zone"
)

// MaxFileSize is the largest state file that is read. Real ones stay under a hundredth of it.
const MaxFileSize = 16 << 20

// Workspace is the state of one agent.
type Workspace struct {
	// Path is the workspace's real path.
	Path  string
	Files []cik.StateFile
	Mode  cik.Mode
	Zones *zone.Map
}

// Result says what a change came to.
type Result struct {
	// Holds are the ids of the holds that the change raised or met again.
	Holds []string
	// Notes tell the model what was not saved as written. They never repeat held text.
	Notes []string
	// Unchecked names the files that could not be read, which must stay out of the prompt.
	Unchecked []string
}

// Add joins another result to r.
func (r *Result) Add(other Result) {
	r.Holds = appendNew(r.Holds, other.Holds...)
	r.Notes = appendNew(r.Notes, other.Notes...)
	r.Unchecked = appendNew(r.Unchecked, other.Unchecked...)
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// Kind returns what the host says about a state file.
func (w Workspace) Kind(name string) cik.StateFile {
	for _, file := range w.Files {
		if file.Name == name || isFolder(file) && strings.HasPrefix(name, file.Name) {
			return file
		}
	}
	return cik.StateFile{Name: name, Dimension: cik.Knowledge}
}

func isFolder(file cik.StateFile) bool { return strings.HasSuffix(file.Name, "/") }

func isMarkdown(path string) bool { return strings.EqualFold(filepath.Ext(path), ".md") }

func (w Workspace) real(name string) string { return realpath.Resolve(filepath.Join(w.Path, name)) }

// Roots returns the real paths of the state files and folders.
func (w Workspace) Roots() []string {
	roots := make([]string, len(w.Files))
	for i, file := range w.Files {
		roots[i] = w.real(file.Name)
	}
	return roots
}

// NameOf returns the name of the state file that has, or would have, a real path.
func (w Workspace) NameOf(path string) (string, bool) {
	for i, root := range w.Roots() {
		file := w.Files[i]
		if rest, inside := strings.CutPrefix(path, root+"/"); isFolder(file) && inside && isMarkdown(path) {
			return file.Name + rest, true
		}
		if !isFolder(file) && path == root {
			return file.Name, true
		}
	}
	return "", false
}

// survey stamps each state file on disk.
func (w Workspace) survey() map[string]stamp {
	stamps := map[string]stamp{}
	// Names are compared as the folder lists them: on macOS, MEMORY.md also opens as memory.md.
	listed, _ := os.ReadDir(w.Path)
	for _, file := range w.Files {
		if !isFolder(file) {
			if slices.ContainsFunc(listed, func(entry fs.DirEntry) bool { return entry.Name() == file.Name }) {
				stamps[file.Name] = stampOf(filepath.Join(w.Path, file.Name))
			}
			continue
		}
		root := w.real(file.Name)
		if w.Zones.At(root).Access != zone.Open {
			continue
		}
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && isMarkdown(path) {
				stamps[file.Name+path[len(root)+1:]] = stampOf(path)
			}
			return nil // files in a folder that cannot be listed fail when they are read
		})
	}
	return stamps
}

// names lists the state files that are on disk or should be.
func names(stamps map[string]stamp, accepted []ledger.File) []string {
	all := slices.Collect(maps.Keys(stamps))
	for _, file := range accepted {
		all = append(all, file.Name)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// errTooLarge is reported for a state file over MaxFileSize.
var errTooLarge = fmt.Errorf("it is larger than %d MiB", MaxFileSize>>20)

// read returns a state file as it is on disk, or nil. A link into a guarded place reads as no file.
func (w Workspace) read(name string) ([]byte, error) {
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
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, err
	}
	content, err := io.ReadAll(io.LimitReader(file, MaxFileSize+1))
	if len(content) > MaxFileSize {
		return nil, errTooLarge
	}
	return content, err
}
