// Package codex adapts Cikada to OpenAI's Codex CLI.
package codex

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/host"
	"cikada/internal/realpath"
)

// The setting memories.version chooses between these.
const memoryFolders = "memories/ memories_v2/"

func ownDir(userHome string) string { return host.DirFrom("CODEX_HOME", ".codex")(userHome) }

// Adapter describes Codex.
func Adapter() host.Adapter {
	return host.Adapter{
		Name: "codex", Title: "Codex", Program: "codex", Dir: ownDir,
		Home: home,
		Project: cik.Folder{
			State: []cik.StateFile{host.InstructionsAnywhere("AGENTS.md"), host.InstructionsAnywhere("AGENTS.override.md"),
				host.Prompts(".agents/skills/"), host.Prompts(".codex/skills/")},
			Code: []string{".codex/config.toml", ".codex/hooks.json", ".codex/hooks", ".codex/rules", ".codex/agents"},
		},
		Decode: decode, Encode: encode, Edits: edits, Obstacles: obstacles, Cautions: cautions, Items: items,
		Probe:  host.ShellEvent("PreToolUse", "Bash"),
		Weaker: []string{"Codex cannot ask on Cikada's behalf: decide what is held with `cikada holds` in a terminal."},
	}
}

func home(site host.Site) cik.Folder {
	folder := cik.Folder{
		State:  []cik.StateFile{host.Instructions("AGENTS.md"), host.Instructions("AGENTS.override.md"), site.InHome("AGENTS.md"), host.Prompts("prompts/")},
		Skills: []string{filepath.Join(site.UserHome, ".agents/skills")},
		Code:   []string{"hooks", "plugins", "agents", "packages"},
		// The shell that starts the wrapper loads a snapshot first, and has tmp on its PATH.
		Fixed: []string{"hooks.json", "rules", ".env", "shell_snapshots", "tmp"},
	}
	for memory := range strings.FieldsSeq(memoryFolders) {
		folder.State = append(folder.State, cik.StateFile{Name: memory, Dimension: cik.Knowledge, Background: true, Scratch: true},
			cik.StateFile{Name: memory + "memory_summary.md", Dimension: cik.Knowledge, Background: true, Scratch: true, AlwaysLoaded: true})
	}
	for _, path := range configsIn(site.Dir) {
		folder.Fixed = append(folder.Fixed, filepath.Base(path))
		folder.State = site.WithInstructions(folder.State, site.Places(site.Dir, host.Texts(host.At(readConfig(path), "model_instructions_file"))))
	}
	return folder
}

func decode(data []byte) (host.Request, error) {
	var event struct {
		host.Envelope
		Child    string `json:"agent_id"`
		IsRemote bool   `json:"tool_target_is_remote"`
	}
	if err := json.Unmarshal(data, &event); err != nil {
		return host.Request{}, err
	}
	request, err := event.Request(map[string]string{"SessionStart": host.Load, "UserPromptSubmit": host.Prompt, "PreToolUse": host.BeforeTool,
		"PostToolUse": host.AfterTool, "Stop": host.End}, call)
	// A child's prompt is the model's. Its calls belong to the owner's run.
	if request.Event == host.Prompt && event.Child != "" {
		request.Event = ""
	}
	// Codex starts an agent there by itself, and its prompt looks like the owner's.
	if request.Event == host.Prompt && isMemoryFolder(event.Dir) {
		request.Trigger = cik.Consolidation
	}
	if event.IsRemote {
		request.Refusal = "Cikada guards this machine only, and cannot check a call on another."
	}
	return request, err
}

func isMemoryFolder(path string) bool {
	userHome, _ := os.UserHomeDir() // the hook has refused to start without one
	return slices.ContainsFunc(strings.Fields(memoryFolders), func(name string) bool {
		return realpath.Resolve(path) == realpath.Resolve(filepath.Join(ownDir(userHome), name))
	})
}

// inwardTools act on the conversation, or on a command that is confined already.
const inwardTools = "update_plan request_user_input write_stdin tool_search spawn_agent send_input send_message followup_task resume_agent wait wait_agent " +
	"close_agent interrupt_agent list_agents list_agent_models get_goal create_goal update_goal sleep list_mcp_resources list_mcp_resource_templates " +
	"request_user_input_async send_message_to_user_async get_context_remaining wait_for_environment"

func call(tool string, in host.Input) host.Call {
	switch tool {
	case "Bash":
		if patch, isPatch := patchInShell(in); isPatch {
			return patch
		}
		return in.Shell("command", "")
	case "apply_patch":
		return in.Patch("command")
	case "view_image":
		return in.Read(in.Text("path"))
	}
	other := in.As(tool)
	other.Inward = slices.Contains(strings.Fields(inwardTools), tool)
	return other
}

// patchInShell reads a patch that is given as a command. Codex applies that itself, and only if it is not wrapped.
func patchInShell(in host.Input) (call host.Call, isPatch bool) {
	first, rest, _ := strings.Cut(strings.TrimSpace(in.Text("command")), "\n")
	for _, word := range []string{"EOF", "PATCH"} {
		// With a quoted word, and no line but the last that is the word, no shell would run any of the patch.
		patch, ends := strings.CutSuffix(rest, "\n"+word)
		if !ends || first != "apply_patch <<'"+word+"'" && first != `apply_patch <<"`+word+`"` || slices.Contains(strings.Split(patch, "\n"), word) {
			continue
		}
		call = host.Input{Fields: map[string]any{"patch": patch}, Dir: in.Dir}.Patch("patch")
		call.Rewrite = func(params map[string]any) map[string]any {
			return in.With(map[string]any{"command": fmt.Sprintf("%s\n%s\n%s", first, params["input"], word)})
		}
		return call, true
	}
	return call, false
}

func encode(request host.Request, reply host.Reply) any {
	output := host.OutputOf(request, reply)
	if output == nil {
		return nil
	}
	// Codex takes a rewritten call only with this word, and still applies its own rules and sandbox to it.
	if reply.Input != nil {
		output.Specific.Decision = cik.Allow
	}
	return output
}

func items(site host.Site, project string) (found []cik.Item) {
	dir := site.Dir
	if project != "" {
		dir = filepath.Join(project, ".codex")
		found = append(host.Skills(filepath.Join(dir, "skills")), host.Skills(filepath.Join(project, ".agents/skills"))...)
	}
	hooks, config := filepath.Join(dir, "hooks.json"), filepath.Join(dir, "config.toml")
	settings := readConfig(config)
	return slices.Concat(found, site.Hooks(hooks, host.ReadJSON(hooks)), site.Hooks(config, settings),
		host.Servers(config, host.At(settings, "mcp_servers")), host.Plugins(config, host.At(settings, "plugins")))
}
