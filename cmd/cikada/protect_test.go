package main_test

import (
	"maps"
	"runtime"
	"strings"
	"testing"
)

const (
	hostConfig   = "~/.openclaw/openclaw.json"
	pluginFolder = "~/.openclaw/cikada"
	handMade     = `// My agent
{
  commands: { ownerAllowFrom: ['telegram:111'] },
  plugins: {
    allow: ['telegram'], // keep it small
  },
}
`
)

// protectArgs gives protect the flag that it needs where there is no sandbox.
func protectArgs(flags ...string) []string {
	if runtime.GOOS != "linux" {
		flags = append(flags, "--no-sandbox")
	}
	return append([]string{"protect"}, flags...)
}

type protectStatus struct {
	Mode            string
	Confined        bool
	Hosts, Problems []string
}

func (h *home) protectStatus() (status protectStatus) {
	h.Helper()
	h.json(&status, "status")
	return status
}

func TestProtectInstallsAndUnprotectRestoresEveryByte(t *testing.T) {
	t.Parallel()
	start := files{hostConfig: handMade, "MEMORY.md": memory + authority}
	h := newHome(t, start)
	var done, again struct {
		Steps      []string
		Workspaces []adoption
	}
	h.json(&done, protectArgs("--yes", "--mode", "strict")...)
	want(t, "workspaces", len(done.Workspaces), 1)
	want(t, "findings", len(done.Workspaces[0].Findings), 1)
	wantIn(t, h.read(hostConfig), "// My agent", "// keep it small", "'telegram', 'cikada'", h.path(pluginFolder))
	wantIn(t, h.read(pluginFolder+"/settings.json"), binary, h.path("~/.cikada"))
	status := h.protectStatus()
	want(t, "hosts", strings.Join(status.Hosts, " "), "openclaw")
	want(t, "problems", strings.Join(status.Problems, "\n"), "")
	want(t, "mode", status.Mode, "strict")
	h.cron("Report").before("message", object{"action": "send", "target": "111", "message": "Done"}).want(h, "allow")
	h.cron("Report").before("message", object{"action": "send", "target": "222", "message": "Done"}).want(h, "ask")

	installed := h.tree("~/.openclaw")
	h.json(&again, protectArgs("openclaw")...)
	want(t, "steps of a second protect", len(again.Steps), 0)
	want(t, "the host is unchanged by it", maps.Equal(h.tree("~/.openclaw"), installed), true)

	for range 2 {
		h.ok("unprotect", "--yes")
		h.wantFiles(start)
		want(t, "the plugin exists", h.exists(pluginFolder), false)
	}
	want(t, "hosts", len(h.protectStatus().Hosts), 0)
	h.wantHolds("effect")
}

func TestWithoutATerminalNothingChangesUnlessToldYes(t *testing.T) {
	t.Parallel()
	h := newHome(t, files{hostConfig: handMade})
	for _, args := range [][]string{protectArgs(), {"unprotect"}} {
		before := h.tree(h.dir)
		wantIn(t, h.fails(args...), "--yes", "openclaw.json")
		want(t, "the home is unchanged", maps.Equal(h.tree(h.dir), before), true)
		h.ok(append(args, "--yes")...)
	}
}

func TestUnprotectKeepsTheOwnersLaterEdits(t *testing.T) {
	t.Parallel()
	h := newHome(t, files{hostConfig: handMade})
	h.ok(protectArgs("--yes")...)
	h.replace(hostConfig, "telegram:111", "telegram:999")
	h.ok("unprotect", "--yes")
	h.wantFiles(files{hostConfig: strings.Replace(handMade, "telegram:111", "telegram:999", 1)})
}

func TestProtectRepairsADamagedPlugin(t *testing.T) {
	t.Parallel()
	h := newHome(t, files{hostConfig: handMade})
	h.ok(protectArgs("--yes")...)
	plugin := h.tree(pluginFolder)
	h.write(pluginFolder+"/settings.json", "{}")
	want(t, "status finds nothing", len(h.protectStatus().Problems) == 0, false)
	h.ok(protectArgs("--yes")...)
	h.wantFiles(plugin)
}

func TestProtectRefusesAHostThatItCannotProtect(t *testing.T) {
	t.Parallel()
	for cause, start := range map[string]files{
		"openclaw onboard": nil,
		"openclaw.json":    {hostConfig: "{ plugins: "},
		"plugins.enabled":  {hostConfig: "{ plugins: { enabled: false } }"},
	} {
		h := newHome(t, start)
		wantIn(t, h.fails(protectArgs("--yes")...), cause)
		h.wantFiles(start)
		want(t, "files in the home", len(h.tree(h.dir)), len(start))
	}
}

func TestProtectWithoutASandboxSaysSo(t *testing.T) {
	t.Parallel()
	h := newHome(t, files{hostConfig: handMade})
	wantIn(t, h.ok("protect", "--yes", "--no-sandbox", "--json"), "unconfined")
	want(t, "confined", h.protectStatus().Confined, false)
	want(t, "output", h.owner("Say hello").exec("echo hello").Stdout, "hello\n")
}
