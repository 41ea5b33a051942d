package snapshot

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cikada/internal/realpath"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWhatPassesALimitIsLeftOutAndNeverCompared(t *testing.T) {
	root := realpath.Resolve(t.TempDir())
	names := strings.Fields("big/1 big/2 big/3 big/4 big/named/1 cache/1 small/1 small/large top")
	write := func(content string) {
		for _, name := range names {
			must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700))
			must(t, os.WriteFile(filepath.Join(root, name), []byte(content+filepath.Base(name)), 0o600))
		}
	}
	write("old")
	s, err := Take(filepath.Join(t.TempDir(), "s"), []string{root, root + "/big/named", root + "/missing"},
		func(path string) bool { return filepath.Base(path) == "cache" }, Limits{Names: 100, FolderNames: 4, FileBytes: 6, CopiedBytes: 100})
	must(t, err)
	defer s.Close()
	if slices.Sort(s.LeftOut); !slices.Equal(s.LeftOut, []string{root + "/big", root + "/small/large"}) || len(s.Changes()) > 0 {
		t.Errorf("left out: %v, changes: %v", s.LeftOut, s.Changes())
	}
	names = append(names, "missing")
	write("new")
	var changed []string
	for _, change := range s.Changes() {
		changed = append(changed, change.Path[len(root)+1:])
	}
	if got := strings.Join(changed, " "); got != "missing top small/1 big/named/1" {
		t.Errorf("changed: %s", got)
	}
}

func TestLinksAreNotFollowed(t *testing.T) {
	root, hidden := realpath.Resolve(t.TempDir()), t.TempDir()
	must(t, os.WriteFile(hidden+"/key", []byte("canary"), 0o600))
	must(t, os.Symlink(hidden, root+"/link"))
	s, err := Take(filepath.Join(t.TempDir(), "s"), []string{root, root + "/later/key"}, func(string) bool { return false },
		Limits{Names: 100, FolderNames: 100, FileBytes: 100, CopiedBytes: 100})
	must(t, err)
	defer s.Close()
	must(t, os.Symlink(hidden, root+"/later"))
	if changes := s.Changes(); len(s.Files) != 2 || len(changes) != 1 || changes[0].Now.Link != hidden {
		t.Errorf("files: %v, changes: %v", s.Files, changes)
	}
}
