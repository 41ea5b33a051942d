package load

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/audit/target"
	"cikada/internal/realpath"
)

// Place is a target that has been found and not yet read.
type Place struct {
	root *Root
	// Path is shown, and Dir is the real folder.
	Path, Dir string
	Kind      target.Kind
	// Extra is what a host keeps for this folder in its databases.
	Extra target.Target
	// name is the folder's path below the root.
	name     string
	excludes Excludes
}

// Key is the same for a target that two roots hold.
func (p Place) Key() string { return filepath.Join(p.Dir, p.root.only) }

// Found is what lies under a root.
type Found struct {
	Places []Place
	// Loose are the files and folders that belong to no target.
	Loose []target.Skipped
}

// Excludes are the user's patterns. One matches a path, or any run of the names in it.
type Excludes []string

// Match reports whether a pattern matches a path with slashes.
func (e Excludes) Match(name string) bool {
	if len(e) == 0 {
		return false
	}
	names := strings.Split(name, "/")
	return slices.ContainsFunc(e, func(pattern string) bool {
		pattern = strings.Trim(strings.TrimSuffix(strings.TrimPrefix(path.Clean(pattern), "**/"), "/**"), "/")
		for length, i := strings.Count(pattern, "/")+1, 0; i+length <= len(names); i++ {
			if matched, _ := path.Match(pattern, strings.Join(names[i:i+length], "/")); matched {
				return true
			}
		}
		return false
	})
}

const excluded = "excluded by --exclude"

// foreignFolders hold what tools fetch or keep for themselves.
var foreignFolders = map[string]string{".git": "a repository's history", "node_modules": "installed dependencies", "site-packages": "installed dependencies"}

type finder struct {
	Found
	root     *Root
	excludes Excludes
	followed map[string]bool
}

// Find lists the targets under the root. If there is none, the root is taken for a skill that lacks its SKILL.md.
func (r *Root) Find(excludes Excludes) Found {
	f := finder{root: r, excludes: excludes, followed: map[string]bool{}}
	if r.only == "" {
		f.walk(r.dir, ".", "")
	}
	isNothing := !slices.ContainsFunc(f.Loose, func(loose target.Skipped) bool { return loose.Reason != notInTarget })
	if len(f.Places) == 0 && len(f.Loose) > 0 && isNothing || r.only != "" {
		kind := target.Skill
		if isState(r.only) {
			kind = target.Workspace
		}
		f.Places, f.Loose = nil, nil
		f.add(r.dir, ".", kind)
	}
	return f.Found
}

// WithWhole adds the root itself to its targets, as a skill, so that the code beside them is read too.
func (r *Root) WithWhole(places []Place) []Place {
	f := finder{root: r, Found: Found{Places: places}}
	if !slices.ContainsFunc(places, func(place Place) bool { return place.name == "." && place.Kind == target.Skill }) {
		f.add(r.dir, ".", target.Skill)
	}
	return f.Places
}

// shown does not clean the path, since a URL has two slashes.
func (r *Root) shown(name string) string {
	switch {
	case name == ".":
		return r.Shown
	case r.Shown == ".":
		return name
	}
	return strings.TrimSuffix(r.Shown, "/") + "/" + name
}

func (f *finder) add(dir, name string, kind target.Kind) {
	f.Places = append(f.Places, Place{root: f.root, Path: f.root.shown(name), Dir: dir, Kind: kind, name: name, excludes: f.excludes})
}

func (f *finder) skip(name, reason string) {
	f.Loose = append(f.Loose, target.Skipped{File: f.root.shown(name), Reason: reason})
}

const notInTarget = "part of no skill or workspace"

// kindOf tells what a folder is, if it is a target. Inside a skill, AGENTS.md is just one of its files.
func kindOf(dir string, entries []fs.DirEntry, within target.Kind) target.Kind {
	switch {
	case slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return isSkillFile(entry.Name()) && !entry.IsDir() }):
		return target.Skill
	case within != target.Skill && isWorkspace(dir, entries):
		return target.Workspace
	}
	return ""
}

// walk lists as loose only what no target around it will account for, and a folder without targets as one.
func (f *finder) walk(dir, name string, within target.Kind) {
	entries, err := os.ReadDir(dir)
	if err != nil && within == "" {
		f.skip(name, "cannot be listed: "+cause(err))
	}
	if kind := kindOf(dir, entries, within); kind != "" {
		f.add(dir, name, kind)
		within = kind
	}
	for _, entry := range entries {
		inner, innerName := filepath.Join(dir, entry.Name()), path.Join(name, entry.Name())
		places, loose, reason := len(f.Places), len(f.Loose), notInTarget
		switch {
		case f.excludes.Match(innerName):
			reason = excluded
		case entry.IsDir() && foreignFolders[entry.Name()] == "":
			f.walk(inner, innerName, within)
		case entry.Type()&fs.ModeSymlink != 0 && within != target.Skill:
			f.follow(inner, innerName)
		}
		isPlain := !slices.ContainsFunc(f.Loose[loose:], func(one target.Skipped) bool { return one.Reason != notInTarget })
		if within == "" && len(f.Places) == places && isPlain {
			f.Loose = f.Loose[:loose]
			f.skip(innerName, reason)
		}
	}
}

// follow takes a link to a skill elsewhere on this machine, as installers make them.
func (f *finder) follow(link, name string) {
	resolved, err := filepath.EvalSymlinks(link)
	if err != nil || f.root.temporary != "" || realpath.Overlap(resolved, f.root.dir) || f.followed[resolved] {
		return
	}
	if entries, _ := os.ReadDir(resolved); kindOf(resolved, entries, target.Skill) == target.Skill {
		f.followed[resolved] = true
		f.walk(resolved, name, target.Skill)
	}
}
