// Package skill reads a skill's folder into a version, and says what that version needs.
// It stores nothing and decides nothing: guard keeps the pins and enforces them.
package skill

import (
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"cikada/internal/realpath"
)

// Manifest is the file that makes a folder a skill.
const Manifest = "SKILL.md"

var (
	// dependencyFolders are filled by tools, and are no part of a version.
	dependencyFolders = []string{".git", "node_modules", "__pycache__", ".venv", "venv", "site-packages"}
	codeExtensions    = strings.Fields(".sh .bash .zsh .fish .py .pyc .pth .js .mjs .cjs .jsx .ts .mts .cts .tsx .pl .pm .rb .php .lua .r .go .rs .c .swift " +
		".ps1 .awk .jq .applescript .scpt .mk .so .dylib .node .wasm .jar .bin")
	codeNames = []string{"package.json", "pyproject.toml", "requirements.txt", "deno.json", "Makefile", "makefile", "GNUmakefile"}
)

// IsProse reports whether a file is text for the model.
func IsProse(name string) bool { return strings.EqualFold(filepath.Ext(name), ".md") }

// MayBeCode goes by the name alone. What is neither code nor prose is data, which a skill changes as it works.
func MayBeCode(name string) bool { return filepath.Ext(name) == "" || IsNamedAsCode(name) }

// IsNamedAsCode reports whether the name leaves no doubt.
func IsNamedAsCode(name string) bool {
	return slices.Contains(codeExtensions, strings.ToLower(filepath.Ext(name))) || slices.Contains(codeNames, filepath.Base(name))
}

// isProgram tells a script that has no extension from a note such as "last-run".
func isProgram(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || info.Mode()&0o111 != 0 || !info.Mode().IsRegular() {
		return err == nil
	}
	file, err := realpath.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var start [2]byte
	_, err = file.Read(start[:])
	return err == nil && string(start[:]) == "#!"
}

// IsDependency reports whether a name below a skill's folder lies in what a tool installed there.
func IsDependency(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return slices.Contains(dependencyFolders, part) })
}

// Find returns the real folders of the skills in a root, of those in a group, and of those that are linked in.
func Find(root string) (folders []string) {
	const groupDepth = 5 // OpenClaw loads a skill up to six folders below a root
	return find(realpath.Resolve(root), groupDepth)
}

func find(parent string, depth int) (folders []string) {
	entries, _ := os.ReadDir(parent) // most roots do not exist
	for _, entry := range entries {
		folder := parent + "/" + entry.Name()
		switch {
		case entry.Name()[0] == '.' || IsDependency(entry.Name()):
		case entry.Type()&fs.ModeSymlink != 0 && hasManifest(folder):
			folders = append(folders, realpath.Resolve(folder))
		case !entry.IsDir():
		case hasManifest(folder) || depth == 0:
			folders = append(folders, folder)
		default:
			// A folder that groups no skills is one that lacks its manifest.
			inner := slices.DeleteFunc(find(folder, depth-1), func(path string) bool { return !hasManifest(path) })
			if folders = append(folders, inner...); len(inner) == 0 {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

func hasManifest(folder string) bool { return unix.Access(folder+"/"+Manifest, unix.F_OK) == nil }

// walk visits the code and prose below a folder, in a fixed order.
func walk(folder, prefix string, visit func(name string)) {
	entries, _ := os.ReadDir(folder + "/" + prefix) // what cannot be listed cannot be pinned
	for _, entry := range entries {
		switch name := prefix + entry.Name(); {
		case slices.Contains(dependencyFolders, entry.Name()):
		case entry.IsDir():
			walk(folder, name+"/", visit)
		case IsNamedAsCode(name) || IsProse(name) || MayBeCode(name) && isProgram(folder+"/"+name):
			visit(name)
		}
	}
}

const settling = 2 * time.Second

// Stamp changes whenever a folder's code or prose does. It is empty while a change is so
// new that another within the same tick of a coarse clock would not show.
func Stamp(folder string, now time.Time) string {
	hash, settled := fnv.New128a(), true
	walk(folder, "", func(name string) {
		var stat unix.Stat_t
		if unix.Lstat(folder+"/"+name, &stat) != nil || now.Sub(time.Unix(stat.Ctim.Unix())) < settling {
			settled = false
		}
		line := []byte(name)
		for _, number := range [...]int64{int64(stat.Ino), stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano()} {
			line = strconv.AppendInt(append(line, 0), number, 32)
		}
		hash.Write(append(line, 0))
	})
	if !settled {
		return ""
	}
	return digest(string(hash.Sum(nil)))[:32]
}
