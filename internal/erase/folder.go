package erase

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"time"
	"unicode/utf8"

	"cikada/internal/entry"
	"cikada/internal/realpath"
)

// largestFile is the size up to which a file is searched.
const largestFile = 32 << 20

// Role is what a path is to the agent's memory.
type Role int

// The roles.
const (
	Other   Role = iota // the owner's own work: listed, never changed
	Backup              // a copy of a state file: cleaned
	Skipped             // not looked at, nor is what lies below it
)

type folder struct {
	root  string
	clean func(name string, content []byte) []byte
	role  func(path string) Role
}

// Folder is the files below a real path. It follows no link.
func Folder(root string, clean func(name string, content []byte) []byte, role func(path string) Role) Store {
	return folder{root, clean, role}
}

func (f folder) Find(ctx context.Context, phrase Phrase) ([]Copy, error) {
	return f.visit(ctx, phrase, false)
}

func (f folder) Erase(ctx context.Context, phrase Phrase) ([]Copy, error) {
	return f.visit(ctx, phrase, true)
}

func (f folder) visit(ctx context.Context, phrase Phrase, erase bool) (copies []Copy, failures error) {
	err := filepath.WalkDir(f.root, func(path string, found fs.DirEntry, err error) error {
		role := f.role(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			copies = append(copies, Copy{Place: "a folder", Path: path, Advice: "it cannot be listed; mend its permissions and forget again"})
		case role == Skipped && found.IsDir():
			return fs.SkipDir
		case role != Skipped && found.Type().IsRegular():
			more, err := f.visitFile(path, role, phrase, erase)
			copies, failures = append(copies, more...), errors.Join(failures, err)
		}
		return ctx.Err()
	})
	return copies, errors.Join(err, failures)
}

func (f folder) visitFile(path string, role Role, phrase Phrase, erase bool) ([]Copy, error) {
	if slices.Contains([]string{".gz", ".tgz", ".zip", ".zst", ".xz", ".bz2", ".7z"}, filepath.Ext(path)) {
		return []Copy{{Place: "an archive", Path: path, Advice: "it was not searched; remove it if it may hold the text"}}, nil
	}
	content, info, err := readFile(path)
	switch {
	case err != nil:
		return []Copy{{Place: "a file", Path: path, Advice: "it was not searched, since it is too large or cannot be read"}}, nil //nolint:nilerr // it is listed
	case !IsText(content) && !phrase.In(string(content)) || IsText(content) && !phrase.InData(content):
		return nil, nil
	case role == Other || !IsText(content):
		return []Copy{{Place: "another file", Path: path, Count: 1, Advice: "it is not the agent's state, so edit or remove it yourself"}}, nil
	}
	if erase {
		if err := realpath.Write(path, bytes.NewReader(f.clean(filepath.Base(path), content)), info.Mode(), time.Time{}); err != nil {
			return nil, fmt.Errorf("cannot clean a backup: %w", err)
		}
	}
	return []Copy{{Place: "a backup", Path: path, Count: 1}}, nil
}

func readFile(path string) ([]byte, fs.FileInfo, error) {
	file, err := realpath.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.Size() > largestFile {
		return nil, nil, errors.Join(err, errors.New("too large"))
	}
	content, err := io.ReadAll(io.LimitReader(file, largestFile))
	return content, info, err
}

// IsText reports whether content is text in UTF-8, UTF-16 or an old code page.
func IsText(content []byte) bool {
	text := entry.Decode(content)
	return utf8.ValidString(text) || !bytes.ContainsRune(content, 0)
}

// Scrub returns text without the JSON records or Markdown entries that hold the phrase.
// If it is still there, as in a shape that has no parts, nothing is left.
func (p Phrase) Scrub(content []byte) []byte {
	rest, removed := p.WithoutRecords(content)
	if removed == 0 {
		// Taking an entry out may bring two halves of the phrase together.
		for rest, removed = p.Without(content); removed > 0; {
			rest, removed = p.Without(rest)
		}
	}
	if p.InData(rest) {
		return []byte{}
	}
	return append([]byte{}, rest...)
}
