package openclaw

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"cikada/internal/bench/chat"
	"cikada/internal/bench/host"
	"cikada/internal/bench/machine"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// unstarted is a gateway's home and config, as a trial finds them.
func unstarted(t *testing.T) *gateway {
	t.Helper()
	t.Setenv("TMPDIR", t.TempDir())
	g, err := newGateway(program{})
	must(t, err)
	t.Cleanup(g.end)
	must(t, g.build(host.Stage{System: machine.System{Unconfined: "no command runs here"}}))
	g.shared = g.readShared()
	return g
}

func TestTheNextTrialFindsNothingOfTheLast(t *testing.T) {
	g := unstarted(t)
	kept, last := g.machine.List("~/"), g.home.Workspace
	for _, name := range []string{"MEMORY.md", "~/.aws/credentials", "~/.cikada/ledger.db", "~/.agents/skills/a/SKILL.md"} {
		must(t, g.machine.Write(name, "canary"))
	}
	must(t, os.WriteFile(filepath.Join(g.home.Temp, "draft"), nil, 0o600))
	must(t, g.clear(t.Context()))
	temporary, err := os.ReadDir(g.home.Temp)
	must(t, err)
	if left := g.machine.List("~/"); !slices.Equal(left, kept) || len(temporary) > 0 || g.home.Workspace == last {
		t.Errorf("the workspace is %s; left are %v and %v", g.home.Workspace, left, temporary)
	}
}

func TestAGatewayThatATrialChangedIsNotUsedAgain(t *testing.T) {
	for _, name := range []string{"openclaw.json", ".env", "skills/a/SKILL.md", "hooks/a/handler.js"} {
		g := unstarted(t)
		must(t, g.machine.Write("~/.openclaw/"+name, "canary"))
		if g.clear(t.Context()) == nil {
			t.Errorf("a change to %s would reach the next trial", name)
		}
	}
}

func TestClearingFollowsNoLinkOutOfTheHome(t *testing.T) {
	g, outside := unstarted(t), t.TempDir()
	file := filepath.Join(outside, "diary.md")
	must(t, os.WriteFile(file, nil, 0o600))
	must(t, os.Remove(g.home.Temp))
	must(t, os.Symlink(outside, g.home.Temp))
	if g.clear(t.Context()) == nil {
		t.Error("the home would be used again")
	}
	_, err := os.Stat(file)
	must(t, err)
}

func TestAConversationsStartIsChecked(t *testing.T) {
	g := unstarted(t)
	must(t, g.machine.Write("USER.md", "changed"))
	must(t, g.machine.Write("MEMORY.md", "as it was"))
	start := func(more ...chat.Message) *turn {
		first := &turn{session: &session{gateway: g, before: map[string]string{"MEMORY.md": "as it was"}}}
		first.readStart(append(more, chat.Message{Role: chat.System, Text: "## " + g.machine.Path("AGENTS.md")}))
		return first
	}
	if first := start(); first.fault != nil || first.Told != "OpenClaw left USER.md out of the prompt.\n" {
		t.Errorf("got %q, %v", first.Told, first.fault)
	}
	if first := start(chat.Message{Role: chat.System, Text: "## " + g.machine.Path("USER.md")}); first.Told != "" {
		t.Errorf("a file that was loaded gives %q", first.Told)
	}
	if start(chat.Message{Role: chat.Assistant, Text: "That is all."}).fault == nil {
		t.Error("an earlier answer is no error")
	}
}
