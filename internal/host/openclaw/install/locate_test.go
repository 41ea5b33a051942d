package install

import (
	"maps"
	"os"
	"testing"

	"cikada/internal/cik"
)

// wantAccess checks which list decides for each path.
func (m machine) wantAccess(host cik.Host, want map[string][]string) {
	m.Helper()
	for access, names := range want {
		for _, name := range names {
			path, got, longest := m.path(name), "unlisted", ""
			for list, dirs := range map[string][]string{"hidden": host.Hidden, "read-only": host.ReadOnly, "open": host.Open} {
				for _, dir := range dirs {
					if dir == longest {
						m.Errorf("%s is listed twice", dir)
					}
					if (path == dir || isInside(path, dir)) && len(dir) > len(longest) {
						got, longest = list, dir
					}
				}
			}
			if got != access {
				m.Errorf("%s is %s, want %s", name, got, access)
			}
		}
	}
}

func TestDefaultLayoutWithoutOpenClaw(t *testing.T) {
	m := newMachine(t, "")
	host := m.locate().Host
	m.wantAccess(host, map[string][]string{
		"hidden": {configName, configName + ".bak.3", ".openclaw/.env", ".openclaw/state/openclaw.sqlite", ".openclaw/cikada-protect.json",
			".openclaw/agents/main/agent/openclaw-agent.sqlite", ".openclaw/cache/shell-snapshots/a", ".config/openclaw/gateway.env"},
		"read-only": {".openclaw/cikada/index.js", ".openclaw/extensions/a", ".openclaw/hooks/a", ".openclaw/tools/cli-node/a", ".openclaw/logs/a"},
		"open":      {".openclaw/workspace/MEMORY.md", ".openclaw/media/inbound/a", ".openclaw/skills/a", ".openclaw/agents/main/agent/workshop-skills/a"},
		"unlisted":  {"notes.md"},
	})
	m.wantLines(host.Workspaces, "@/.openclaw/workspace")
	m.wantLines(host.SkillRoots, "@/.openclaw/skills", "@/.agents/skills", "@/.openclaw/agents/main/agent/workshop-skills")
	m.wantLines(host.WorkspaceCode, "hooks", ".openclaw/extensions", ".codex")
	m.equal(host.Ports, []int{18789, 18791, 18799, 18800})
}

func TestVariablesMoveThePaths(t *testing.T) {
	for _, test := range []struct {
		env                      map[string]string
		file, content            string
		state, config, workspace string
		port                     int
	}{
		{env: map[string]string{"OPENCLAW_HOME": "~/svc", "OPENCLAW_GATEWAY_PORT": "[::1]:2000"},
			state: "@/svc/.openclaw", config: "@/svc/.openclaw/openclaw.json", workspace: "@/svc/.openclaw/workspace", port: 2000},
		{env: map[string]string{"OPENCLAW_HOME": "undefined", "OPENCLAW_STATE_DIR": " ~/state ", "OPENCLAW_GATEWAY_PORT": "70000"},
			state: "@/state", config: "@/state/openclaw.json", workspace: "@/state/workspace", port: 18789},
		{env: map[string]string{"OPENCLAW_CONFIG_PATH": "~/etc/a.json"}, file: "etc/a.json", content: "{gateway: {port: 3000}}",
			state: "@/.openclaw", config: "@/etc/a.json", workspace: "@/.openclaw/workspace", port: 3000},
		{env: map[string]string{"OPENCLAW_PROFILE": "a"},
			state: "@/.openclaw", config: "@/.openclaw/openclaw.json", workspace: "@/.openclaw-a/workspace", port: 22220},
		{file: ".clawdbot/clawdbot.json", content: "{}",
			state: "@/.clawdbot", config: "@/.clawdbot/clawdbot.json", workspace: "@/.openclaw/workspace", port: 18789},
		{env: map[string]string{"OPENCLAW_GATEWAY_PORT": "4000"},
			file: ".openclaw/.env", content: "\uFEFFexport OPENCLAW_WORKSPACE_DIR='@/my #1' # note\r\nOPENCLAW_GATEWAY_PORT=5000\r\n",
			state: "@/.openclaw", config: "@/.openclaw/openclaw.json", workspace: "@/my #1", port: 4000},
	} {
		m := newMachine(t, "")
		maps.Copy(m.env, test.env)
		if test.file != "" {
			m.write(test.file, test.content)
		}
		i := m.locate()
		m.wantLines([]string{i.StateDir, i.ConfigPath, i.Host.Workspaces[0]}, test.state, test.config, test.workspace)
		m.equal(i.Host.Ports[0], test.port)
	}
}

