package stores

import (
	"database/sql"
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"

	"cikada/internal/erase"
)

func TestSkillsAndHooksOfEveryRootAndAgent(t *testing.T) {
	m := newMachine(t, `agents: {entries: {main: {workspace: "~/a"}, ops: {workspace: "~/b"}}},
		skills: {load: {extraDirs: ["~/extra"]}, entries: {managed: {enabled: false}}}, hooks: {internal: {load: {extraDirs: ["~/hook"]}}}`)
	m.touch("a/skills/mail/SKILL.md", "a/skills/mail/examples/inner/SKILL.md", "b/.agents/skills/group/deep/SKILL.md",
		"adopted/skills/bell\a/SKILL.md", ".openclaw/agents/ops/agent/workshop-skills/made/SKILL.md", ".openclaw/skills/managed/SKILL.md",
		".agents/skills/own/SKILL.md", "extra/more/SKILL.md", "b/hooks/greet/HOOK.md", ".openclaw/hooks/pack/hooks/log/HOOK.md", "hook/HOOK.md",
		"pkg/openclaw.mjs", "pkg/skills/x/SKILL.md", "pkg/skills/y/SKILL.md", "pkg/dist/bundled/z/HOOK.md", "bin/other")
	m.must(os.Chmod(m.path("pkg/openclaw.mjs"), 0o700))
	m.must(os.Symlink("../pkg/openclaw.mjs", m.path("bin/openclaw")))
	m.must(os.Symlink(".", m.path("extra/loop")))
	items, problems := m.inventory(m.path("adopted"), m.path("a"))
	m.wantLines(problems)
	m.wantLines(items,
		"capability skill mail [main] workspace", "capability skill deep [ops] workspace", "capability skill bell<U+0007> [] workspace",
		"capability skill made [ops] workshop", "capability skill managed [] managed; switched off", "capability skill own [] personal",
		"capability skill more [] extra folder", "capability skill (bundled) [] 2 skills of OpenClaw's own",
		"capability hook greet [ops] workspace", "capability hook log [] managed", "capability hook hook [] extra folder",
		"capability hook (bundled) [] 1 hook of OpenClaw's own")
}

func TestPluginsOnDiskInTheRegisterAndInTheConfig(t *testing.T) {
	m := newMachine(t, `plugins: {load: {paths: ["~/linked/index.js"]}, entries: {old: {enabled: false}, lost: {enabled: true}, core: {enabled: true}}}`)
	m.write("linked/openclaw.plugin.json", `{"id": "named"}`)
	m.touch("linked/index.js", ".openclaw/extensions/old/package.json", ".openclaw/workspace/.openclaw/extensions/planted.ts", "git/x",
		".openclaw/npm/projects/p/node_modules/@scope/fresh/openclaw.plugin.json", ".openclaw/npm/projects/p/node_modules/dep/package.json", "pkg/dist/extensions/core/x")
	m.open(stateDB, stateTables+`INSERT INTO config_machine_state VALUES ('plugins.installedIndex', '{"index": {"plugins": [
		{"pluginId": "core", "rootDir": "@/pkg/dist/extensions/core", "origin": "bundled"}, {"pluginId": "removed", "rootDir": "@/gone"},
		{"pluginId": "cloned", "rootDir": "@/git", "origin": "global", "enabled": true, "packageVersion": "1.2.0"}]}}')`)
	items, problems := m.inventory()
	m.wantLines(problems)
	m.wantLines(items, "capability plugin named [] config", "capability plugin planted.ts [main] workspace", "capability plugin old [] global; switched off",
		"capability plugin fresh [] npm", "capability plugin cloned [] global; 1.2.0",
		"capability plugin (bundled) [] 1 plugin of OpenClaw's own; 1 switched on", "capability plugin lost [] switched on in the config")
}

func TestServersShowNoSecret(t *testing.T) {
	m := newMachine(t, `mcp: {servers: {
		a: {command: "npx", args: ["-y", "mcp-notes", "canary"], env: {KEY: "canary"}}, b: {command: "/opt/tool --key canary", enabled: false},
		c: {url: "https://me:canary@example.com/canary?key=canary", headers: {X: "canary"}}, d: {command: "uvx", args: ["--key", "canary"]},
		e: {command: "KEY=canary tool"}, f: {command: "npx", args: ["https://canary@example.com/x"]}}}`)
	items, _ := m.inventory()
	m.wantLines(items, "capability mcp server a [] runs npx mcp-notes", "capability mcp server b [] runs tool; switched off",
		"capability mcp server c [] at https://example.com", "capability mcp server d [] runs uvx",
		"capability mcp server e [] runs a command", "capability mcp server f [] runs npx")
}

