package state

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"cikada/internal/entry"
	"cikada/internal/secret"
)

// Shown is a file's content as UTF-8 without its secrets.
func Shown(content []byte) string {
	shown, _ := secret.Redact(entry.Decode(content))
	return shown
}

// Texts is the set of what the entries of a file's version say.
func Texts(name string, content []byte) map[string]bool {
	return Workspace{}.parse(name, content).texts()
}

// Diff is the unified diff between two versions of a file, without their secrets. Nil is no file.
func Diff(name string, before, after []byte) string {
	label := func(side string, content []byte) string {
		if content == nil {
			return "/dev/null"
		}
		return side + strings.TrimPrefix(name, "/")
	}
	return udiff.Unified(label("a/", before), label("b/", after), Shown(before), Shown(after))
}

// Added is the lines that one version has and another lacks.
func Added(before, after []byte) string {
	old := map[string]bool{}
	for line := range strings.Lines(Shown(before)) {
		old[strings.TrimSpace(line)] = true
	}
	var added []string
	for line := range strings.Lines(Shown(after)) {
		if line = strings.TrimSpace(line); !old[line] {
			added = append(added, line)
		}
	}
	return strings.Join(added, "\n")
}
