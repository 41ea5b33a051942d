//go:build hosts

package hosts

import (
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
