// Package gitnotes reads and rewrites the git notes in which some memory skills keep their state.
//
// The repository is the agent's, and this code runs unconfined. So git never sees the repository's
// config or hooks, the files that are read directly may be of any type and size, and no write follows a link.
package gitnotes

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

const (
	notesPrefix = "refs/notes/"
	maxLine     = 4 << 10
	maxFile     = 256 << 20
)

// gitFolder returns the folder with the objects and refs of the repository whose top is repo, or "".
func gitFolder(repo string) string {
	dir, err := filepath.Abs(filepath.Join(repo, ".git"))
	if err != nil {
		return ""
	}
	if !isFolder(dir) {
		// A worktree or submodule has a file that names the folder, and a bare repository has neither.
		dir = follow(filepath.Dir(dir), ".git", "gitdir: ")
	}
	dir = follow(dir, "commondir", "")
	if _, err := os.Lstat(filepath.Join(dir, "HEAD")); err != nil || !isFolder(dir, "objects") || !isFolder(dir, "refs") {
		return ""
	}
	return dir
}

// follow returns the folder that a file in dir names after prefix, or else dir.
func follow(dir, file, prefix string) string {
	content, _ := readFile(filepath.Join(dir, file), maxLine)
	target, ok := strings.CutPrefix(strings.TrimRight(string(content), "\r\n"), prefix)
	if !ok || target == "" {
		return dir
	}
	if filepath.IsAbs(target) {
		return target
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	return filepath.Join(dir, target)
}

func isFolder(path ...string) bool {
	info, err := os.Stat(filepath.Join(path...))
	return err == nil && info.IsDir()
}

// readFile waits for no pipe and reads no device.
func readFile(path string, limit int64) ([]byte, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return nil, errors.Join(err, fmt.Errorf("%q is no ordinary file of at most %d bytes", path, limit))
	}
	return io.ReadAll(io.LimitReader(file, limit))
}

// Stamp changes whenever a notes ref does, and runs no program. It is "" if repo is not the top of a
// repository or has no notes. In a reftable repository it is never "", and changes with any ref.
func Stamp(repo string) string {
	dir := gitFolder(repo)
	if dir == "" {
		return ""
	}
	refs := map[string]string{}
	if tables, err := readFile(filepath.Join(dir, "reftable", "tables.list"), maxFile); err == nil {
		refs["reftable"] = string(tables)
	}
	// Loose refs come first, since git packs a ref before it removes the loose one.
	_ = fs.WalkDir(os.DirFS(dir), "refs/notes", func(name string, _ fs.DirEntry, _ error) error {
		if id, err := readFile(filepath.Join(dir, name), maxLine); err == nil && !strings.HasSuffix(name, ".lock") {
			refs[name] = string(bytes.TrimSpace(id))
		}
		return nil
	})
	packed, _ := readFile(filepath.Join(dir, "packed-refs"), maxFile)
	for line := range bytes.Lines(packed) {
		id, name, _ := bytes.Cut(bytes.TrimSpace(line), []byte(" "))
		if bytes.HasPrefix(name, []byte(notesPrefix)) && refs[string(name)] == "" {
			refs[string(name)] = string(id)
		}
	}
	if len(refs) == 0 {
		return ""
	}
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(refs)) {
		fmt.Fprintln(sum, name, refs[name])
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// HasRemote reports whether the repository names another or has fetched from one.
// Pushing notes leaves no trace, so that is all there is to know about copies elsewhere.
func HasRemote(repo string) bool {
	dir := gitFolder(repo)
	if dir == "" {
		return false
	}
	config, _ := readFile(filepath.Join(dir, "config"), maxFile)
	_, err := os.Lstat(filepath.Join(dir, "FETCH_HEAD"))
	return err == nil || bytes.Contains(bytes.ToLower(config), []byte("[remote"))
}

// refuseLinks fails if a write to the notes or objects in dir could land somewhere else.
func refuseLinks(dir string) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, file fs.DirEntry, err error) error {
		written := slices.ContainsFunc([]string{"objects/", "reftable/", notesPrefix, "logs/" + notesPrefix}, func(area string) bool {
			return strings.HasPrefix(name+"/", area) || strings.HasPrefix(area, name+"/")
		})
		switch {
		case err != nil:
			return err
		case written && file.Type()&fs.ModeSymlink != 0:
			return fmt.Errorf("%q is a link, which Cikada does not write through; put its target in its place", filepath.Join(dir, name))
		case !written && name != "." && file.IsDir():
			return fs.SkipDir
		}
		return nil
	})
}
