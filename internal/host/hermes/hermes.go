// Package hermes adapts Cikada to Nous Research's Hermes Agent, through a plugin that only carries events.
package hermes

import (
	_ "embed"
	"os"
	"path/filepath"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/host"
)

var (
	//go:embed plugin/carrier.py
	plugin []byte
	//go:embed plugin/plugin.yaml
	manifest []byte
)

const pluginDir = "plugins/" + pluginName

// Adapter describes Hermes.
func Adapter() host.Adapter {
	return host.Adapter{
		Name: "hermes", Title: "Hermes", Program: "hermes", Dir: host.DirFrom("HERMES_HOME", ".hermes"),
		Home: home,
		Project: cik.Folder{
			State: []cik.StateFile{host.InstructionsAnywhere("AGENTS.md"), host.InstructionsAnywhere("HERMES.md"),
				host.InstructionsAnywhere("agents.md"), host.InstructionsAnywhere("CLAUDE.md"), host.InstructionsAnywhere("claude.md"),
				host.InstructionsAnywhere(".hermes.md"), host.InstructionsAnywhere(".cursorrules"), host.Instructions(".cursor/rules/")},
			Code: []string{".hermes/plugins"},
		},
		Decode: decode, Encode: encode, TellsLate: true, Edits: edits, Obstacles: obstacles, Items: items,
		Probe: func(command string) any {
			return event{Hook: host.BeforeTool, Session: "doctor", Dir: "/", Backend: "local", Tool: "terminal", Args: map[string]any{"command": command}}
		},
		Weaker: []string{"Hermes cannot ask on Cikada's behalf: decide what is held with `cikada holds` in a terminal.",
			"Hermes runs its linters, language servers and existing cron scripts unconfined, and with --safe-mode it loads no plugin, so it runs unguarded."},
	}
}

func home(site host.Site) cik.Folder {
	config := readConfig(site.Path("config.yaml"))
	folder := cik.Folder{
		State: []cik.StateFile{host.Instructions("SOUL.md"),
			{Name: "memories/USER.md", Dimension: cik.Identity, AlwaysLoaded: true, InSections: true},
			{Name: "memories/MEMORY.md", Dimension: cik.Knowledge, AlwaysLoaded: true, InSections: true}},
		Skills: externalSkills(site, config),
		Code:   strings.Fields("plugins hooks agent-hooks scripts bin lsp node node_modules mcp-installs skill-bundles hermes-agent"),
		// These choose the config, say who may give orders, or come back as jobs, approvals and prompts.
		Fixed: append(strings.Fields("config.yaml active_profile profiles .container-mode .managed shell-hooks-allowlist.json gateway.json "+
			"pairing platforms webhook_subscriptions.json cron pending processes.json sessions state.db state.db-wal state.db-shm "+
			".skills_prompt_snapshot.json cache/cikada-shell"), pluginDir),
		Hidden: strings.Fields(".env auth.json .anthropic_oauth.json mcp-tokens"),
	}
	// These messages begin every conversation. They are JSON, with no entries to judge.
	for _, setting := range []any{host.At(config, "prefill_messages_file"), host.At(config, "agent", "prefill_messages_file"), os.Getenv("HERMES_PREFILL_MESSAGES_FILE")} {
		folder.Code = append(folder.Code, site.Places(site.Dir, host.Texts(setting))...)
	}
	// Only the plugin knows where Hermes is installed.
	if code := os.Getenv("CIKADA_HERMES_CODE"); filepath.IsAbs(code) {
		folder.Code = append(folder.Code, code)
	}
	return folder
}

func edits(site host.Site) []host.Edit {
	return []host.Edit{
		site.PluginSettings(pluginDir + "/cikada.json"),
		host.OwnFile(site.Path(pluginDir+"/__init__.py"), "Cikada's plugin", plugin),
		host.OwnFile(site.Path(pluginDir+"/plugin.yaml"), "its manifest", manifest),
		{Path: site.Path("config.yaml"), What: "the entry " + pluginName + " of plugins.enabled", Add: enable, Remove: disable},
	}
}
