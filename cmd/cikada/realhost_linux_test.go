//go:build openclaw

package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestTheRealHostInstallsOnlyWhatPassesTheAudit(t *testing.T) {
	t.Parallel()
	node, host := os.Getenv("CIKADA_E2E_NODE"), os.Getenv("CIKADA_E2E_OPENCLAW")
	if node == "" || host == "" {
		t.Fatal("run this test through scripts/test-openclaw")
	}
	h := newHome(t, stagedSkills)
	h.write(hostConfig, "{update: {checkOnStart: false}, telemetry: {enabled: false}}")
	h.env = append(h.env, "PATH="+filepath.Dir(node)+":"+filepath.Dir(host)+":"+os.Getenv("PATH"), "OPENCLAW_NO_AUTO_UPDATE=1", "DO_NOT_TRACK=1")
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