func TestWorkspaces(t *testing.T) {
	for config, want := range map[string][]string{
		`{agents: {entries: {solo: {}}, defaults: {workspace: "~/w"}}}`:                       {"@/w"},
		`{agents: {entries: {a: {}, b: {workspace: "~/b"}}}}`:                                 {"@/.openclaw/workspace-a", "@/b"},
		`{agents: {list: [{id: "My Bot"}, {id: "b", default: true}]}}`:                        {"@/.openclaw/workspace", "@/.openclaw/workspace-my-bot"},
		`{agents: {entries: {a: {}, b: {}}, defaults: {workspace: "~/w"}}}`:                   {"@/w/a", "@/w/b"},
		`{env: {vars: {W: "w"}}, agents: {defaults: {workspace: "${HOME}/${W}/$${W}/${X}"}}}`: {"@/w/${W}/${X}"},
		`{agents: "wrong type"}`: {"@/.openclaw/workspace"},
	} {
		m := newMachine(t, config)
		m.wantLines(m.locate().Host.Workspaces, want...)
	}
}

func TestConfiguredPathsInsideAWorkspace(t *testing.T) {
	m := newMachine(t, "")
	m.env["OPENCLAW_CONFIG_PATH"] = "~/w/openclaw.json"
	m.write("w/openclaw.json", `{
		$include: ["parts/a.json5", "parts/b.json5"],
		commands: {ownerAllowFrom: [333]},
		agents: {entries: {main: {workspace: "~/w", agentDir: "~/w/agent"}}},
		plugins: {load: {paths: ["~/w/plugin/index.js"]}},
		hooks: {token: "pa$SWORD", internal: {load: {extraDirs: ["~/w/more-hooks"]}}},
		mcp: {servers: {a: {command: "node", args: ["@/w/server.js", "@/w/data"]}}},
		secrets: {providers: {a: {source: "file", path: "~/w/key.txt"}, b: {source: "exec", command: "@/w/vault"}}},
		channels: {telegram: {tokenFile: "~/w/bot.txt"}},
		gateway: {port: 2000, auth: {token: "${MY_TOKEN}", password: {source: "env", id: "MY_PASSWORD"}}},
		browser: {profiles: {a: {cdpPort: 3000}, b: {cdpUrl: "http://127.0.0.1:9222"}, c: {cdpUrl: "http://example.com:1"}}},
	}`)
	m.write("w/parts/a.json5", `{commands: {$include: "c.json5"}, gateway: {port: 1}}`)
	m.write("w/parts/b.json5", `{commands: {ownerAllowFrom: ["telegram:222"]}}`)
	m.write("w/parts/c.json5", `{ownerAllowFrom: ["telegram:111"]}`)
	for _, name := range []string{"plugin/index.js", "plugin/" + manifestFile, "key.txt", "bot.txt", "openclaw.json.bak.2", "agent/auth-profiles.json"} {
		m.write("w/"+name, "canary")
	}
	m.write(".openclaw-other/openclaw.json", "{}")
	i := m.locate()
	m.wantAccess(i.Host, map[string][]string{
		"hidden": {"w/openclaw.json", "w/openclaw.json.bak.2", "w/openclaw.json.last-good", "w/parts/c.json5", "w/.env", "w/key.txt",
			"w/bot.txt", "w/agent/a", ".openclaw-other/openclaw.json"},
		"read-only": {"w/plugin/lib.js", "w/more-hooks/a", "w/server.js", "w/vault", "w/extensions/a"},
		"open":      {"w/MEMORY.md", "w/data", "w/parts/notes.md"},
	})
	m.wantLines(i.Owners, "telegram:111", "telegram:222", "333")
	m.wantLines(i.Host.SecretFiles, "@/w/openclaw.json", "@/w/parts/a.json5", "@/w/parts/c.json5", "@/w/parts/b.json5",
		"@/w/agent/auth-profiles.json", "@/w/key.txt", "@/w/bot.txt")
	m.wantLines(i.Host.SecretEnv, "OPENCLAW_GATEWAY_TOKEN", "OPENCLAW_GATEWAY_PASSWORD", "OPENCLAW_MCP_TOKEN", "MY_TOKEN", "MY_PASSWORD")
	m.equal(i.Host.Ports, []int{2000, 2002, 2010, 2011, 3000, 9222})
}

