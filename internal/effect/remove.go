package effect

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/shell"
)

// remove reads rm and its kin. One that repeats over what a find has just listed loses those files.
func (c *call) remove(cmd shell.Command) {
	valued := map[string]string{"shred": "-n -s --iterations --size --random-source", "truncate": "-r -s --size"}[cmd.Name()]
	args := shell.ParseArgs(cmd.Args[1:], valued)
	if cmd.Name() == "truncate" && args.Last("-s", "--size") != "0" {
		return
	}
	operands := args.Operands
	if c.previous.Name() == "find" && slices.Contains(operands, shell.Unknown) {
		found := c.search(c.previous)
		if !args.Has("-r", "-R", "--recursive") {
			found = slices.DeleteFunc(found, isDir)
		}
		operands = append(operands, found...)
	}
	c.deleteLocal(cmd, operands)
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
