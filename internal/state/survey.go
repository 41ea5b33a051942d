package state

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"cikada/internal/cik"
	"cikada/internal/ledger"
	"cikada/internal/task"
	"cikada/internal/zone"
)

const (
	// walkBudget bounds the names that a deep survey looks at.
	walkBudget = 200_000
	// largestTaskFile is the size above which a new state.json is not read, and so known by its neighbours alone.
	largestTaskFile = 1 << 20
)

// survey is the state that is on disk now.
type survey struct {
	stamps map[string]stamp
	// notes has the git notes that had to be read, and failed the repositories that could not be.
	notes  map[string][]byte
	failed map[string]error
	// folders has the stamps of those that were listed, and seen the notes in them.
	folders map[string]stamp
	seen    []seen
	// isFull means that no note was left out.
	isFull bool
}

// survey stamps each state file on disk, and meanwhile lists the accepted files if it is to compare.
func (w Workspace) survey(tx *ledger.Tx, compare bool) (s survey, known []ledger.File) {
	s = survey{stamps: map[string]stamp{}, folders: map[string]stamp{}, notes: map[string][]byte{}, failed: map[string]error{}}
	var strays []string
	var stamping sync.WaitGroup
	claims := tx.Claims()
	resting := w.glance(tx, claims)
	s.isFull = len(resting.Roots) == 0
	stamping.Go(func() { strays = w.surveyFixed(&s, resting.Roots) })
	if compare && s.isFull {
		known = tx.Files(w.Path)
	} else if compare {
		known = tx.FilesAwake(w.Path, resting.Roots, resting.Awake)
	}
	repos := []string{w.Path}
	paths := slices.Concat(w.Noticed, w.walk())
	for _, claim := range claims {
		paths = append(paths, claim.Path)
	}
	stamping.Wait()
	for _, name := range resting.Awake {
		s.stamps[name] = stampOf(w.Location(name))
	}
	for _, path := range paths {
		if name, isStray := w.strayName(path); isStray {
			strays = append(strays, name)
		} else if filepath.Base(path) == ".git" && strings.HasPrefix(path, w.Path+"/") {
			repos = append(repos, filepath.Dir(path))
		}
	}
	for _, file := range known {
		if _, stamped := s.stamps[file.Name]; stamped {
			continue
		}
		if repo, _, isNote := w.noteOf(file.Name); isNote {
			repos = appendNew(repos, repo)
		} else if isUnder(file.Name, resting.Roots) && isMarkdown(file.Name) || w.Kind(file.Name).Anywhere {
			s.stamps[file.Name] = stampOf(w.Location(file.Name))
		}
	}
	for _, name := range strays {
		if _, stamped := s.stamps[name]; !stamped && w.exists(name) && (w.isOwnState(name, nil) || w.isRemains(tx, name)) {
			s.stamps[name] = stampOf(w.Location(name))
		}
	}
	for _, repo := range appendNew(nil, repos...) {
		w.surveyNotes(tx, s, repo, known)
	}
	return s, known
}

// surveyOnly stamps the files in Only, and reports whether that is enough.
func (w Workspace) surveyOnly(tx *ledger.Tx) (s survey, known []ledger.File, isEnough bool) {
	s.stamps = map[string]stamp{}
	for _, path := range w.Only {
		name, isState := w.NameOf(path)
		file, isKnown := tx.File(w.Path, name)
		if !isState || !isKnown {
			return s, nil, false
		}
		known, s.stamps[name] = append(known, file), stampOf(w.Location(name))
	}
	return s, known, len(known) > 0
}

