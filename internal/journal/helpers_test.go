package journal

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"cikada/internal/realpath"
	"cikada/internal/seal"
)

// command changes files in its own folder, and journals each step as the supervisor does.
type command struct {
	*Journal
	t   *testing.T
	dir string
}

func boxOf(fill byte) *seal.Box {
	box, _ := seal.New(bytes.Repeat([]byte{fill}, seal.KeySize))
	return box
}

func emptyJournal(t *testing.T) *Journal {
	j := New(filepath.Join(t.TempDir(), "journal"), boxOf(1))
	t.Cleanup(func() { j.Close() })
	return j
}

func start(t *testing.T, files map[string]string) command {
	c := command{emptyJournal(t), t, realpath.Resolve(t.TempDir())}
	for name, content := range files {
		c.must(os.MkdirAll(filepath.Dir(c.at(name)), 0o750))
		c.must(os.WriteFile(c.at(name), []byte(content), 0o640))
	}
	return c
}

func (c command) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c command) at(name string) string { return filepath.Join(c.dir, name) }

func (c command) save(name string) bool {
	info, err := os.Lstat(c.at(name))
	if err == nil {
		c.must(c.SavePath(c.at(name), info, true))
	}
	return err == nil
}

func (c command) remove(names ...string) {
	for _, name := range names {
		c.save(name)
		c.must(os.Remove(c.at(name)))
	}
}

func (c command) write(name, content string) {
	if !c.save(name) {
		c.must(c.Created(c.at(name)))
	}
	c.must(os.WriteFile(c.at(name), []byte(content), 0o600))
}

func (c command) mkdir(name string) {
	c.must(c.Created(c.at(name)))
	c.must(os.Mkdir(c.at(name), 0o700))
}

func (c command) move(from, to string) {
	info, err := os.Lstat(c.at(from))
	c.must(err)
	c.save(to)
	c.must(c.Moved(c.at(from), c.at(to), info.Mode(), true))
	c.must(os.Rename(c.at(from), c.at(to)))
}

func (c command) open() *Journal {
	c.t.Helper()
	j, err := Open(c.path, c.box)
	c.must(err)
	return j
}

// undo reverts the journal as another process would.
func (c command) undo() error {
	j := c.open()
	defer j.Close()
	return j.Revert(emptyJournal(c.t))
}

func (c command) stored() []byte {
	data, err := os.ReadFile(c.path)
	c.must(err)
	return data
}

// snapshot describes each file by its mode, and its content or target.
func (c command) snapshot() map[string]string {
	found := map[string]string{}
	c.must(filepath.Walk(c.dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		content, _ := os.Readlink(path)
		if info.Mode().IsRegular() {
			data, _ := os.ReadFile(path)
			content = string(data)
		}
		found[path[len(c.dir):]] = fmt.Sprint(info.Mode(), " ", content)
		return nil
	}))
	return found
}

func (c command) want(want map[string]string) {
	c.t.Helper()
	if got := c.snapshot(); !maps.Equal(got, want) {
		c.t.Errorf("got %.60q, want %.60q", got, want)
	}
}