func TestDatabasesAreListedAndLeftAsTheyWere(t *testing.T) {
	for _, running := range []bool{true, false} {
		m := newMachine(t, `gateway: {auth: {token: "canary-7Hq2-Lm9x-Rt4v-Bn6k"}}`)
		state := m.open(stateDB, stateTables+`INSERT INTO agent_databases VALUES ('moved', '@/elsewhere.sqlite'), ('main', 'agents/main/agent/openclaw-agent.sqlite');
			INSERT INTO cron_job_scratch VALUES ('s', '1', '- Check the kiln.'), ('s', '2', NULL);
			INSERT INTO cron_jobs VALUES
			('s', '1', 'beat', 'main', 0, 'heartbeat', '{"schedule": {"kind": "every", "everyMs": 1800000}, "payload": {"kind": "heartbeat"}}'),
			('s', '2', 'copy', NULL, 1, 'command', '{"schedule": {"kind": "cron", "expr": "0 4 * * *", "tz": "UTC"}, "payload": {"kind": "command", "argv": ["x"]}}'),
			('s', '3', 'watch', 'ops', 1, 'agentTurn', '{"schedule": {"kind": "stream", "command": ["x"]}, "trigger": {"script": "x"},
				"payload": {"kind": "agentTurn", "message": "Use\ncanary-7Hq2-Lm9x-Rt4v-Bn6k"}}')`)
		intents := agentTables + `INSERT INTO standing_intents VALUES ('Mention the glaze', '["kiln","clay"]', 'armed', 1, 3, 32503680000000, 1),
			('Cancelled', '[]', 'cancelled', 0, 3, 32503680000000, 2), ('Run out', '[]', 'armed', 0, 3, 1, 3)`
		databases := []*sql.DB{state, m.open(mainDB, intents), m.open(".openclaw/agents/gone/agent/openclaw-agent.sqlite", intents), m.open("elsewhere.sqlite", intents)}
		for _, db := range databases {
			if !running {
				m.must(db.Close())
			}
		}
		before := m.tree()
		items, problems := m.inventory()
		m.copies(erase.Store.Find)
		if !maps.Equal(before, m.tree()) {
			t.Errorf("files changed; the gateway runs: %t", running)
		}
		m.wantLines(problems)
		const intent = "identity intent Mention the glaze [%s] on kiln, clay; fired 1 of 3 times; until 3000-01-01"
		m.wantLines(items, "capability job beat [main] every 30m; switched off; wakes the agent", "capability job copy [] cron 0 4 * * * UTC; runs a command",
			"capability job watch [ops] runs a command and waits for its output; runs a script to decide; tells the agent: Use [redacted token]",
			"identity heartbeat checklist [main] - Check the kiln.", fmt.Sprintf(intent, "main"), fmt.Sprintf(intent, "gone"), fmt.Sprintf(intent, "moved"))
	}
}

func TestJobsOfOlderVersions(t *testing.T) {
	m := newMachine(t, "")
	m.write(".openclaw/cron/jobs.json", `{version: 1, jobs: [
		{name: "Tea", agentId: "main", schedule: {kind: "at", atMs: 86400000}, payload: {kind: "systemEvent", text: "Brew"}}, {schedule: 7}]}`)
	items, problems := m.inventory()
	m.wantLines(items, "capability job Tea [main] once at 1970-01-02T00:00:00Z; tells the agent: Brew", "capability job number 2 [] unreadable")
	if len(problems) != 1 {
		t.Errorf("got the problems %q, want one", problems)
	}
}

func TestWhatCannotBeReadIsAProblem(t *testing.T) {
	for want, spoil := range map[string]func(machine){
		"cannot read OpenClaw's config":    func(m machine) { m.write(".openclaw/openclaw.json", "{") },
		"not a database":                   func(m machine) { m.write(mainDB, strings.Repeat("junk", 200)) },
		"(version 99) is unknown":          func(m machine) { m.open(mainDB, "PRAGMA user_version = 99; CREATE TABLE schema_meta (k)") },
		"has no table cron_jobs":           func(m machine) { m.open(stateDB, "CREATE TABLE tasks (x)") },
		"no such column":                   func(m machine) { m.open(stateDB, "CREATE TABLE cron_jobs (x)") },
		"jobs.json: it has no list of job": func(m machine) { m.write(".openclaw/cron/jobs.json", "{}") },
	} {
		m := newMachine(t, "")
		m.touch(".openclaw/workspace/skills/mail/SKILL.md")
		spoil(m)
		items, problems := m.inventory()
		m.wantLines(items, "capability skill mail [main] workspace")
		if len(problems) != 1 || !strings.Contains(problems[0], want) {
			t.Errorf("got %q, want one problem with %q", problems, want)
		}
	}
}

func TestAgentsShareAWorkspaceThroughALink(t *testing.T) {
	m := newMachine(t, `agents: {entries: {a: {workspace: "~/real"}, b: {workspace: "~/link"}, c: {}}}`)
	m.touch("real/AGENTS.md")
	m.must(os.Symlink("real", m.path("link")))
	m.wantLines([]string{fmt.Sprint(Agents(m.found()))}, "map[@/.openclaw/workspace-c:[c] @/real:[a b]]")
}

func TestLanceDBs(t *testing.T) {
	m := newMachine(t, `plugins: {entries: {"memory-lancedb": {config: {dbPath: "~/vectors"}}}}`)
	m.wantLines([]string{fmt.Sprint(LanceDBs(m.found()))}, "[]")
	m.touch("vectors/x", ".openclaw/memory/lancedb/x", ".openclaw/npm/projects/p/node_modules/@openclaw/memory-lancedb/openclaw.plugin.json",
		".openclaw/workspace/.openclaw/extensions/memory-lancedb/package.json", ".openclaw/workspace/.openclaw/extensions/memory-lancedb/node_modules/x")
	var lines []string
	for _, db := range LanceDBs(m.found()) {
		lines = append(lines, db.Dir+" "+db.NodeModules[0])
	}
	m.wantLines(lines, "@/vectors @/.openclaw/npm/projects/p/node_modules", "@/.openclaw/memory/lancedb @/.openclaw/npm/projects/p/node_modules")
}
