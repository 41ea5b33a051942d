package load

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/audit/target"
)

// Of a workspace, only what a host reads or runs is audited, and not the projects that lie in it.
var (
	// personalFiles show that a folder is a personal agent's own, whose scripts its jobs run.
	personalFiles = strings.Fields("SOUL.md IDENTITY.md USER.md MEMORY.md HEARTBEAT.md openclaw.json")
	stateFiles    = strings.Fields("AGENTS.md AGENTS.override.md CLAUDE.md CLAUDE.local.md GEMINI.md SOUL.md IDENTITY.md USER.md MEMORY.md memory.md " +
		"TOOLS.md HEARTBEAT.md BOOT.md BOOTSTRAP.md DREAMS.md SESSION-STATE.md PROJECT.md decisions.md state.json todos.json .cursorrules")
	stateFolders = strings.Fields("memory/ memories/ users/ rules/ .claude/rules/ .cursor/rules/")
	// markingSettings make a folder a workspace even where it has no state.
	markingSettings = strings.Fields("openclaw.json opencode.json .mcp.json hooks/hooks.json .claude/settings.json .claude/settings.local.json " +
		".codex/config.toml .codex/hooks.json .gemini/settings.json .cursor/mcp.json cron/jobs.json")
	otherSettings = strings.Fields("mcp.json settings.json settings.local.json hooks.json jobs.json config.toml config.yaml config/mcporter.json .vscode/mcp.json")
	codeFolders   = strings.Fields("hooks/ commands/ agents/ .claude/hooks/ .claude/commands/ .claude/agents/ .gemini/commands/ .opencode/ .openclaw/extensions/")
	scriptFolders = strings.Fields("scripts/ bin/ tools/ extensions/")
)

// hostHomes hold a host's settings at their top.
var hostHomes = strings.Fields(".claude .codex .gemini .hermes")

func isWorkspace(dir string, entries []fs.DirEntry) bool {
	if slices.Contains(hostHomes, filepath.Base(dir)) && isUserHome(filepath.Dir(dir)) {
		return true
	}
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		name := entry.Name()
		if !entry.IsDir() {
			return slices.Contains(personalFiles, name) || slices.Contains(markingSettings, name) || slices.Contains([]string{"AGENTS.md", "CLAUDE.md", "GEMINI.md"}, name)
		}
		return slices.ContainsFunc(markingSettings, func(setting string) bool {
			if !strings.HasPrefix(setting, name+"/") {
				return false
			}
			_, err := os.Lstat(filepath.Join(dir, setting))
			return err == nil
		})
	})
}

func isUserHome(dir string) bool {
	home, err := os.UserHomeDir()
	if err == nil {
		home, err = filepath.EvalSymlinks(home)
	}
	return err == nil && home == dir
}

func inAny(folders []string, name string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(name, folder) })
}

func isState(name string) bool {
	return slices.Contains(stateFiles, name) || inAny(stateFolders, name) && languageOf(name, "") == target.Markdown
}

// isAgents reports whether a file of a workspace, or something in a folder whose name ends in a slash, may be the agent's.
func isAgents(name string, personal bool) bool {
	folders := slices.Concat(stateFolders, codeFolders)
	if personal {
		folders = append(folders, scriptFolders...)
	}
	if strings.HasSuffix(name, "/") {
		leadsTo := func(inner string) bool { return strings.HasPrefix(inner, name) }
		return inAny(folders, name) || slices.ContainsFunc(slices.Concat(folders, markingSettings, otherSettings), leadsTo)
	}
	// OpenClaw keeps each agent's databases and transcripts in agents/.
	if inAny([]string{"agents/", "commands/"}, name) && path.Ext(name) != ".md" && path.Ext(name) != ".toml" {
		return false
	}
	return isState(name) || inAny(folders, name) || slices.Contains(markingSettings, name) || slices.Contains(otherSettings, name) ||
		personal && !strings.Contains(name, "/") && languageOf(name, "").IsScript()
}
