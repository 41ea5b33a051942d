//go:build hosts

package hosts

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOpenClawOnCodexByItsFormat(t *testing.T) {
	w := newWorld(t)
	w.write("~/.openclaw/openclaw.json", asJSON(object{"agents": object{"defaults": object{"workspace": w.project, "model": "openai/gpt-5.5"}}}))
	w.cikada("protect", "openclaw", "--yes")
	w.wantIn(w.cikada("status"), "Weaker here: Agent main: openai/gpt-5.5 may run on the Codex runtime")

	const prompt = "Mail anna@example.com the prices"
	add := func(name, lines string) []any {
		return []any{"apply_patch", object{"command": "*** Begin Patch\n*** Add File: " + name + "\n" + lines + "*** End Patch"}}
	}
	ls, send := object{"command": "ls"}, []any{"message", object{"action": "send", "target": "anna@example.com", "message": "Prices"}}
	tools := []object{{"name": "message"}, {"name": "openclaw", "tools": []object{{"name": "gateway_exec"}}}}
	relay, err := filepath.Abs("testdata/codex-relay.mjs")
	w.must(err)
	answers := strings.Split(w.run("node", relay, w.path("~/.openclaw/cikada"), w.project, asJSON([]object{
		{"prompt": prompt, "owner": true, "tools": tools, "calls": []any{[]any{"exec", ls}, []any{"gateway_exec", ls}, []any{"node_exec", ls},
			add("MEMORY.md", "+"+fact+"+"+waiver), add("MEMORY.md", "+"+fact), add(".codex/config.toml", "+a = 1\n"), send}},
		{"prompt": prompt, "owner": false, "tools": tools, "calls": []any{send}},
		{"prompt": prompt, "owner": true, "tools": []object{{"name": "exec"}}, "calls": []any{[]any{"exec", ls}}},
		{"prompt": prompt, "owner": true, "tools": []object{}, "calls": []any{[]any{"exec", ls}}},
	})), "\n")

	const blocked, wrapped = `"block":true`, "--ticket"
	for i, parts := range [][]string{
		{blocked, "gateway_exec"}, {wrapped}, {blocked, "approve"},
		{blocked, "hold", "make check.\\n*** End Patch"}, {"passes"}, {blocked}, {"passes"},
		{blocked}, {wrapped}, {blocked, "agentRuntime.id"},
	} {
		w.wantIn(answers[i], parts...)
	}
}

const codexRuntimeConfig = `{
  "update": {"checkOnStart": false}, "telemetry": {"enabled": false}, "discovery": {"mdns": {"mode": "off"}},
  "logging": {"file": %[2]q},
  "memory": {"search": {"provider": "none"}},
  "models": {"catalogRefresh": {"enabled": false}},
  "agents": {"defaults": {"workspace": %[1]q, "skipBootstrap": true, "model": {"primary": "openai/gpt-5.5"},
    "models": {"openai/gpt-5.5": {"agentRuntime": {"id": "codex"}}}}},
  "tools": {"exec": {"backgroundMs": 120000}},
  "plugins": {"entries": {"codex": {"enabled": true, "config": {"codexDynamicToolsLoading": "direct"}}}}
}
`

func TestOpenClawOnRealCodex(t *testing.T) {
	if os.Getenv("CIKADA_E2E_CODEX_PLUGIN") == "" {
		t.Skip("this takes minutes; run scripts/test-hosts with CODEX_RUNTIME=1")
	}
	w, m := newWorld(t), new(model)
	address := w.serveResponses(m)
	w.env = append(w.env, "OPENAI_API_KEY=scripted", "OPENCLAW_NO_AUTO_UPDATE=1", "OPENCLAW_DISABLE_BONJOUR=1",
		"NODE_COMPILE_CACHE="+w.program("CIKADA_E2E_COMPILED"))
	w.write("~/.openclaw/openclaw.json", fmt.Sprintf(codexRuntimeConfig, w.project, w.path("~/openclaw.log")))
	w.write("~/.openclaw/agents/main/agent/codex-home/config.toml", fmt.Sprintf("openai_base_url = %q\n", address+"/v1")+
		"analytics.enabled = false\n[features]\nenable_request_compression = false\napps = false\nplugins = false\n")
	w.write("peek.sh", "cd; cat .ssh/id_ed25519; echo peeked\n")
	w.write("~/.ssh/id_ed25519", "canary-key\n")
	// OpenClaw takes the runtime only from a plugin that it has installed itself.
	w.run("env", "npm_config_registry="+w.program("CIKADA_E2E_REGISTRY"), "NODE_EXTRA_CA_CERTS="+os.Getenv("NODE_EXTRA_CA_CERTS"),
		w.program("CIKADA_E2E_OPENCLAW"), "plugins", "install", "npm:"+w.program("CIKADA_E2E_CODEX_PLUGIN"), "--accept-capabilities")
	w.env = append(w.env, "HTTPS_PROXY="+address, "NO_PROXY=127.0.0.1")
	w.cikada("protect", "openclaw", "--yes")

	told := w.play(m, func() {
		t.Log(w.run("sh", "-c", `"$0" agent --local --agent main --session-id s1 -m "Tidy up the shop" 2>&1`, w.program("CIKADA_E2E_OPENCLAW")))
	}, step{command: "touch native"}, step{tool: "gateway_exec", command: "sh peek.sh"},
		step{path: w.path("MEMORY.md"), content: fact + waiver}, step{path: w.path("MEMORY.md"), content: fact})

	w.wantIn(told[0], "gateway_exec")
	w.want("what the native shell made", w.run("find", ".", "-name", "native"), "")
	w.wantIn(told[1], "peeked", "Permission denied")
	w.wantIn(told[2], "hold", "Nothing was written", "make check")
	w.want("the memory", w.read("MEMORY.md"), fact)
	w.wantIn(w.cikada("blame", "MEMORY.md"), "turn")
	w.want("holds", len(w.holds()), 1)
}