// surveyFixed stamps the files that have a fixed place outside the folders that rest, and lists those at the top that may lie anywhere.
func (w Workspace) surveyFixed(s *survey, resting []string) (strays []string) {
	// Names are compared as the folder lists them: on macOS, MEMORY.md also opens as memory.md.
	listed, _ := os.ReadDir(w.Path)
	for _, file := range w.Files {
		isListed := slices.ContainsFunc(listed, func(entry fs.DirEntry) bool { return entry.Name() == file.Name })
		switch {
		case isFolder(file):
			if w.inAnother(file) || slices.Contains(resting, file.Name) {
				continue
			}
			if root := w.real(file.Name); w.Zones.At(root).Access == zone.Open {
				for _, part := range partsOf(file, root) {
					s.stampFolder(root+strings.TrimSuffix("/"+part, "/"), file.Name+part)
				}
			}
		case file.Anywhere && isListed:
			strays = append(strays, file.Name)
		case isListed || strings.Contains(file.Name, "/") && w.exists(file.Name):
			s.stamps[file.Name] = stampOf(w.Location(file.Name))
		}
	}
	return strays
}

// partsOf lists the folders with state below the root of a folder of state. The root itself is "".
func partsOf(folder cik.StateFile, root string) (parts []string) {
	if folder.InEach == "" {
		return []string{""}
	}
	listed, _ := os.ReadDir(root)
	for _, found := range listed {
		if found.IsDir() {
			parts = append(parts, found.Name()+"/"+folder.InEach+"/")
		}
	}
	return parts
}

func (w Workspace) inAnother(folder cik.StateFile) bool {
	return slices.ContainsFunc(w.Files, func(other cik.StateFile) bool {
		return isFolder(other) && other.Name != folder.Name && strings.HasPrefix(folder.Name, other.Name)
	})
}

// walk lists the paths in a deep survey that could be stray state or a repository.
func (w Workspace) walk() (paths []string) {
	if !w.Deep {
		return nil
	}
	budget := walkBudget
	_ = filepath.WalkDir(w.Path, func(path string, found fs.DirEntry, err error) error {
		if budget--; budget < 0 {
			return fs.SkipAll
		}
		if _, isStray := w.strayName(path); isStray || filepath.Base(path) == ".git" {
			paths = append(paths, path)
		}
		if err == nil && found.IsDir() && path != w.Path && (w.IsForeign(path) || w.Zones.At(path).Access != zone.Open) {
			return fs.SkipDir
		}
		return nil //nolint:nilerr // a folder that cannot be listed shows the agent nothing either
	})
	return paths
}

// isOwnState tells a new file of the agent's from some project's own of the same name.
// Nil content is read from disk.
func (w Workspace) isOwnState(name string, content []byte) bool {
	if !w.HasTasks(name) {
		// A repository's own notes are the agent's only beside a task file.
		beside := func(base string) bool { return w.isOwnState(filepath.Join(filepath.Dir(name), base), nil) }
		return !w.Kind(name).Anywhere || !w.inRepository(name) || beside("state.json") || beside("todos.json")
	}
	if content == nil {
		info, err := os.Stat(w.Location(name))
		if err != nil {
			return false
		}
		if info.Size() <= largestTaskFile {
			content, _ = w.read(name) // what cannot be read is known by its neighbours alone
		}
	}
	listed, _ := os.ReadDir(filepath.Dir(w.Location(name)))
	siblings := make([]string, len(listed))
	for i, sibling := range listed {
		siblings[i] = sibling.Name()
	}
	return task.Recognise(filepath.Base(name), content, siblings)
}

// inRepository reports whether a file lies in a git repository other than the workspace's own.
func (w Workspace) inRepository(name string) bool {
	for folder := filepath.Dir(name); folder != "." && folder != "/"; folder = filepath.Dir(folder) {
		if w.exists(filepath.Join(folder, ".git")) {
			return true
		}
	}
	return false
}

// Guards reports whether writing some content under a state file's name is the guard's business.
func (w Workspace) Guards(tx *ledger.Tx, name string, content []byte) bool {
	return !w.Kind(name).Anywhere || tx.Content(w.Path, name) != nil || content != nil && w.isOwnState(name, content)
}

// names lists the state files that are on disk or should be. One that the owner no longer has guarded is left out.
func (w Workspace) names(s survey, known []ledger.File) []string {
	all := slices.Collect(maps.Keys(s.stamps))
	for _, file := range known {
		if _, onDisk := s.stamps[file.Name]; !onDisk && w.Tracks(file.Name) {
			all = append(all, file.Name)
		}
	}
	slices.Sort(all)
	return all
}
