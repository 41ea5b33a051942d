package gitnotes

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func emptyGitFolder(t *testing.T) (repo, dir string) {
	repo = t.TempDir()
	dir = filepath.Join(repo, ".git")
	for _, name := range []string{"HEAD", "objects/info/packs", "refs/heads/main"} {
		write(t, filepath.Join(dir, name), "")
	}
	return repo, dir
}

func TestStampFollowsReftables(t *testing.T) {
	repo, dir := emptyGitFolder(t)
	write(t, filepath.Join(dir, "reftable/tables.list"), "one.ref\n")
	before := Stamp(repo)
	write(t, filepath.Join(dir, "reftable/tables.list"), "one.ref\ntwo.ref\n")
	if before == "" || Stamp(repo) == before {
		t.Errorf("the stamp went from %q to %q", before, Stamp(repo))
	}
}

func TestStampWaitsForNoPipe(t *testing.T) {
	repo, dir := emptyGitFolder(t)
	write(t, filepath.Join(dir, "refs/notes/commits"), strings.Repeat("a", 40))
	want := Stamp(repo)
	for _, name := range []string{"packed-refs", "commondir", "refs/notes/pipe"} {
		if err := syscall.Mkfifo(filepath.Join(dir, name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got := Stamp(repo); got == "" || got != want {
		t.Errorf("stamp %q, want %q", got, want)
	}
}

func TestGitIsNeededOnlyForNotes(t *testing.T) {
	t.Setenv("PATH", "")
	t.Setenv("CIKADA_HOME", t.TempDir())
	repo, dir := emptyGitFolder(t)
	for _, folder := range []string{t.TempDir(), filepath.Join(repo, "missing"), repo} {
		if notes, err := Read(folder); Stamp(folder) != "" || len(notes) > 0 || err != nil {
			t.Errorf("%s: stamp %q, notes %v, error %v", folder, Stamp(folder), notes, err)
		}
	}
	write(t, filepath.Join(dir, "refs/notes/commits"), strings.Repeat("a", 40))
	if _, err := Read(repo); err == nil || !strings.Contains(err.Error(), "install git") {
		t.Errorf("without git: %v", err)
	}
}
