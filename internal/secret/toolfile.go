package secret

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/text"
)

// No table lists every tool. Those that it lacks are found by where tools keep their settings.

// MaxToolFile is the size above which a file is not taken for a tool's settings.
const MaxToolFile = 256 << 10

// ToolDepth is how many names a tool's file may lie below the tool's folder.
const ToolDepth = 3

// settingsFolders lie under the home, and hold one folder or file for each tool.
var settingsFolders = [...]string{".config/configstore/", ".config/", ".local/share/", ".local/state/", macSupport, "Library/Preferences/", "."}

const (
	// These hold programs or what can be fetched again, and no one tool's settings.
	notTools = " local cache npm trash "
	// Code, prose and records may show a key, but no program reads its own from them.
	notSettings = " .py .pyc .js .mjs .cjs .ts .go .rs .rb .pl .lua .vim .el .c .h .so .a .jar .md .html .css .log .jsonl .lock .pub .db .sqlite .png .jpg .gz .zip "
)

// ToolOf returns the tool whose settings a path, relative to the home, would be, and how deep it lies in the tool's folder.
func ToolOf(path string) (tool string, depth int, ok bool) {
	for _, folder := range settingsFolders {
		if rest, found := strings.CutPrefix(path, folder); found {
			first, _, _ := strings.Cut(strings.TrimPrefix(rest, "."), "/")
			tool, _, _ = strings.Cut(strings.ToLower(strings.TrimRight(first, "~")), ".")
			depth = strings.Count(rest, "/")
			return tool, depth, tool != "" && !listed(notTools, tool) && depth <= ToolDepth
		}
	}
	return "", 0, false
}

// MayBeSettings goes by a file's name.
func MayBeSettings(path string) bool {
	return !listed(notSettings, strings.ToLower(filepath.Ext(path)))
}

// toolEndings may follow a program's name in that of its settings.
var toolEndings = [...]string{"", "-cli", "cli", "rc"}

// ProgramsOf returns the names that a tool's program may have.
func ProgramsOf(tool string) (names []string) {
	for _, ending := range toolEndings {
		if name, found := strings.CutSuffix(tool, ending); found && name != "" {
			names = append(names, name)
		}
	}
	return names
}

// FoldersOf is the reverse: where a program's settings may lie, relative to the home, with no file ending.
func FoldersOf(program string) (folders []string) {
	for _, folder := range settingsFolders {
		for _, ending := range toolEndings {
			folders = append(folders, folder+program+ending)
		}
	}
	return folders
}

var fishVariable = text.Pattern(`(?m)^[ \t]*set(?:[ \t]+-[\w-]+)*[ \t]+(\w+)[ \t]+`)

// InToolFile returns the secrets in the text of a tool's file. The servers that it names count for nothing, since the agent may change it.
func InToolFile(tool, path, text, home string) []Known {
	name := withoutBackupEnding(filepath.Base(path))
	// A shell's settings may begin like a program.
	if strings.HasPrefix(text, "#!") && name[0] != '.' || strings.ContainsRune(text, 0) {
		return nil
	}
	var found []Known
	switch {
	case holdsCredentials(name), strings.HasPrefix(text, "machine "):
		found = inCredentials(text, name, true)
	case filepath.Ext(name) == ".fish":
		found = inSettings(fishVariable().ReplaceAllString(text, "$1="), false)
	default:
		// Many have no ending that tells their format, and a shell's are mostly code.
		found = inSettings(text, false)
	}
	known := placed(append(found, byShape(text)...), abbreviate(path, home), serviceIn(tool))
	for i := range known {
		known[i].Variable = cmp.Or(known[i].Variable, tool) // by which the owner can bind it
	}
	return distinct(known)
}

func withoutBackupEnding(name string) string {
	name = cmp.Or(strings.TrimRight(name, "~"), name)
	if ending := filepath.Ext(name); ending != name && slices.Contains([]string{".bak", ".old", ".orig", ".backup"}, ending) {
		return strings.TrimSuffix(name, ending)
	}
	return name
}
