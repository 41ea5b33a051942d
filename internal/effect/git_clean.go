package effect

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"os"
	"path/filepath"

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
// It is nil for an index that is not plain version 2 or 3.
func trackedAround(dir string) map[string]bool {
	const header, fixed, extended, largest = 12, 62, 0x40, 32 << 20
	for !exists(filepath.Join(dir, ".git")) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	path := filepath.Join(dir, ".git", "index")
	info, err := os.Stat(path)
	if shared, _ := filepath.Glob(filepath.Join(dir, ".git", "sharedindex.*")); err != nil || !info.Mode().IsRegular() || info.Size() > largest || len(shared) > 0 {
		return nil
	}
	index, _ := os.ReadFile(path) // what cannot be read is too short
	if len(index) < header || string(index[:7]) != "DIRC\x00\x00\x00" || index[7] != 2 && index[7] != 3 {
		return nil
	}
	tracked, rest := map[string]bool{dir: true}, index[header:]
	for range binary.BigEndian.Uint32(index[8:]) {
		if len(rest) < fixed+2 {
			return nil
		}
		start := fixed
		if rest[fixed-2]&extended != 0 {
			start += 2
		}
		length := bytes.IndexByte(rest[start:], 0)
		// The stated length differs where hashes have another size.
		if length < 1 || min(length, 0xfff) != int(binary.BigEndian.Uint16(rest[fixed-2:])&0xfff) {
			return nil
		}
		for file := filepath.Join(dir, string(rest[start:start+length])); !tracked[file]; file = filepath.Dir(file) {
			tracked[file] = true
		}
		rest = rest[min((start+length+8)&^7, len(rest)):]
	}
	return tracked
}
