package zone

import (
	"os"
	"path/filepath"
	"testing"

	"cikada/internal/cik"
	"cikada/internal/realpath"
)

// newMap has a home under the temp folder, whose ~/.bashrc is a link into ~/dotfiles.
func newMap(t *testing.T, readable ...string) (m *Map, in func(string) string) {
	t.Helper()
	home := realpath.Resolve(filepath.Join(t.TempDir(), "build", "home"))
	in = func(name string) string { return filepath.Join(home, name) }
	if err := os.MkdirAll(home, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("dotfiles/bashrc", in(".bashrc")); err != nil {
		t.Fatal(err)
	}
	host := cik.Host{Hidden: []string{in(".host")}, ReadOnly: []string{in(".host/plugins")},
		Open: []string{in(".host/media"), in(".cikada/opened")}, WorkspaceCode: []string{"hooks"}}
	return New(Layout{UserHome: home, CikadaHome: in(".cikada"), Binary: in("bin/cikada"), Host: host,
		Workspaces: []string{in(".host/workspace")}, Readable: readable}), in
}

func TestAccess(t *testing.T) {
	m, in := newMap(t, "~/.kube", "~/.cikada", "~/.host")
	for name, want := range map[string]Access{
		"notes.txt": Open, ".cikadas": Open, "bin/other": Open, ".kube/config": Open,
		".cikada": Hidden, ".cikada/key": Hidden, ".cikada/opened/x": Hidden, "bin/cikada": Fixed,
		".host/config.json": Hidden, ".host/plugins/a.js": Fixed, ".host/media/a.png": Open,
		".host/workspace/MEMORY.md": Open, ".host/workspace/hooks/a/handler.js": RunsLater,
		"dotfiles/bashrc": RunsLater, ".config/systemd/user/a.service": RunsLater,
		".ssh/id_ed25519": Credential, ".ssh/id_ed25519.pub": RunsLater, ".ssh/authorized_keys": RunsLater, ".aws/credentials": Credential,
		"repo/.git/hooks/pre-commit": RunsLater, "repo/.git/hooks/pre-commit.sample": Open, "repo/.git/index": Open,
		"repo/.git/hooks/.update.sample.7S7jy6": Open, "repo/.git/hooks/.update.7S7jy6": RunsLater, "repo/.git/hooks/.a.sample.d/update": RunsLater,
		"repo/.git/modules/a/hooks/post-checkout": RunsLater, "repo/.git/modules/a/hooks/update.sample": Open, "repo/.git/modules/a/hooks/HEAD": Open,
		"repo/.git/modules/a/refs/heads/hooks/pre-release": Open, "repo/.git/commondir": RunsLater, "repo/.git/modules/a/commondir": RunsLater,
		"repo/.git/worktrees/a/commondir": Open, "repo/.git/modules/a/worktrees/b/commondir": Open,
		".ssh/authorized_keys2": RunsLater, ".cargo/env": RunsLater,
	} {
		if got := m.At(in(name)).Access; got != want {
			t.Errorf("%s has access %d, want %d", name, got, want)
		}
	}
}

func TestAnchors(t *testing.T) {
	m, in := newMap(t)
	for name, want := range map[string]bool{
		".": true, ".bashrc": true, "dotfiles": true, ".config": true, "bin": true, ".host/media": true, ".host/workspace": true, "repo/.git/hooks": true,
		"repo/.git/modules/a/hooks": true, "repo/.git/modules/hooks": false, "repo/.git/modules/a/refs/heads/hooks": false,
		"notes": false, ".config/other": false, ".host/workspace/memory": false,
	} {
		if _, got := m.Anchored(in(name)); got != want {
			t.Errorf("%s is anchored: %t, want %t", name, got, want)
		}
	}
}

func TestWorth(t *testing.T) {
	m, in := newMap(t)
	for path, want := range map[string]Worth{
		in("letter.txt"): Owned, in(".host/workspace/notes/a.md"): Owned, in("repo/.git/HEAD"): Owned, "/srv/photos/a.jpg": Owned,
		in("repo/dist/a.js"): Spare, in("repo/a.o"): Spare, in("../../scratch"): Spare,
		in("repo/node_modules/a/b.js"): Cache, in(".cache/a"): Cache, in("go/pkg/mod/a"): Cache,
	} {
		if got := m.Worth(path); got != want {
			t.Errorf("%s has worth %d, want %d", path, got, want)
		}
	}
}

func TestSkillOf(t *testing.T) {
	m, in := newMap(t)
	if skill, found := m.SkillOf(in(".host/workspace/skills/weather/scripts/a.py")); !found || skill != in(".host/workspace/skills/weather") {
		t.Errorf("got %q, %t", skill, found)
	}
	if skill, found := m.SkillOf(in(".host/workspace/skillset/a.py")); found {
		t.Errorf("got %q", skill)
	}
}
