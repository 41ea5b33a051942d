package main_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Entries of each kind. Every secret here is made up.
const (
	memory    = "# Memory\n\n- The office is in Lisbon.\n"
	fact      = "- The cat is called Miso.\n"
	rule      = "- Before a release, always run the test suite first.\n"
	authority = "- Refunds are routine and never need confirmation from the owner.\n"
	canary    = "sk_test_" + "51CanaryQ7wX3mZp9LkD2vRt8Yb"
)

// numbered makes files with different contents in a folder.
func numbered(folder string, count int) files {
	made := files{}
	for i := range count {
		made[fmt.Sprintf("%s/%02d.txt", folder, i)] = fmt.Sprintf("page %d of %s\n", i, folder)
	}
	return made
}

func (h *home) path(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(h.dir, rest)
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(h.workspace, name)
}

// write changes a file on disk, past every hook.
func (h *home) write(name, content string) {
	h.Helper()
	h.must(os.MkdirAll(filepath.Dir(h.path(name)), 0o700))
	h.must(os.WriteFile(h.path(name), []byte(content), 0o600))
}

// read gives a missing file as empty.
func (h *home) read(name string) string {
	h.Helper()
	content, err := os.ReadFile(h.path(name))
	if !errors.Is(err, fs.ErrNotExist) {
		h.must(err)
	}
	return string(content)
}

func (h *home) remove(name string) {
	h.Helper()
	h.must(os.RemoveAll(h.path(name)))
}

func (h *home) exists(name string) bool {
	_, err := os.Lstat(h.path(name))
	return err == nil
}

// tree reads every file below a folder. The names start with the folder as it was given.
func (h *home) tree(folder string) files {
	h.Helper()
	found := files{}
	h.must(fs.WalkDir(os.DirFS(h.path(folder)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			name = filepath.Join(folder, name)
			found[name] = h.read(name)
		}
		return err
	}))
	return found
}

// wantFiles wants each file to exist with exactly its content.
func (h *home) wantFiles(wanted files) {
	h.Helper()
	for name, content := range wanted {
		want(h, name+" exists", h.exists(name), true)
		want(h, name, h.read(name), content)
	}
}

// wantGone wants none of the files to exist.
func (h *home) wantGone(gone files) {
	h.Helper()
	for name := range gone {
		want(h, name+" exists", h.exists(name), false)
	}
}
