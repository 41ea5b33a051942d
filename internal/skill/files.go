package skill

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"cikada/internal/realpath"
)

// MaxKeptSize is the largest file of which a copy is kept. A larger one is only hashed.
const MaxKeptSize = 2 << 20

// File is one file of a version. Its JSON names are part of the ledger's format.
type File struct {
	Hash string `json:"hash"`
	// Mode has fs.ModeSymlink for a link, whose content is its target.
	Mode fs.FileMode `json:"mode"`
}

// Files are a skill's code and prose, by their names below its folder.
type Files map[string]File

// Contents gives the content that has a hash, if it is kept.
type Contents func(hash string) ([]byte, bool)

func digest(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

// Read hashes a folder's code and prose, and returns the contents that are small enough to keep.
func Read(folder string) (files Files, contents map[string][]byte) {
	files, contents = Files{}, map[string][]byte{}
	walk(folder, "", func(name string) {
		file, content := readFile(folder + "/" + name)
		if files[name] = file; content != nil {
			contents[file.Hash] = content
		}
	})
	return files, contents
}

// readFile gives what cannot be read no hash.
func readFile(path string) (File, []byte) {
	if target, err := os.Readlink(path); err == nil {
		return File{digest("link\x00" + target), fs.ModeSymlink}, []byte(target)
	}
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return File{}, nil
	}
	opened, err := realpath.Open(path)
	if err != nil {
		return File{}, nil
	}
	defer opened.Close()
	hash := sha256.New()
	content, err := io.ReadAll(io.TeeReader(io.LimitReader(opened, MaxKeptSize+1), hash))
	if len(content) > MaxKeptSize {
		content = nil
		_, err = io.Copy(hash, opened)
	}
	if err != nil {
		return File{}, nil
	}
	return File{fmt.Sprintf("%x", hash.Sum(nil)), info.Mode().Perm()}, content
}

// Hash identifies the files by their names and contents.
func (f Files) Hash() string {
	var listing bytes.Buffer
	for _, name := range slices.Sorted(maps.Keys(f)) {
		fmt.Fprintf(&listing, "%s\x00%s\x00", name, f[name].Hash)
	}
	return digest(listing.String())
}

// Same reports whether two sets have the same names and contents.
func (f Files) Same(other Files) bool {
	return maps.EqualFunc(f, other, func(a, b File) bool { return a.Hash == b.Hash })
}

// Code leaves out the prose.
func (f Files) Code() Files { return f.WithProseOf(nil) }

// WithProseOf returns this code with another version's prose.
func (f Files) WithProseOf(other Files) Files {
	mixed := Files{}
	for name, file := range f {
		if !IsProse(name) {
			mixed[name] = file
		}
	}
	for name, file := range other {
		if IsProse(name) {
			mixed[name] = file
		}
	}
	return mixed
}

// Change is a file that differs between two versions.
type Change struct {
	File string `json:"file"`
	// How is "added", "changed" or "removed".
	How string `json:"how"`
}

// Since lists what has changed from an older version.
func (f Files) Since(old Files) (changes []Change) {
	names := slices.AppendSeq(slices.Collect(maps.Keys(f)), maps.Keys(old))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		now, is := f[name]
		switch then, was := old[name]; {
		case !is:
			changes = append(changes, Change{name, "removed"})
		case !was:
			changes = append(changes, Change{name, "added"})
		case now.Hash != then.Hash:
			changes = append(changes, Change{name, "changed"})
		}
	}
	return changes
}

// With applies the changes between two other versions, so that an update that arrives in steps is whole.
func (f Files) With(from, to Files) Files {
	result := Files{}
	maps.Copy(result, f)
	for _, change := range to.Since(from) {
		if result[change.File] = to[change.File]; change.How == "removed" {
			delete(result, change.File)
		}
	}
	return result
}

// Place turns the version in a folder into this one. It follows no link.
func (f Files) Place(folder string, present Files, contents Contents) error {
	var failures []error
	for _, change := range f.Since(present) {
		path, file := filepath.Join(folder, change.File), f[change.File]
		if change.How == "removed" || change.How == "changed" && file.Mode == fs.ModeSymlink {
			failures = append(failures, realpath.Remove(path))
		}
		switch content, kept := contents(file.Hash); {
		case change.How == "removed":
		case !kept:
			failures = append(failures, fmt.Errorf("no copy of %s is kept", change.File))
		case file.Mode == fs.ModeSymlink:
			failures = append(failures, realpath.Symlink(string(content), path))
		default:
			failures = append(failures, realpath.Write(path, bytes.NewReader(content), file.Mode, time.Time{}))
		}
	}
	return errors.Join(failures...)
}
