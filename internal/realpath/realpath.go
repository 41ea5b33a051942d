// Package realpath works on files by paths that hold no symbolic link.
//
// Cikada is not confined, and it writes where the agent can write too. If it followed
// links, an agent could swap a folder for a link and have an undo or an approval land in
// a guarded file. So a caller resolves a path, checks the result, and acts on it here,
// where a link that has appeared since is an error.
package realpath

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Resolve follows every link in an absolute path, also where the path's end does not exist yet.
func Resolve(path string) string { return Trace(path, func(string) {}) }

// Trace is Resolve, and calls visit with the real path of each name on the way.
func Trace(path string, visit func(step string)) string { return Links(nil).Trace(path, visit) }

// Links remembers where names lead, for resolving many paths at one moment. Nil remembers nothing.
type Links map[string]link

// link has no target for a name that is no link.
type link struct {
	target  string
	missing bool
}

func (l Links) target(path string) string {
	found, known := l[path]
	if known {
		return found.target
	}
	if found.missing = l[filepath.Dir(path)].missing; !found.missing {
		target, err := os.Readlink(path)
		found = link{target, errors.Is(err, fs.ErrNotExist)}
	}
	if l != nil {
		l[path] = found
	}
	return found.target
}

// Resolve is like the function [Resolve].
func (l Links) Resolve(path string) string { return l.Trace(path, func(string) {}) }

// Trace is like the function [Trace].
func (l Links) Trace(path string, visit func(step string)) string {
	const maxLinks, longest = 40, 4096
	resolved, rest := "/", path
	// The kernel reads no link at a longer path, so the names beyond it are only collected.
	var beyond []string
	for links := 0; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		switch {
		case name == ".." && len(beyond) > 0:
			beyond = beyond[:len(beyond)-1]
			continue
		case len(resolved) > longest && name != ".." && name != "." && name != "":
			beyond = append(beyond, name)
			continue
		}
		next := enter(resolved, name)
		if next == resolved {
			continue
		}
		visit(next)
		target := l.target(next)
		if target == "" || links == maxLinks {
			resolved = next
			continue
		}
		if links++; filepath.IsAbs(target) {
			resolved = "/"
		}
		rest = target + "/" + rest
	}
	if len(beyond) > 0 {
		return resolved + "/" + strings.Join(beyond, "/")
	}
	return resolved
}

// enter is filepath.Join for a clean folder and one name. Every event takes a thousand.
func enter(folder, name string) string {
	switch name {
	case "", ".":
		return folder
	case "..":
		return filepath.Dir(folder)
	}
	return strings.TrimSuffix(folder, "/") + "/" + name
}

// ResolveParent resolves all but the last name. As for the kernel, a final slash makes that a folder to follow.
func ResolveParent(path string) string {
	dir, name := filepath.Split(path) // Dir would drop a link that ".." follows
	return filepath.Join(Resolve(dir), name)
}

// Within reports whether path is root or lies under it. Both must be clean. An empty root holds nothing.
func Within(path, root string) bool {
	return root != "" && strings.HasPrefix(path, root) && (len(path) == len(root) || path[len(root)] == '/' || root == "/")
}

// Overlap reports whether one of two clean paths is within the other.
func Overlap(a, b string) bool { return Within(a, b) || Within(b, a) }

func pathError(op, path string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: op, Path: path, Err: err}
}
