package snapshot

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// File is what stood at a path. It is an fs.FileInfo.
type File struct {
	Base string
	Type fs.FileMode
	// Modified can be set by a program, and Changed cannot. Both are nanoseconds since 1970.
	Bytes, Modified, Changed int64
	Inode                    uint64
	// Link is a symbolic link's target, and Copy names a regular file's copy.
	Link, Copy string
	// unlisted marks a folder that could not be read.
	unlisted bool
}

// stat returns nil if nothing stands at a path that could be lost, as with a pipe or a socket.
func stat(path string) *File {
	var raw unix.Stat_t
	if unix.Lstat(path, &raw) != nil {
		return nil
	}
	file := &File{Base: filepath.Base(path), Type: fs.FileMode(raw.Mode & 0o777), Bytes: raw.Size, Modified: raw.Mtim.Nano(), Changed: raw.Ctim.Nano(), Inode: raw.Ino}
	switch raw.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		file.Type |= fs.ModeDir
	case unix.S_IFLNK:
		file.Type |= fs.ModeSymlink
		file.Link, _ = os.Readlink(path) // one that has just gone leads nowhere
	default:
		return nil
	}
	return file
}

// Name implements fs.FileInfo.
func (f *File) Name() string { return f.Base }

// Size implements fs.FileInfo.
func (f *File) Size() int64 { return f.Bytes }

// Mode implements fs.FileInfo.
func (f *File) Mode() fs.FileMode { return f.Type }

// ModTime implements fs.FileInfo.
func (f *File) ModTime() time.Time { return time.Unix(0, f.Modified) }

// IsDir implements fs.FileInfo. No file is no folder.
func (f *File) IsDir() bool { return f != nil && f.Type.IsDir() }

// Sys implements fs.FileInfo.
func (f *File) Sys() any { return nil }
