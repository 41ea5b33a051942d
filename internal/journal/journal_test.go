package journal

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestRevertAndRedo(t *testing.T) {
	for name, act := range map[string]func(command){
		"remove a tree":      func(c command) { c.remove("d/empty", "d/large", "d") },
		"remove a link":      func(c command) { c.remove("link") },
		"overwrite twice":    func(c command) { c.write("a", "1"); c.write("a", "2") },
		"create":             func(c command) { c.mkdir("new"); c.write("new/file", "x") },
		"move over a file":   func(c command) { c.move("a", "b") },
		"move onto itself":   func(c command) { c.move("a", "a") },
		"move, then change":  func(c command) { c.move("d", "e"); c.write("e/empty", "x") },
		"swap":               func(c command) { c.move("a", "t"); c.move("b", "a"); c.move("t", "b") },
		"replace atomically": func(c command) { c.write("t", "new"); c.move("t", "a") },
		"file to folder":     func(c command) { c.remove("a"); c.mkdir("a") },
		"chmod":              func(c command) { c.must(c.HadMode(c.at("d"), fs.ModeDir|0o750)); c.must(os.Chmod(c.at("d"), 0o700)) },
	} {
		t.Run(name, func(t *testing.T) {
			c := start(t, map[string]string{"a": "A", "b": "B", "d/empty": "", "d/large": strings.Repeat("x", pieceSize+1)})
			c.must(os.Symlink("a", c.at("link")))
			c.must(os.Chmod(c.at("d"), 0o750))
			before := c.snapshot()
			act(c)
			after := c.snapshot()
			c.must(c.Close())
			j, redo := c.open(), emptyJournal(t)
			defer j.Close()
			c.must(j.Revert(redo))
			c.want(before)
			c.must(redo.Revert(emptyJournal(t)))
			c.want(after)
		})
	}
}

func TestRevertSparesWhatTheCommandDidNotChange(t *testing.T) {
	c := start(t, map[string]string{"opened": "A"})
	c.save("opened")
	c.mkdir("new")
	c.must(os.WriteFile(c.at("new/theirs"), []byte("B"), 0o600))
	files := c.snapshot()
	before, _ := os.Stat(c.at("opened"))
	c.must(c.Revert(emptyJournal(t)))
	c.want(files)
	if after, _ := os.Stat(c.at("opened")); !os.SameFile(before, after) {
		t.Error("a file that was never written was replaced")
	}
}

func TestAFailedRevertCanBeTriedAgain(t *testing.T) {
	c := start(t, map[string]string{"log": "old", "d/a": "A", "b": "B"})
	before := c.snapshot()
	c.move("log", "log.1")
	c.write("log", "new")
	c.move("d/a", "b")
	c.must(os.Rename(c.at("d"), c.at("aside")))
	c.must(os.Symlink("aside", c.at("d")))
	if err := c.Revert(emptyJournal(t)); err == nil {
		t.Fatal("the revert followed a link")
	}
	if now := c.snapshot(); now["/log"] != before["/log"] || now["/b"] != before["/d/a"] {
		t.Errorf("got %q, want the log put back and the moved file kept", now)
	}
	if _, err := Open(c.path, c.box); !errors.Is(err, ErrInUse) {
		t.Errorf("got %v, want the journal still locked", err)
	}
	c.must(c.Close())
	c.must(os.Remove(c.at("d")))
	c.must(os.Rename(c.at("aside"), c.at("d")))
	c.must(c.undo())
	c.want(before)
}

func TestLost(t *testing.T) {
	content := strings.Repeat("x", 100)
	c := start(t, map[string]string{"removed": content, "wiped": content, "edited": content, "folder": content, "d/moved": content})
	c.remove("removed", "folder")
	c.mkdir("folder")
	c.write("wiped", content[:10])
	c.write("edited", content[:11])
	c.write("d/moved", content)
	c.move("d", "e")
	if got, want := c.Lost(), []string{c.at("folder"), c.at("removed"), c.at("wiped")}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if paths := c.Paths(); !c.Counts(c.at("e/moved")) || c.Counts(c.at("d/moved")) || len(paths) != 7 {
		t.Errorf("the rename was not followed: %v", paths)
	}
}

func TestLostFollowsEachFileThroughItsNames(t *testing.T) {
	content := strings.Repeat("x", 100)
	c := start(t, map[string]string{"a": content, "b": content, "c": content, "saved": content, "new": content, "old": content})
	for _, name := range []string{"a", "b", "c"} {
		c.move(name, "one")
	}
	c.write("one", content)
	c.move("saved", "saved~")
	c.write("saved", content)
	c.remove("saved~")
	c.move("saved", "filed")
	c.move("new", "old")
	c.write("old", content)
	want := []string{c.at("a"), c.at("b")}
	if got := c.Lost(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	c.must(c.Close())
	read := c.open()
	defer read.Close()
	if got := read.Lost(); !slices.Equal(got, want) {
		t.Errorf("got %v from the stored journal, want %v", got, want)
	}
}

func TestATornTailIsIgnored(t *testing.T) {
	c := start(t, map[string]string{"a": "A", "b": "canary"})
	c.remove("a")
	whole := len(c.stored())
	c.remove("b")
	c.must(c.Close())
	stored := c.stored()
	if bytes.Contains(stored, []byte("canary")) {
		t.Error("content is stored in the clear")
	}
	// A crash cuts the file short, or leaves zeros from some point on.
	for cut := 0; cut < len(stored); cut++ {
		for _, data := range [][]byte{stored[:cut], slices.Concat(stored[:cut], make([]byte, len(stored)-cut))} {
			if bytes.HasPrefix(data, stored[:cut+1]) {
				continue // the byte was a zero anyway
			}
			c.must(os.WriteFile(c.path, data, 0o600))
			j, err := Open(c.path, c.box)
			if err != nil {
				t.Fatalf("cut at %d of %d: %v", cut, len(data), err)
			}
			if want := min(cut/whole, 1); len(j.records) != want {
				t.Errorf("cut at %d: got %d records, want %d", cut, len(j.records), want)
			}
			j.file.Close()
		}
	}
}

func TestOpenRefuses(t *testing.T) {
	c := start(t, map[string]string{"a": "A"})
	c.remove("a")
	refused := func(key byte, want string) {
		t.Helper()
		if _, err := Open(c.path, boxOf(key)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	refused(1, "still running")
	c.must(c.Close())
	refused(2, "does not match the key")
	damaged := c.stored()
	damaged[len(formatLine)+10] ^= 1
	c.must(os.WriteFile(c.path, damaged, 0o600))
	refused(1, "is damaged")
	c.must(os.WriteFile(c.path, []byte("cikada journal 2\n"), 0o600))
	refused(1, "not a journal")
}

func TestAFailedSaveLeavesNoRecord(t *testing.T) {
	c := start(t, map[string]string{"a": "A", "huge": ""})
	info, _ := os.Lstat(c.at("a"))
	if err := c.Save(c.at("a"), info, "", func() (*os.File, error) { return os.Open(c.dir) }, true); err == nil {
		t.Error("a file that cannot be read was saved")
	}
	c.must(os.Truncate(c.at("huge"), MaxFileSize+1))
	info, _ = os.Lstat(c.at("huge"))
	if err := c.SavePath(c.at("huge"), info, true); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v, want ErrTooLarge", err)
	}
	if !c.Empty() || string(c.stored()) != formatLine {
		t.Errorf("the journal holds %q", c.stored())
	}
}
