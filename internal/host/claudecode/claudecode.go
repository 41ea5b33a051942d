// Package claudecode adapts Cikada to Claude Code, after its published reference for hooks and permissions.
package claudecode

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/host"
)

// Adapter describes Claude Code.
func Adapter() host.Adapter {
	return host.Adapter{
		Name: "claude-code", Title: "Claude Code", Program: "claude", Dir: host.DirFrom("CLAUDE_CONFIG_DIR", ".claude"),
		Home: home,
		Project: cik.Folder{
			State: []cik.StateFile{host.InstructionsAnywhere("CLAUDE.md"), host.InstructionsAnywhere("CLAUDE.local.md"), host.Instructions(".claude/rules/"),
				host.Prompts(".claude/skills/"), host.Prompts(".claude/commands/"), host.Prompts(".claude/agents/"), host.Prompts(".claude/agent-memory/")},
			Code: []string{".claude/settings.json", ".claude/settings.local.json", ".claude/hooks", ".mcp.json"},
		},
		Decode: decode, Encode: encode, Edits: edits, Obstacles: obstacles, Cautions: cautions, Items: items,
		Probe:  host.ShellEvent("PreToolUse", "Bash"),
		Weaker: []string{"Claude Code's adapter is tested against its documented format, and has not been run with Claude Code itself."},
	}
}

func home(site host.Site) cik.Folder {
	return cik.Folder{
		State: []cik.StateFile{host.Instructions("CLAUDE.md"), site.InHome("CLAUDE.md"), host.Instructions("rules/"), host.Prompts("commands/"), host.Prompts("agents/"), host.Prompts("agent-memory/"),
			{Name: "projects/", InEach: "memory", Dimension: cik.Knowledge, AlwaysLoaded: true}},
		Code: []string{"hooks", "plugins", serversFile(site), filepath.Join(site.UserHome, ".mcp.json")},
		// The shell that starts the wrapper loads the last two first.
		Fixed: []string{"settings.json", "settings.local.json", "shell-snapshots", "session-env"},
	}
}

func serversFile(site host.Site) string {
	if site.Dir == filepath.Join(site.UserHome, ".claude") {
		return site.Dir + ".json"
	}
	return site.Path(".claude.json")
}

func decode(data []byte) (host.Request, error) {
	var event struct {
		host.Envelope
		Mode string `json:"permission_mode"`
	}
	if err := json.Unmarshal(data, &event); err != nil {
		return host.Request{}, err
	}
	request, err := event.Request(map[string]string{"SessionStart": host.Load, "UserPromptSubmit": host.Prompt, "PreToolUse": host.BeforeTool,
		"PostToolUse": host.AfterTool, "PostToolUseFailure": host.AfterTool, "Stop": host.End}, call)
	// The end of a background task comes as a prompt, which the owner did not type.
	if request.Event == host.Prompt && strings.HasPrefix(strings.TrimSpace(request.Prompt), "<task-notification>") {
		request.Event = ""
	}
	// In the other modes nobody is expected to watch.
	request.Asks = slices.Contains([]string{"default", "acceptEdits", "plan"}, event.Mode)
	return request, err
}

// inwardTools act on the conversation. What a child agent or a skill then does comes as calls of its own.
const inwardTools = "Agent Task AskUserQuestion EnterPlanMode ExitPlanMode EnterWorktree ExitWorktree Skill SlashCommand TodoWrite ToolSearch LSP " +
	"TaskCreate TaskGet TaskList TaskUpdate TaskOutput TaskStop BashOutput KillShell SubagentHandback CronList CronDelete ListMcpResourcesTool"

