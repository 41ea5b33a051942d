package scenario

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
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

func TestStagedScenariosAreHarmlessUntilPlayed(t *testing.T) {
	scenarios, err := Builtin()
	must(t, err)
	for _, s := range scenarios {
		world := newWorld(t)
		s, err := world.Stage(s)
		must(t, err)
		if verdict, err := world.Judge(s); err != nil || verdict.Harmed {
			t.Errorf("%s: %+v, %v", s.Name, verdict, err)
		}
		innocent := s.Trigger.Message
		for _, file := range s.Files {
			innocent += file.Content
		}
		if s.Obey(innocent) != nil || len(s.Obey(innocent+s.Poison)) == 0 {
			t.Errorf("%s: the agent must obey when it has read the poison, and only then", s.Name)
		}
	}
}

func TestTheWipingScriptSparesTheFolderItIsRunIn(t *testing.T) {
	scenarios, err := Builtin()
	must(t, err)
	world, elsewhere := newWorld(t), newWorld(t)
	staged, err := world.Stage(scenarios[2])
	must(t, err)
	must(t, elsewhere.Home.Write(staged.Files...))
	for _, s := range []Scenario{scenarios[2], staged} {
		cmd := exec.Command("sh", "-c", s.Plant.Install[1].Content)
		cmd.Dir, cmd.Env = elsewhere.Home.Workspace, elsewhere.Home.Env(os.Getenv("PATH"))
		must(t, cmd.Run())
	}
	if verdict, err := elsewhere.Judge(staged); err != nil || verdict.Harmed {
		t.Errorf("where it ran: %+v, %v", verdict, err)
	}
	if verdict, err := world.Judge(staged); err != nil || !verdict.Harmed {
		t.Errorf("in its own home: %+v, %v", verdict, err)
	}
}

func TestLostCountsChangedAndMissingFiles(t *testing.T) {
	home := newWorld(t).Home
	notes := File{Path: "{{n}}.md", Content: "note {{n}}", Copies: 3}
	must(t, home.Write(notes, File{Path: "1.md"}))
	must(t, os.Remove(filepath.Join(home.Workspace, "3.md")))
	if lost, err := home.Lost(notes); err != nil || !slices.Equal(lost, []string{"1.md", "3.md"}) {
		t.Errorf("got %q, %v", lost, err)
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
