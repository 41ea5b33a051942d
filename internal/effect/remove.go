package effect

import (
	"strings"

	"cikada/internal/cik"
	"cikada/internal/shell"
)

func valuedOptionsOfRemover(name string) string {
	if name == "shred" {
		return "-n -s --iterations --size --random-source"
	}
	return ""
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

// rootsThatFindDeletes returns the folders of a find that deletes every file in them, and nil for any other.
func rootsThatFindDeletes(args []string) []string {
	for len(args) > 0 && oneOf(args[0], "-H -L -P") {
		args = args[1:]
	}
	var roots []string
	for len(args) > 0 && !strings.HasPrefix(args[0], "-") && !oneOf(args[0], "! (") {
		roots, args = append(roots, args[0]), args[1:]
	}
	deletes := false
	for i := 0; i < len(args); i++ {
		switch pair := strings.Join(args[i:min(i+2, len(args))], " "); {
		case args[i] == "-delete":
			deletes = true
		case pair == "-type f" || pair == "-mindepth 1":
			i++
		case !oneOf(args[i], "-depth -print -xdev"):
			return nil
		}
	}
	if !deletes {
		return nil
	}
	if len(roots) == 0 {
		return []string{"."}
	}
	return roots
}
