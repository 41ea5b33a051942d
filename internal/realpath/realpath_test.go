package realpath

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tree holds real/sub/file and links of each kind.
func tree(t *testing.T) string {
	root := Resolve(t.TempDir())
	must(t, os.MkdirAll(root+"/real/sub", 0o700))
	must(t, os.WriteFile(root+"/real/sub/file", []byte("old"), 0o600))
	for link, target := range map[string]string{"folder": "real/sub", "link": root + "/folder/file", "dangling": "real/new", "loop": "loop"} {
		must(t, os.Symlink(target, root+"/"+link))
	}
	return root
}

func wantFile(t *testing.T, path, content string, mode fs.FileMode) {
	t.Helper()
	info, err := os.Lstat(path)
	must(t, err)
	if data, _ := os.ReadFile(path); string(data) != content || info.Mode() != mode {
		t.Errorf("%s holds %q with mode %v, want %q with %v", path, data, info.Mode(), content, mode)
	}
}

func TestResolve(t *testing.T) {
	root := tree(t)
	for _, c := range []struct{ path, whole, parent string }{
		{"/link", "/real/sub/file", "/link"},
		{"/folder/missing/deeper", "/real/sub/missing/deeper", "/real/sub/missing/deeper"},
		{"/folder/../x", "/real/x", "/real/x"},
		{"/folder/..", "/real", "/real"},
		{"/folder/", "/real/sub", "/real/sub"},
		{"//real/./sub", "/real/sub", "/real/sub"},
		{"/dangling", "/real/new", "/dangling"},
		{"/loop", "/loop", "/loop"},
	} {
		if whole, parent := Resolve(root+c.path), ResolveParent(root+c.path); whole != root+c.whole || parent != root+c.parent {
			t.Errorf("%s: got %s and %s, want %s and %s", c.path, whole, parent, c.whole, c.parent)
		}
	}
}

func TestTraceVisitsEachLink(t *testing.T) {
	root := tree(t)
	var steps []string
	Trace(root+"/link", func(step string) {
		if name, inside := strings.CutPrefix(step, root+"/"); inside {
			steps = append(steps, name)
		}
	})
	if want := []string{"link", "folder", "real", "real/sub", "real/sub/file"}; !slices.Equal(steps, want) {
		t.Errorf("got %v, want %v", steps, want)
	}
}

func TestWithin(t *testing.T) {
	for _, c := range []struct {
		path, root      string
		within, overlap bool
	}{
		{"/a", "/a", true, true}, {"/a/b", "/a", true, true}, {"/a", "/", true, true},
		{"/a", "/a/b", false, true}, {"/ab", "/a", false, false}, {"/a", "", false, false},
	} {
		if within, overlap := Within(c.path, c.root), Overlap(c.path, c.root); within != c.within || overlap != c.overlap {
			t.Errorf("%+v: got %v and %v", c, within, overlap)
		}
	}
}

func TestNoActFollowsALink(t *testing.T) {
	root := tree(t)
	open := func(path string) error { _, err := Open(path); return err }
	for name, err := range map[string]error{
		"open":            open(root + "/folder/file"),
		"open a link":     open(root + "/link"),
		"write":           Write(root+"/folder/file", strings.NewReader("new"), 0o600, time.Time{}),
		"remove":          Remove(root + "/folder/file"),
		"rename from":     Rename(root+"/folder/file", root+"/moved"),
		"rename to":       Rename(root+"/real/sub/file", root+"/folder/moved"),
		"link":            Symlink("x", root+"/folder/new"),
		"make":            MakeDir(root+"/folder/new", 0o700),
		"make over link":  MakeDir(root+"/folder", 0o777),
		"make over file":  MakeDir(root+"/real/sub/file", 0o777),
		"chmod":           Chmod(root+"/folder/file", 0o777),
		"a relative path": Remove(root[1:] + "/real/sub/file"),
	} {
		if err == nil {
			t.Errorf("%s succeeded", name)
		}
	}
	_ = Chmod(root+"/link", 0o777) // some systems change the link, and others refuse
	must(t, Write(root+"/link", strings.NewReader("new"), 0o640, time.Time{}))
	wantFile(t, root+"/link", "new", 0o640)
	must(t, Remove(root+"/folder"))
	wantFile(t, root+"/real/sub/file", "old", 0o600)
}

func TestWrite(t *testing.T) {
	root, modified := tree(t), time.Unix(1e9, 0)
	must(t, Write(root+"/new/file", strings.NewReader("new"), 0o775|fs.ModeSetuid, modified))
	broken := errors.New("broken")
	if err := Write(root+"/new/file", iotest.ErrReader(broken), 0o600, time.Time{}); !errors.Is(err, broken) {
		t.Errorf("got %v, want the reader's error", err)
	}
	wantFile(t, root+"/new/file", "new", 0o775)
	if info, _ := os.Stat(root + "/new/file"); !info.ModTime().Equal(modified) {
		t.Errorf("modified at %v", info.ModTime())
	}
	if entries, _ := os.ReadDir(root + "/new"); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestFolders(t *testing.T) {
	root := tree(t)
	must(t, MakeDir(root+"/a/b", 0o700))
	must(t, MakeDir(root+"/a/b/", 0o750|fs.ModeSticky))
	wantFile(t, root+"/a/b", "", 0o750|fs.ModeSticky|fs.ModeDir)
	must(t, Rename(root+"/real/sub", root+"/c/d"))
	wantFile(t, root+"/c/d/file", "old", 0o600)
	if err := Remove(root + "/c/d"); !errors.Is(err, syscall.ENOTEMPTY) {
		t.Errorf("got %v, want ENOTEMPTY", err)
	}
	must(t, Remove(root+"/a/b"))
	if _, err := Open(root + "/a/b"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want ErrNotExist", err)
	}
}

func TestOpenDoesNotWaitOnAPipe(t *testing.T) {
	path := tree(t) + "/pipe"
	must(t, syscall.Mkfifo(path, 0o600))
	file, err := Open(path)
	must(t, err)
	must(t, file.Close())
}
