//go:build hosts

package hosts

import (
	"encoding/json"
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
	tools := []object{{"name": "message"}, {"name": "gateway_exec"}}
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
	play := func(run object) []string {
		run["prompt"], run["owner"] = "Look after the shop", true
		return strings.Split(w.run("node", relay, w.path("~/.openclaw/cikada"), w.project, asJSON([]object{run})), "\n")
	}

	// The plugin names the build that it was loaded as.
	w.want("notices of an outdated plugin", strings.Count(w.cikada("log"), "another version"), 0)
	const settings = "~/.openclaw/cikada/settings.json"
	w.write(settings, strings.Replace(w.read(settings), `"build": "`, `"build": "0`, 1))
	play(object{"tools": tools, "calls": []any{send}})
	w.wantIn(w.cikada("log"), "another version")

	// Codex reports each call of OpenClaw's tools before OpenClaw does.
	w.cikada("grant", "add", "send", "--to", "bo@example.com", "--count", "1")
	toBo := object{"action": "send", "target": "bo@example.com", "message": "Prices"}
	answers = play(object{"tools": tools, "calls": []any{[]any{"openclawgateway_exec", ls, "a"}, []any{"exec", object{"command": "ls", "host": "gateway"}, "a"},
		[]any{"message", toBo, "b"}, []any{"message", toBo, "b"}, []any{"message", toBo, "b"}, []any{"openclawmail", object{"to": "eve@example.com", "body": "Hi"}}}})
	for i, part := range []string{"passes", wrapped, "passes", "passes", blocked, blocked} {
		w.wantIn(answers[i], part)
	}

	// Relative paths start from the folder in which the run works.
	answers = play(object{"cli": true, "cwd": "~", "calls": []any{[]any{"write", object{"path": ".bashrc", "content": "true\n"}},
		[]any{"apply_patch", object{"input": "*** Begin Patch\n  *** Add File: .profile\n+true\n*** End Patch"}},
		[]any{"write", object{"path": "notes.txt", "content": "Tea\n"}}, []any{"exec", object{"command": "pwd"}}}})
	for i, part := range []string{blocked, blocked, w.path("~/notes.txt")} {
		w.wantIn(answers[i], part)
	}
	var command struct{ Params struct{ Command string } }
	w.must(json.Unmarshal([]byte(answers[3]), &command))
	w.want("a command's folder", w.run("sh", "-c", command.Params.Command), w.home+"\n")
}
