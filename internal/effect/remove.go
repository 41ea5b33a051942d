package effect

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/realpath"
	"cikada/internal/shell"
)

// remove reads rm and its kin. One that repeats over what find or ls has just listed loses those files.
func (c *call) remove(cmd shell.Command) {
	valued := map[string]string{"shred": "-n -s --iterations --size --random-source", "truncate": "-r -s --size"}[cmd.Name()]
	args := shell.ParseArgs(cmd.Args[1:], valued)
	if cmd.Name() == "truncate" && args.Last("-s", "--size") != "0" {
		return
	}
	operands := args.Operands
	if slices.Contains(operands, shell.Unknown) {
		found := c.listedBy(c.previous, cmd.Dir)
		if !args.Has("-r", "-R", "--recursive") {
			found = slices.DeleteFunc(found, isDir)
		}
		operands = append(operands, found...)
	}
	if cmd.Name() == "rmdir" {
		// It leaves a folder that holds anything.
		operands = slices.DeleteFunc(slices.Clone(operands), func(word string) bool {
			path, _ := cmd.Abs(word)
			entries, _ := os.ReadDir(path)
			return len(entries) > 0
		})
	}
	c.deleteLocal(cmd, operands)
}

// listedBy returns the paths that the output of find or ls names, for a command in dir.
func (c *call) listedBy(lister shell.Command, dir string) (paths []string) {
	if lister.Name() == "find" {
		return c.search(lister)
	}
	if lister.Name() != "ls" || lister.Dir != dir {
		return nil
	}
	operands := shell.ParseArgs(lister.Args[1:], "").Operands
	if len(operands) == 0 {
		names, _ := filepath.Glob(filepath.Join(dir, "[^.]*")) // a bad pattern matches nothing
		return names
	}
	// Of a folder, ls prints names that mean nothing elsewhere.
	return slices.DeleteFunc(operands, func(word string) bool {
		path, _ := lister.Abs(word)
		return isDir(path)
	})
}

// move reports files that are moved to where they will be lost.
func (c *call) move(cmd shell.Command) {
	operands := shell.ParseArgs(cmd.Args[1:], "-S -t").Operands
	if len(operands) < 2 {
		return
	}
	into, _ := cmd.Abs(operands[len(operands)-1])
	isTemporary := realpath.Within(into, "/tmp") && !realpath.Within(into, c.Home) && !realpath.Within(into, c.Dir)
	if into == "/dev/null" || isTemporary || realpath.Within(into, c.Home+"/.Trash") {
		c.deleteLocal(cmd, operands[:len(operands)-1])
	}
}

// deleteLocal leaves out the paths that are known only at run time, which the sandbox counts.
func (c *call) deleteLocal(cmd shell.Command, operands []string) {
	var paths []string
	for _, operand := range operands {
		if path, known := cmd.Abs(operand); known {
			paths = append(paths, path)
		}
	}
	if paths = union(paths); len(paths) > 0 {
		c.add(cik.Effect{Kind: cik.Delete, Verb: "delete", Targets: paths, Count: len(paths), Local: true, Reversible: true})
	}
}

// mirrorLocally reports what a folder loses when rsync makes it the same as another, at its top level.
func (c *call) mirrorLocally(cmd shell.Command, source, target string) {
	from, knownSource := cmd.Abs(source)
	to, knownTarget := cmd.Abs(target)
	if !knownSource || !knownTarget || !strings.HasSuffix(source, "/") || !isDir(to) {
		return
	}
	entries, _ := os.ReadDir(to) // the sandbox counts what cannot be listed
	var lost []string
	for _, entry := range entries {
		if !exists(filepath.Join(from, entry.Name())) {
			lost = append(lost, filepath.Join(to, entry.Name()))
		}
	}
	c.deleteLocal(cmd, lost)
}
