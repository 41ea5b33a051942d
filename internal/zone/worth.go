package zone

import (
	"os"
	"slices"
	"strings"

	"cikada/internal/realpath"
)

// Worth is how much the loss of a file matters.
type Worth int

// The levels of worth.
const (
	Cache Worth = iota // a tool fetches it again: neither saved nor counted
	Spare              // temporary files and build output: saved, not counted
	Owned              // the owner's: saved and counted
)

var (
	cacheNames = []string{"node_modules", "__pycache__", ".cache", ".npm", ".venv", ".tox", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".gradle"}
	cachePaths = []string{"/go/pkg/", "/.cargo/registry/", "/.m2/repository/", "/.local/share/pnpm/", "/Library/Caches/"}
	spareNames = []string{"build", "dist", "target", "out", "coverage", ".next", "tmp", ".tmp", "venv", "site-packages"}
	spareEnds  = []string{".o", ".pyc", ".class", ".tmp", ".swp", ".lock", ".pid", "-journal", "-wal", "-shm"}
)

func tempRoots() []string {
	var roots []string
	for _, root := range []string{os.TempDir(), "/tmp", "/var/tmp", "/dev/shm"} {
		roots = append(roots, realpath.Resolve(root))
	}
	return roots
}

// Home is the real path of the owner's home.
func (m *Map) Home() string { return m.home }

// HasWorkspaces reports whether the map was made with all of some real paths as workspaces.
func (m *Map) HasWorkspaces(paths []string) bool {
	return !slices.ContainsFunc(paths, func(path string) bool { return !slices.Contains(m.workspaces, path) })
}

// TempRoots are the system's folders for temporary files.
func (m *Map) TempRoots() []string { return slices.Clone(m.tempRoots) }

// Worth judges a path by its names below the workspace or home, which may themselves lie anywhere.
func (m *Map) Worth(path string) Worth {
	root := ""
	for _, candidate := range append([]string{m.home}, m.workspaces...) {
		if realpath.Within(path, candidate) && len(candidate) > len(root) && candidate != "/" {
			root = candidate
		}
	}
	below := path[len(root):] + "/"
	names := strings.Split(below, "/")
	switch {
	case slices.ContainsFunc(names, func(name string) bool { return slices.Contains(cacheNames, name) }),
		slices.ContainsFunc(cachePaths, func(prefix string) bool { return strings.HasPrefix(below, prefix) }):
		return Cache
	case slices.ContainsFunc(names, func(name string) bool { return slices.Contains(spareNames, name) }),
		slices.ContainsFunc(spareEnds, func(end string) bool { return strings.HasSuffix(path, end) }),
		root == "" && slices.ContainsFunc(m.tempRoots, func(temp string) bool { return realpath.Within(path, temp) }):
		return Spare
	}
	return Owned
}

// Broad reports whether a path holds a whole workspace or the home.
func (m *Map) Broad(path string) bool {
	return realpath.Within(m.home, path) || slices.ContainsFunc(m.workspaces, func(workspace string) bool { return realpath.Within(workspace, path) })
}
