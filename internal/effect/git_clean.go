package effect

import (
	"io/fs"
	"path/filepath"

	"cikada/internal/gitnotes"
	"cikada/internal/shell"
)

// gitClean reports what "git clean -x" loses: all that is not tracked. The other forms
// depend on ignore rules, and are left to the sandbox.
func (c *call) gitClean(cmd shell.Command, args shell.Args) {
	if !args.Has("-x") || args.Has("-n", "--dry-run", "-i", "--interactive", "-e", "--exclude") || !shell.Known(cmd.Dir) {
		return
	}
	tracked := trackedAround(cmd.Dir)
	if tracked == nil {
		return
	}
	roots, takesFolders := args.Operands, args.Has("-d") || len(args.Operands) > 0
	if len(roots) == 0 {
		roots = []string{"."}
	}
	var lost []string
	for _, typed := range roots {
		root, known := cmd.Abs(typed)
		if !known {
			continue
		}
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
			switch c.searched++; {
			case c.searched > maxSearched || len(lost) >= maxPaths || entry == nil:
				return fs.SkipAll
			case path == cmd.Dir:
				return nil
			case entry.Name() == ".git", entry.IsDir() && exists(filepath.Join(path, ".git")):
			case tracked[path]:
				return nil
			case takesFolders || !entry.IsDir():
				lost = append(lost, path)
			}
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		})
	}
	c.deleteLocal(cmd, lost)
}

// trackedAround returns the files in the index of the repository around a folder, with their folders.
// It is nil if the index cannot be read, or is split and so names only some.
func trackedAround(dir string) map[string]bool {
	for !exists(filepath.Join(dir, ".git")) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	names := gitnotes.Tracked(dir)
	if shared, _ := filepath.Glob(filepath.Join(dir, ".git", "sharedindex.*")); names == nil || len(shared) > 0 {
		return nil
	}
	tracked := map[string]bool{dir: true}
	for name := range names {
		for file := filepath.Join(dir, name); !tracked[file]; file = filepath.Dir(file) {
			tracked[file] = true
		}
	}
	return tracked
}
