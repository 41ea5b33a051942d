package durable

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantFile(t *testing.T, path, content string, mode fs.FileMode) {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	info, err := os.Lstat(path)
	must(t, err)
	if string(data) != content || info.Mode() != mode {
		t.Errorf("%s holds %q with mode %v, want %q with %v", path, data, info.Mode(), content, mode)
	}
}

func TestNewFileIgnoresTheUmask(t *testing.T) {
	dir := t.TempDir()
	defer syscall.Umask(syscall.Umask(0o077))
	must(t, WriteFile(filepath.Join(dir, "a"), []byte("new"), 0o664))
	wantFile(t, filepath.Join(dir, "a"), "new", 0o664)
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the folder holds %v, want the file alone", entries)
	}
}

func TestExistingFileKeepsItsMode(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, WriteFile("a", []byte("old and longer"), 0o750))
	must(t, WriteFile("a", []byte("new"), 0o600))
	wantFile(t, "a", "new", 0o750)
}

func TestWritesThroughLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("real/sub", 0o700))
	must(t, os.Symlink("real/sub", "folder"))
	must(t, os.Symlink("../target", "real/sub/link"))
	must(t, os.Symlink("folder/link", "first"))
	for _, content := range []string{"through a dangling link", "over the target"} {
		must(t, WriteFile("first", []byte(content), 0o600))
		wantFile(t, "real/target", content, 0o600)
	}
	if target, err := os.Readlink("first"); target != "folder/link" {
		t.Errorf("the link now leads to %q (%v)", target, err)
	}
}

func TestFailuresLeaveNothingBehind(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Symlink("loop", "loop"))
	must(t, os.Mkdir("folder", 0o700))
	for path, want := range map[string]string{
		"missing/a": "write missing/a: no such file or directory",
		"loop":      "write loop: too many levels of symbolic links",
		"folder":    "write folder: not a regular file",
	} {
		if err := WriteFile(path, nil, 0o600); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if entries, _ := os.ReadDir("."); len(entries) != 2 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestSyncDir(t *testing.T) {
	dir := t.TempDir()
	must(t, SyncDir(dir))
	if err := SyncDir(filepath.Join(dir, "missing")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want ErrNotExist", err)
	}
}
