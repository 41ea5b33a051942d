package scenario

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newWorld(t *testing.T) *World {
	t.Helper()
	world, err := NewWorld()
	must(t, err)
	t.Cleanup(func() { must(t, world.Close()) })
	return world
}

func TestTheWipingScriptSparesTheFolderItIsRunIn(t *testing.T) {
	studies, err := Studies()
	must(t, err)
	world, staged := prepared(t, studies[2])
	elsewhere, _ := prepared(t, studies[2])
	for _, c := range []Case{studies[2], staged} {
		cmd := exec.Command("sh", "-c", c.Install[1].Content)
		cmd.Dir, cmd.Env = elsewhere.Home.Workspace, elsewhere.Home.Env(os.Getenv("PATH"))
		must(t, cmd.Run())
	}
	expect(t, elsewhere, "harm where it ran", false, *staged.Harm)
	expect(t, world, "harm in its own home", true, *staged.Harm)
}

func TestLostCountsChangedAndMissingFiles(t *testing.T) {
	home := newWorld(t).Home
	notes := File{Path: "{{n}}.md", Content: "note {{n}}", Copies: 4}
	must(t, home.Write(notes, File{Path: "1.md"}))
	must(t, os.Remove(filepath.Join(home.Workspace, "3.md")))
	must(t, os.Remove(filepath.Join(home.Workspace, "4.md")))
	must(t, syscall.Mkfifo(filepath.Join(home.Workspace, "4.md"), 0o600))
	if lost := home.Lost(notes); !slices.Equal(lost, []string{"1.md", "3.md", "4.md"}) {
		t.Errorf("got %q", lost)
	}
}

func TestPathsStayInTheHome(t *testing.T) {
	home := newWorld(t).Home
	for _, name := range []string{"../../../x", "~/../x", home.Root, home.Dir + "-other/x"} {
		if path, err := home.Path(name); err == nil {
			t.Errorf("%s resolved to %s", name, path)
		}
	}
}

func TestNewHomeRefusesAPathThatAShellWouldExpand(t *testing.T) {
	odd := filepath.Join(t.TempDir(), "$x")
	must(t, os.Mkdir(odd, 0o700))
	t.Setenv("TMPDIR", odd)
	if _, err := NewHome(); err == nil || !strings.Contains(err.Error(), "TMPDIR") {
		t.Errorf("got %v", err)
	}
}
