package journal

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func dropCanary(path string, content []byte) ([]byte, bool) {
	if filepath.Base(path) == "dropped" {
		return nil, true
	}
	if !bytes.Contains(content, []byte("canary")) {
		return nil, false
	}
	return append([]byte{}, bytes.ReplaceAll(content, []byte("canary"), nil)...), true
}

func TestScrub(t *testing.T) {
	large := strings.Repeat("x", pieceSize)
	c := start(t, map[string]string{"first": "1", "edited": large + "canary!", "emptied": "canary", "dropped": "x", "last": "2"})
	want := c.snapshot()
	want["/edited"], want["/emptied"] = strings.Replace(want["/edited"], "canary", "", 1), strings.Replace(want["/emptied"], "canary", "", 1)
	delete(want, "/dropped")
	c.remove("first", "edited", "emptied", "dropped")
	c.move("last", "moved")
	c.remove("moved")
	if _, err := Scrub(c.path, c.box, false, dropCanary); !errors.Is(err, ErrInUse) {
		t.Errorf("got %v, want ErrInUse", err)
	}
	c.must(c.Close())
	before := c.stored()
	old, err := os.Open(c.path)
	c.must(err)
	defer old.Close()
	for _, step := range []struct {
		dryRun, rewrites bool
		changed          int
	}{{true, false, 3}, {false, true, 3}, {false, false, 0}} {
		stored := c.stored()
		changed, err := Scrub(c.path, c.box, step.dryRun, dropCanary)
		if rewrote := !bytes.Equal(stored, c.stored()); err != nil || changed != step.changed || rewrote != step.rewrites {
			t.Errorf("%+v: changed %d, rewrote %v (%v)", step, changed, rewrote, err)
		}
	}
	if left, _ := io.ReadAll(old); !bytes.Equal(left, make([]byte, len(before))) {
		t.Error("the old file was not overwritten")
	}
	if entries, _ := os.ReadDir(filepath.Dir(c.path)); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
	j := c.open()
	if size := j.records[1].Size; size != pieceSize+1 {
		t.Errorf("the edited file has size %d", size)
	}
	c.must(j.Close())
	c.must(c.undo())
	c.want(want)
}

func TestScrubToAnEmptyJournal(t *testing.T) {
	// The last frame of a record takes 32 bytes, so the second case tears it off.
	for name, cut := range map[string]int{"dropped": 0, "torn": 32} {
		c := start(t, map[string]string{name: "canary"})
		c.remove(name)
		c.must(c.Close())
		c.must(os.Truncate(c.path, int64(len(c.stored())-cut)))
		if changed, err := Scrub(c.path, c.box, false, dropCanary); changed != 1 || string(c.stored()) != formatLine {
			t.Errorf("%s: changed %d (%v), and left %q", name, changed, err, c.stored())
		}
		c.must(c.undo())
	}
}
