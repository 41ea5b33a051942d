package effect

import (
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/shell"
)

// inlineSweep reads a listing in code that deletes files and chooses none.
func (c *call) inlineSweep(cmd shell.Command, s source, called invocation) {
	expression := called.args[0]
	if fits("*.glob|*.rglob|*.iterdir", called.name) && called.name != "glob.glob" {
		expression = s.resolve(called.receiver) + "/" + expression
	}
	for _, pattern := range c.pathsIn(s, expression) {
		if path, known := cmd.Abs(pattern); known {
			paths, _ := filepath.Glob(path) // a bad pattern matches nothing
			c.deleteLocal(cmd, paths)
		}
	}
}

func (c *call) inlineFile(cmd shell.Command, s source, called invocation) {
	for _, word := range c.pathsIn(s, called.args[0]) {
		path, known := cmd.Abs(word)
		if !known || isStream(path) {
			continue
		}
		c.addPath(path)
		if opensForWriting(s, called) {
			c.Changed = appendBounded(c.Changed, []string{path})
		} else {
			c.Copied = appendBounded(c.Copied, []string{path})
		}
	}
}

func opensForWriting(s source, called invocation) bool {
	return fits("*writefilesync|*appendfilesync|*.write_text|*.write_bytes", called.name) ||
		called.name == "open" && len(called.args) > 1 && fits("[wax]|[wax][b+]", strings.Join(s.stringsIn(called.args[1]), ""))
}

// filesOpened lists the files that the code reads. Settings are left out, since they more often hold the key than the content.
func (c *call) filesOpened(cmd shell.Command, s source) (files []string) {
	for _, called := range s.invocations() {
		if fits("open|*readfilesync|*createreadstream", called.name) && !opensForWriting(s, called) {
			for _, word := range c.pathsIn(s, called.args[0]) {
				if path, known := cmd.Abs(word); known && !fits("*config*|*token*|*key", filepath.Base(path)) {
					files = append(files, path)
				}
			}
		}
	}
	return union(files)
}

// pathsIn returns the path that an expression builds from nothing but strings and the home folder.
func (c *call) pathsIn(s source, expression string) []string {
	expression = s.resolve(expression)
	parts := s.stringsIn(expression)
	inHome := false
	for _, word := range wordsOf(expression) {
		inHome = inHome || oneOf(word, "home homedir")
		if !oneOf(word, "os path pathlib file join joinpath expanduser expand abspath resolve str home homedir process env environ require r") {
			return nil
		}
	}
	if len(parts) > 0 && parts[0] == "HOME" {
		inHome = true
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return oneOf(part, "HOME os path") })
	if inHome {
		parts = slices.Insert(parts, 0, c.Home)
	}
	if len(parts) == 0 {
		return nil
	}
	return []string{c.expandHome(filepath.Join(parts...))}
}
