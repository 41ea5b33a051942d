// Package claudecode adapts Cikada to Claude Code, after its published reference for hooks and permissions.
package claudecode

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/host"
	"cikada/internal/realpath"
)

// Adapter describes Claude Code.
func Adapter() host.Adapter {
	return host.Adapter{
		Name: "claude-code", Title: "Claude Code", Program: "claude", Dir: host.DirFrom("CLAUDE_CONFIG_DIR", ".claude"),
		Home: home,
		Project: cik.Folder{
			State: []cik.StateFile{host.InstructionsAnywhere("CLAUDE.md"), host.InstructionsAnywhere("CLAUDE.local.md"), host.Instructions(".claude/rules/"),
				host.Instructions(".claude/output-styles/"), host.Instructions(".claude/loop.md"), host.Prompts(".claude/agent-memory-local/"),
				host.Prompts(".claude/skills/"), host.Prompts(".claude/commands/"), host.Prompts(".claude/agents/"), host.Prompts(".claude/agent-memory/")},
			Code: []string{".claude/settings.json", ".claude/settings.local.json", ".claude/hooks", ".mcp.json"},
		},
		Decode: decode, Encode: encode, Edits: edits, Obstacles: obstacles, Cautions: cautions, Items: items,
		Probe:  host.ShellEvent("PreToolUse", "Bash"),
		Weaker: []string{"Claude Code's adapter is tested against its documented format, and has not been run with Claude Code itself."},
	}
}

func home(site host.Site) cik.Folder {
	folder := cik.Folder{
		State: []cik.StateFile{host.Instructions("CLAUDE.md"), site.InHome("CLAUDE.md"), host.Instructions("rules/"), host.Instructions("output-styles/"), host.Instructions("loop.md"),
			host.Prompts("commands/"), host.Prompts("agents/"), host.Prompts("agent-memory/"),
			{Name: "projects/", InEach: "memory", Dimension: cik.Knowledge, AlwaysLoaded: true}},
		Code: []string{"hooks", "plugins", serversFile(site), filepath.Join(site.UserHome, ".mcp.json")},
		// The shell that starts the wrapper loads the last two first.
		Fixed: []string{"settings.json", "settings.local.json", "remote-settings.json", "shell-snapshots", "session-env"},
	}
	moved, _ := host.At(host.ReadJSON(site.Path("settings.json")), "autoMemoryDirectory").(string)
	if rest, inHome := strings.CutPrefix(moved, "~/"); inHome {
		moved = filepath.Join(site.UserHome, rest)
	}
	if filepath.IsAbs(moved) && !realpath.Within(site.Dir, filepath.Clean(moved)) {
		folder.State = append(folder.State, cik.StateFile{Name: filepath.Clean(moved) + "/", Dimension: cik.Knowledge, AlwaysLoaded: true})
	}
	return folder
}

func serversFile(site host.Site) string {
	if site.Dir == filepath.Join(site.UserHome, ".claude") {
		return site.Dir + ".json"
	}
	return site.Path(".claude.json")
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
	// Or the call would run if the hook were killed, or could not start.
	lists[0].Hook()["onFailure"] = "block"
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

// hookless are the variables that do what --bare and --safe-mode do.
var hookless = []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"}

func obstacles(site host.Site, projects []string) (found []string) {
	for _, project := range append([]string{""}, projects...) {
		for _, path := range settingsOf(site, project) {
			settings := host.ReadJSON(path)
			if host.At(settings, "disableAllHooks") == true {
				found = append(found, fmt.Sprintf("%s switches all hooks off, so Claude Code runs unguarded; remove disableAllHooks", path))
			}
			for _, variable := range hookless {
				if slices.Contains([]string{"1", "true"}, fmt.Sprint(host.At(settings, "env", variable))) {
					found = append(found, fmt.Sprintf("%s sets %s, with which Claude Code runs no hooks; remove it", path, variable))
				}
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