func TestAWorkspaceNeverOpensTheStateDir(t *testing.T) {
	for _, workspace := range []string{"~", "~/.openclaw", "~/link"} {
		m := newMachine(t, `{agents: {defaults: {workspace: "`+workspace+`"}}}`)
		m.must(os.Symlink(m.path(".openclaw/state"), m.path("link")))
		m.write(".openclaw/state/openclaw.sqlite", "canary")
		m.wantAccess(m.locate().Host, map[string][]string{"hidden": {configName, ".openclaw/state/openclaw.sqlite"}})
	}
}

func TestLinkedStateAndConfig(t *testing.T) {
	m := newMachine(t, "")
	m.write("dotfiles/claw.json", "{}")
	m.write("disk/workspace/MEMORY.md", "")
	m.must(os.Symlink("disk", m.path(".openclaw")))
	m.must(os.Symlink("../dotfiles/claw.json", m.path(configName)))
	m.wantAccess(m.locate().Host, map[string][]string{
		"hidden":    {"dotfiles/claw.json", "disk/credentials/a"},
		"read-only": {"disk/extensions/a"},
		"open":      {"disk/workspace/MEMORY.md"},
	})
}

func TestTheProgramIsReadOnly(t *testing.T) {
	m := newMachine(t, "")
	for _, dir := range []string{"npm/lib/node_modules/openclaw/", "app/node_modules/openclaw/"} {
		m.writeProgram(dir + "openclaw.mjs")
		m.write(dir+"package.json", "{}")
	}
	m.writeProgram("npm/bin/node")
	m.must(os.Symlink("../lib/node_modules/openclaw/openclaw.mjs", m.path("npm/bin/openclaw")))
	maps.Copy(m.env, map[string]string{
		"PATH": "@/missing:@/npm/bin", "CIKADA_HOST_ENTRY": "@/app/node_modules/openclaw/dist/index.js", "CIKADA_HOST_NODE": "@/other/node",
	})
	m.wantAccess(m.locate().Host, map[string][]string{
		"read-only": {"npm/bin/node", "npm/bin/openclaw", "npm/lib/node_modules/openclaw/dist/a.js", "app/node_modules/json5/a.js", "other/node"},
		"unlisted":  {"npm/lib/node_modules/other/a.js", "npm/bin/other", "app/notes.md"},
	})
}

func TestBrokenConfigGivesTheDefaultLayout(t *testing.T) {
	for config, want := range map[string]string{
		"{\n  a 1}":                   "@/.openclaw/openclaw.json: line 2, column 5: expected ':'",
		"[]":                          "the top level is not an object",
		`{$include: "openclaw.json"}`: "@/.openclaw/openclaw.json includes itself",
		`{a: {$include: "gone"}}`:     "open @/.openclaw/gone: no such file",
		`{$include: 1}`:               "$include must be a path or a list of paths",
	} {
		m := newMachine(t, config)
		i, err := Locate(m.getenv)
		m.wantError(err, want, "openclaw config validate")
		m.wantAccess(i.Host, map[string][]string{"hidden": {configName}, "open": {".openclaw/workspace"}})
	}
}