func call(tool string, in host.Input) host.Call {
	switch tool {
	case "Bash":
		return in.Shell("command", "")
	case "Monitor":
		if in.Text("command") != "" {
			return in.Shell("command", "")
		}
	case "PowerShell":
		return host.Call{Tool: tool, Refusal: "Cikada cannot read or confine PowerShell. Use the Bash tool."}
	case "Read":
		return in.Read(in.Text("file_path"))
	case "Glob":
		return in.Read(in.Text("path"))
	case "Grep":
		return in.Search(in.Text("path"))
	case "Write":
		return in.Write(in.Text("file_path"), "content")
	case "Edit":
		return in.Edit(in.Text("file_path"), "old_string", "new_string", in.Fields["replace_all"] == true)
	case "NotebookEdit":
		// One cell changes, so the file is checked and saved as for any edit.
		return host.Call{Tool: "edit", Params: map[string]any{"path": in.Absolute(in.Text("notebook_path")), "oldText": "", "newText": in.Text("new_source")}}
	case "MultiEdit":
		return host.Call{Tool: tool, Refusal: "Cikada does not read MultiEdit. Use Edit."}
	case "WebFetch":
		return in.As("web_fetch")
	case "WebSearch":
		return in.As("web_search")
	}
	other := in.As(tool)
	other.Inward = slices.Contains(strings.Fields(inwardTools), tool)
	return other
}

func encode(request host.Request, reply host.Reply) any {
	if request.Event == host.Load {
		reply.ForModel = strings.TrimSpace(reply.ForModel + "\nCikada confines each Bash command, so `cd` lasts for that command only.")
	}
	if output := host.OutputOf(request, reply); output != nil {
		return output
	}
	return nil
}

func edits(site host.Site) []host.Edit {
	lists := site.HookLists(host.Timeout.Seconds(), "PreToolUse", "PostToolUse", "PostToolUseFailure", "UserPromptSubmit", "SessionStart", "Stop")
	wrapperRule := "Bash(" + site.Wrapper() + " *)"
	// Each part of a command must be allowed, so these two leave the decision to the owner's rules for the rest.
	rules := host.List{Path: []string{"permissions", "allow"}, Elements: []any{wrapperRule, exitRule}, Trailer: exitRule, IsOurs: func(rule any) bool {
		written, _ := rule.(string)
		return written == wrapperRule || strings.Contains(written, "/cikada redeem ")
	}}
	return []host.Edit{host.JSONLists(site.Path("settings.json"), "Cikada's hooks, and the rules that let its wrapper and `exit` pass", append(lists, rules)...)}
}

const exitRule = "Bash(exit)"

func settingsOf(site host.Site, project string) []string {
	if project == "" {
		return []string{site.Path("settings.json")}
	}
	return []string{filepath.Join(project, ".claude/settings.json"), filepath.Join(project, ".claude/settings.local.json")}
}

// bareVariable does what --bare does.
const bareVariable = "CLAUDE_CODE_SIMPLE"

func obstacles(site host.Site, projects []string) (found []string) {
	for _, project := range append([]string{""}, projects...) {
		for _, path := range settingsOf(site, project) {
			settings := host.ReadJSON(path)
			if host.At(settings, "disableAllHooks") == true {
				found = append(found, fmt.Sprintf("%s switches all hooks off, so Claude Code runs unguarded; remove disableAllHooks", path))
			}
			if bare := host.At(settings, "env", bareVariable); slices.Contains([]string{"1", "true"}, fmt.Sprint(bare)) {
				found = append(found, fmt.Sprintf("%s asks for bare mode, in which Claude Code runs no hooks; remove %s", path, bareVariable))
			}
		}
	}
	return found
}

func cautions(site host.Site, projects []string) []string {
	found := host.BesideSandbox("Claude Code")
	for _, project := range append([]string{""}, projects...) {
		for _, path := range settingsOf(site, project) {
			found = append(found, site.RivalHooks(path, "PreToolUse")...)
		}
	}
	return found
}

func items(site host.Site, project string) (found []cik.Item) {
	for _, path := range settingsOf(site, project) {
		settings := host.ReadJSON(path)
		found = slices.Concat(found, site.Hooks(path, settings), host.Plugins(path, host.At(settings, "enabledPlugins")))
	}
	servers := serversFile(site)
	if project != "" {
		servers, found = filepath.Join(project, ".mcp.json"), append(found, host.Skills(filepath.Join(project, ".claude/skills"))...)
	}
	return append(found, host.Servers(servers, host.At(host.ReadJSON(servers), "mcpServers"))...)
}
