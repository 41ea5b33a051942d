package gitnotes

import (
	"bytes"
	"crypto/sha1" //nolint:gosec // git's own hash
	"reflect"
	"strings"
	"testing"
)

func inMemory() *repository { return &repository{newHash: sha1.New, fresh: map[objectID]object{}} }

// FuzzTree wants a tree to be written as it was read, or a rewrite would change notes that it does not mean to.
func FuzzTree(f *testing.F) {
	f.Add([]byte("100644 ab\x00" + strings.Repeat("\x01", 20) + "40000 c d\x00" + strings.Repeat("\x00", 20)))
	f.Fuzz(func(t *testing.T, content []byte) {
		r := inMemory()
		entries, whole := r.parseTree(content)
		if written := r.fresh[r.addTree(entries)].content; !bytes.HasPrefix(content, written) || whole != (len(written) == len(content)) {
			t.Fatalf("it is written as %q, and whole is %v", written, whole)
		}
	})
}

// FuzzCommit wants a rewritten commit to keep its tree, its parents and its message.
func FuzzCommit(f *testing.F) {
	f.Add([]byte("tree a\nparent b\nparent c\nauthor A <a@example.com> 1 +0000\ngpgsig x\n y\n\nNotes\n\nparent d\n"))
	f.Fuzz(func(t *testing.T, content []byte) {
		r, read := inMemory(), parseCommit(content)
		if read.tree == "" {
			return
		}
		again := parseCommit(r.fresh[r.addCommit(read)].content)
		if _, message, _ := strings.Cut(string(content), "\n\n"); again.tree != read.tree || !reflect.DeepEqual(again.parents, read.parents) || !strings.HasSuffix(again.rest, message) {
			t.Fatalf("%+v is written as %+v", read, again)
		}
	})
}

func FuzzReflog(f *testing.F) {
	f.Add([]byte("a b A <a@example.com> 1 +0000\tnotes: added  by a\n\nb"))
	f.Fuzz(func(t *testing.T, content []byte) {
		if written := joinLog(splitLog(content), nil); !bytes.Equal(written, content) {
			t.Fatalf("it is written as %q", written)
		}
	})
}
