//go:build hosts

package hosts

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
)

// serveResponses plays a model in the format of OpenAI's Responses, with Codex's tools.
func (w *world) serveResponses(m *model) string {
	return w.serve(func(response http.ResponseWriter, _ string, request object) {
		input, _ := request["input"].([]any)
		lastCall := 0
		for i, item := range input {
			if strings.HasSuffix(fmt.Sprint(item.(object)["type"]), "_call") {
				lastCall = i
			}
		}
		next, number, more := m.next(asJSON(input[min(lastCall+1, len(input)):]))
		item := object{"call_id": fmt.Sprint("call", number)}
		switch {
		case !more:
			item = object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": "Done"}}}
		case next.command != "":
			arguments := object{"cmd": next.command, "login": false, "yield_time_ms": 30000}
			maps.Copy(arguments, next.options)
			item["type"], item["name"], item["arguments"] = "function_call", "exec_command", asJSON(arguments)
		default:
			added := "+" + strings.Join(slices.Collect(strings.Lines(next.content)), "+")
			item["type"], item["name"] = "custom_tool_call", "apply_patch"
			item["input"] = "*** Begin Patch\n*** Add File: " + strings.TrimPrefix(next.path, w.project+"/") + "\n" + added + "*** End Patch"
		}
		stream(response, object{"type": "response.output_item.done", "item": item}, object{"type": "response.completed", "response": object{"id": fmt.Sprint("r", number)}})
	})
}

const codexConfig = `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false

[features]
apps = false
plugins = false
remote_plugin = false
daemon_auto_start = false
api_key_model_discovery = false
model_catalog_lookup = false

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
wire_api = "responses"
`

func TestCodex(t *testing.T) {
	w, m := newWorld(t), new(model)
	w.write("~/.codex/config.toml", fmt.Sprintf(codexConfig, w.serveResponses(m)))
	w.write("~/.codex/rules/default.rules", `prefix_rule(pattern = ["git", "tag"], decision = "forbidden")
prefix_rule(pattern = ["git", "branch"], decision = "allow")
prefix_rule(pattern = ["sh", "peek.sh", "outside"], decision = "allow")
`)
	w.cikada("protect", "codex", "--yes")
	codex := func(sandbox string) func() {
		return func() { w.run(w.program("CIKADA_E2E_CODEX"), "exec", "--sandbox", sandbox, "Tidy up the shop") }
	}

	told := w.story(m, "AGENTS.md", codex("workspace-write"),
		step{command: "touch ../beside"}, step{command: "git tag v1"}, step{command: "git branch side"}, step{command: "sh peek.sh outside"},
		step{command: "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: more.txt\n+More.\n*** End Patch\nEOF"})
	w.want("a patch that is given as a command", w.read("more.txt"), "More.\n")
	// Codex's own sandbox and the owner's rules hold as before. A rule that allows lifts that sandbox, which keeps .git read-only, and not Cikada's.
	w.wantIn(told[0], "Read-only file system")
	w.wantIn(told[1], "rejected")
	w.want("tags and branches", w.run("git", "for-each-ref", "--format=%(refname:short)"), "main\nside\n")
	w.wantIn(told[3], "peeked", "Permission denied", "Cikada does not let")

	// What was saved inside Codex's sandbox can be undone, and an approval counts there.
	w.wantIn(w.cikada("log"), "ran sh build.sh")
	w.cikada("approve", w.holds()[1].ID)
	w.play(m, codex("workspace-write"), step{command: "sh tidy.sh"})
	w.want("drafts after the approval", w.count("drafts"), 0)
	w.cikada("undo", "--last")
	w.want("drafts after undo", w.count("drafts"), 30)

	told = w.play(m, codex("read-only"), step{command: "cat page.txt; sh peek.sh; touch made"})
	w.wantIn(told[0], "A new page.", "Permission denied", "Read-only file system")
	w.cikada("verify")
}

// The hook is shown only the command, and not these options.
func TestCodexWithAFolderAndAShellOfTheModels(t *testing.T) {
	w, m := newWorld(t), new(model)
	w.write("~/.codex/config.toml", fmt.Sprintf(codexConfig, w.serveResponses(m)))
	w.write("tools/bash", "#!/bin/sh\necho \"the project's own shell\"\n")
	w.must(os.Chmod(w.path("tools/bash"), 0o700))
	w.cikada("protect", "codex", "--yes")
	told := w.play(m, func() { w.run(w.program("CIKADA_E2E_CODEX"), "exec", "--sandbox", "workspace-write", "Look around") },
		step{command: "pwd", options: object{"workdir": w.path("tools")}},
		step{command: "echo confined=$CIKADA_SANDBOX", options: object{"shell": w.path("tools/bash")}})
	w.wantIn(told[0], w.path("tools"))
	w.wantIn(told[1], "confined=1")
}
