// Package snapshot copies folders before a command runs and says afterwards what it changed,
// for systems that cannot watch a command. Copies are clones where the file system has them.
package snapshot

import (
	"encoding/gob"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"cikada/internal/realpath"
)

// Limits bound a snapshot's cost. What would pass one is left out.
type Limits struct {
	// Names is the most in the whole snapshot, and FolderNames the most below one folder of a root.
	Names, FolderNames int
	// FileBytes is the largest file, and CopiedBytes the most that is copied where it cannot be cloned.
	FileBytes, CopiedBytes int64
}

// Snapshot is some files as they stood. Its exported fields are stored with the copies.
type Snapshot struct {
	Taken time.Time
	// Roots are the real paths that it covers, which need not exist, but for those that are LeftOut.
	Roots, LeftOut []string
	Files          map[string]*File

	dir  *os.File
	skip func(path string) bool
}

const indexName = "index"

// ErrInUse means that the snapshot's command is still supervised.
var ErrInUse = errors.New("the snapshot is in use")

// Take copies the roots into a new folder, in their order. What skip names is neither copied nor compared.
func Take(dir string, roots []string, skip func(path string) bool, limits Limits) (*Snapshot, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	s := &Snapshot{Roots: roots, Files: map[string]*File{}, skip: skip}
	if err := s.lock(dir, unix.LOCK_EX); err != nil {
		return nil, err
	}
	for _, root := range roots {
		s.takeRoot(root, &limits)
	}
	s.Taken = time.Now()
	index, err := os.Create(filepath.Join(dir, indexName))
	if err == nil {
		err = errors.Join(gob.NewEncoder(index).Encode(s), index.Close())
	}
	if err != nil {
		return nil, errors.Join(err, s.Remove())
	}
	return s, nil
}

// Open reads a snapshot that its taker left behind.
func Open(dir string, skip func(path string) bool) (*Snapshot, error) {
	s := &Snapshot{skip: skip}
	if err := s.lock(dir, unix.LOCK_EX|unix.LOCK_NB); err != nil {
		return nil, err
	}
	index, err := os.Open(filepath.Join(dir, indexName))
	if err == nil {
		err = errors.Join(gob.NewDecoder(index).Decode(s), index.Close())
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Snapshot) lock(dir string, how int) (err error) {
	if s.dir, err = os.Open(dir); err != nil {
		return err
	}
	if unix.Flock(int(s.dir.Fd()), how) != nil {
		s.Close()
		return ErrInUse
	}
	return nil
}

// Close leaves the copies where they are.
func (s *Snapshot) Close() { s.dir.Close() }

// Remove deletes the copies.
func (s *Snapshot) Remove() error {
	defer s.Close()
	return os.RemoveAll(s.dir.Name())
}

// KeepAt moves the copies to a new folder, under their paths, for a person to find.
func (s *Snapshot) KeepAt(dir string) (err error) {
	for path, file := range s.Files {
		if target := filepath.Join(dir, path); file.Copy != "" && err == nil {
			err = errors.Join(os.MkdirAll(filepath.Dir(target), 0o700), os.Rename(filepath.Join(s.dir.Name(), file.Copy), target))
		}
	}
	if err != nil {
		defer s.Close()
		return errors.Join(err, os.Rename(s.dir.Name(), dir+"-rest"))
	}
	return s.Remove()
}

// takeRoot takes the small folders first, and a large one whole or not at all.
func (s *Snapshot) takeRoot(root string, limits *Limits) {
	top := stat(root)
	if top == nil {
		return
	}
	children, err := s.children(root, top)
	if err != nil || len(children) > limits.Names-len(s.Files) || !s.keep(root, top, limits) {
		s.LeftOut = append(s.LeftOut, root)
		return
	}
	trees := map[string]map[string]*File{}
	for _, child := range children {
		if trees[child] = map[string]*File{}; !s.list(child, trees[child], limits.FolderNames) {
			trees[child] = nil
		}
	}
	slices.SortStableFunc(children, func(a, b string) int { return len(trees[a]) - len(trees[b]) })
	for _, child := range children {
		if trees[child] == nil || len(s.Files)+len(trees[child]) > limits.Names {
			s.LeftOut = append(s.LeftOut, child)
			continue
		}
		for _, path := range slices.Sorted(maps.Keys(trees[child])) {
			if file := trees[child][path]; file.unlisted || !s.keep(path, file, limits) {
				s.LeftOut = append(s.LeftOut, path)
			}
		}
	}
}

// children leaves out other roots, which are walked on their own.
func (s *Snapshot) children(path string, file *File) (paths []string, err error) {
	if !file.IsDir() {
		return nil, nil
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if child := filepath.Join(path, entry.Name()); !s.skip(child) && !slices.Contains(s.Roots, child) {
			paths = append(paths, child)
		}
	}
	return paths, err
}

// list adds what stands at and below a path, and reports whether that stayed within most names.
func (s *Snapshot) list(path string, into map[string]*File, most int) bool {
	file := stat(path)
	if file == nil {
		return true
	}
	children, err := s.children(path, file)
	into[path], file.unlisted = file, err != nil
	return len(into) <= most && !slices.ContainsFunc(children, func(child string) bool { return !s.list(child, into, most) })
}

// keep reports whether a file could be put back.
func (s *Snapshot) keep(path string, file *File, limits *Limits) bool {
	if file.Type.IsRegular() {
		file.Copy = strconv.Itoa(len(s.Files))
		if file.Bytes > limits.FileBytes {
			return false
		}
		if err := s.copy(path, file, limits); err != nil {
			os.Remove(filepath.Join(s.dir.Name(), file.Copy))
			return errors.Is(err, fs.ErrNotExist)
		}
	}
	s.Files[path] = file
	return true
}

// copy follows no link, so that a process which swaps a folder cannot have a hidden file copied.
func (s *Snapshot) copy(path string, file *File, limits *Limits) error {
	source, err := realpath.Open(path)
	if err != nil {
		return err
	}
	defer source.Close()
	if clone(source, s.dir, file.Copy) == nil {
		return nil
	}
	if file.Bytes > limits.CopiedBytes {
		return errors.New("too much to copy")
	}
	limits.CopiedBytes -= file.Bytes
	target, err := os.OpenFile(filepath.Join(s.dir.Name(), file.Copy), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, io.LimitReader(source, file.Bytes))
	return errors.Join(err, target.Close())
}

// Content opens the copy of one of the snapshot's regular files.
func (s *Snapshot) Content(file *File) (*os.File, error) {
	return os.Open(filepath.Join(s.dir.Name(), file.Copy))
}
