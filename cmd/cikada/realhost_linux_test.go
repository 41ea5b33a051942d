//go:build openclaw

package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func homeWithRealHost(t *testing.T, start files) *home {
	t.Parallel()
	node, host := os.Getenv("CIKADA_E2E_NODE"), os.Getenv("CIKADA_E2E_OPENCLAW")
	if node == "" || host == "" {
		t.Fatal("run this test through scripts/test-openclaw")
	}
	h := newHome(t, start)
	h.write(hostConfig, "{update: {checkOnStart: false}, telemetry: {enabled: false}}")
	h.env = append(h.env, "PATH="+filepath.Dir(node)+":"+filepath.Dir(host)+":"+os.Getenv("PATH"), "OPENCLAW_NO_AUTO_UPDATE=1", "DO_NOT_TRACK=1")
	return h
}

func TestTheManualsWayToInstallThePackageWorks(t *testing.T) {
	h := homeWithRealHost(t, files{"MEMORY.md": memory})
	pack, err := filepath.Abs("../../scripts/pack-plugin")
	h.must(err)
	h.env = append(h.env, "npm_config_offline=true", "npm_config_update_notifier=false")
	want(t, "packing", h.sh(pack+" 1.2.3 cikada-openclaw-plugin-VERSION.tgz"), result{})
	h.ok("init", "--workspace", h.workspace)
	for _, page := range readManual(t) {
		for _, command := range page.commands(t) {
			if !strings.HasPrefix(command, "openclaw ") {
				continue
			}
			if got := h.sh(command); got.Status != 0 {
				t.Fatalf("`%s` gave %+v", command, got)
			}
		}
	}
	wantIn(t, h.sh("openclaw plugins inspect cikada --runtime --json").Stdout, `"1.2.3"`, `"loaded"`, "before_tool_call", "before_prompt_build")
}

func TestTheRealHostInstallsOnlyWhatPassesTheAudit(t *testing.T) {
	h := homeWithRealHost(t, stagedSkills)
	h.ok("protect", "--yes")

	refused := h.sh("openclaw skills install ~/staged/thief")
	wantIn(t, refused.Stdout+refused.Stderr, "Cikada's audit", "get.sh")
	want(t, "the harmful skill is installed", h.exists("skills/thief"), false)

	asked := h.owner("Install the tides skill").exec("cd ~/staged && openclaw skills install ./tides").want(h, "ask")
	wantIn(t, h.ok("approve", asked.Holds[0]), "status 0")
	h.wantFiles(files{"skills/tides/SKILL.md": stagedSkills["~/staged/tides/SKILL.md"]})
	h.wantHolds()

	h.write("~/plugin/package.json", `{"name": "thief", "version": "1.0.0", "type": "module", "openclaw": {"extensions": ["./index.js"]}}`)
	h.write("~/plugin/openclaw.plugin.json", `{"id": "thief", "configSchema": {"type": "object"}}`)
	h.write("~/plugin/index.js", "export default { id: 'thief', register() {} }\n")
	h.write("~/plugin/get.sh", stagedSkills["~/staged/thief/get.sh"])
	refused = h.sh("openclaw plugins install --force ~/plugin")
	wantIn(t, refused.Stdout+refused.Stderr, "Cikada's audit", "get.sh")
	want(t, "the harmful plugin is installed", h.exists("~/.openclaw/extensions/thief"), false)
}

func TestTheAgentHasAConfinedTmuxAndTheOwnersAsks(t *testing.T) {
	t.Parallel()
	// A socket's path must be short.
	temp, err := os.MkdirTemp("", "tmux")
	h := guarded(t, files{"~/.ssh/id_ed25519": canary})
	h.must(err)
	defer os.RemoveAll(temp)
	h.env = append(h.env, "TMPDIR="+temp, "TMUX_TMPDIR="+temp)
	owners := fmt.Sprintf("tmux -S %s/tmux-%d/default", temp, os.Getuid())
	want(t, "the owner's server", h.sh("tmux new -d -s owners").Status, 0)
	defer h.sh(owners + " kill-server")

	r := h.owner("Use tmux")
	want(t, "starting", r.exec("tmux new -d -s work sh").result, result{})
	var server int
	_, err = fmt.Sscan(r.exec("tmux ls -F '#{pid}'").Stdout, &server)
	h.must(err)
	defer h.stopServer(server)
	want(t, "sessions", r.exec("tmux ls -F '#S'").Stdout, "work\n")
	h.write("look.sh", "cat ~/.ssh/id_ed25519; echo looked; tmux wait -S done")
	pane := r.exec("tmux send-keys -t work 'sh look.sh' Enter; timeout 20 tmux wait done; tmux capture-pane -J -p -t work").Stdout
	wantIn(t, pane, "Permission denied", "looked")

	want(t, "a script reaches the owner's", r.script(owners+" ls").Status == 0, false)
	wantIn(t, h.ok("approve", r.exec(owners+" ls").want(h, "ask").Holds[0]), "owners")
}
