package snapshot

import (
	"bytes"
	"crypto/sha256"
	"io"
	"maps"
	"math"
	"os"
	"slices"
	"time"

	"cikada/internal/realpath"
)

// Change is one difference between a snapshot and the disk.
type Change struct {
	Path string
	// Old is nil for a new file, and Now for one that is gone.
	Old, Now *File
	// OnlyMode means that nothing but the permissions differ.
	OnlyMode bool
	// MovedTo is where the old file now stands with its content, or "".
	MovedTo string
}

// Changes compares the snapshot with the disk. Undoing them from last to first restores it:
// a folder is made before its files and removed after them.
func (s *Snapshot) Changes() []Change {
	now := s.listAgain()
	var created, destroyed, modes []Change
	byInode := map[uint64]string{}
	for _, path := range slices.Sorted(maps.Keys(now)) {
		old, file := s.Files[path], now[path]
		if old == nil || old.Inode != file.Inode {
			byInode[file.Inode] = path
		}
		// A file that became a folder comes back when the folder is empty again.
		if old == nil || file.IsDir() && !old.IsDir() {
			created = append(created, Change{Path: path, Old: old, Now: file})
		}
	}
	for _, path := range slices.Backward(slices.Sorted(maps.Keys(s.Files))) {
		change := Change{Path: path, Old: s.Files[path], Now: now[path]}
		switch {
		case change.Now.IsDir() && !change.Old.IsDir():
		case change.Now == nil || !s.holdsSame(change.Old, change.Now, path):
			if to := byInode[change.Old.Inode]; to != "" && s.holdsSame(change.Old, now[to], to) {
				change.MovedTo = to
			}
			destroyed = append(destroyed, change)
		case change.Old.Type != change.Now.Type:
			change.OnlyMode = true
			modes = append(modes, change)
		}
	}
	return slices.Concat(created, destroyed, modes)
}

func (s *Snapshot) listAgain() map[string]*File {
	again := *s
	leftOut := map[string]bool{}
	for _, path := range s.LeftOut {
		leftOut[path] = true
	}
	again.skip = func(path string) bool { return leftOut[path] || s.skip(path) }
	now := map[string]*File{}
	for _, root := range s.Roots {
		// A root below what has become a link is gone.
		if !leftOut[root] && realpath.ResolveParent(root) == root {
			again.list(root, now, math.MaxInt)
		}
	}
	return now
}

// holdsSame reads a file only if its times leave doubt.
func (s *Snapshot) holdsSame(old, now *File, path string) bool {
	// Two changes within one tick of the file system's clock have the same time.
	const coarsestTick = 2 * time.Second
	switch {
	case old.Type.Type() != now.Type.Type() || old.Link != now.Link:
		return false
	case !old.Type.IsRegular():
		return true
	case old.Bytes != now.Bytes:
		return false
	case old.Inode == now.Inode && old.Changed == now.Changed && old.Changed < s.Taken.Add(-coarsestTick).UnixNano():
		return true
	}
	saved := digest(s.Content(old))
	return saved != nil && bytes.Equal(saved, digest(realpath.Open(path)))
}

// digest is nil for a file that cannot be read.
func digest(file *os.File, err error) []byte {
	if err != nil {
		return nil
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return nil
	}
	return hash.Sum(nil)
}
