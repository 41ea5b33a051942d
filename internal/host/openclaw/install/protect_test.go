package install

import (
	"errors"
	"os"
	"strings"
	"testing"
)

const ownersConfig = `// My agent
{
  commands: { ownerAllowFrom: ['telegram:111'] },
  hooks: { internal: { enabled: false } },
  plugins: {
    allow: ['telegram'], // keep it small
    deny: ["Cikada", 'other'],
  },
}
`

func TestProtect(t *testing.T) {
	m := newMachine(t, ownersConfig)
	m.wantStatus(false)
	plan := m.protect()
	backup := m.locate().backupPath(configName, digest([]byte(ownersConfig)))
	m.wantLines(plan.Steps,
		"Back up @/.openclaw/openclaw.json as "+m.short(backup),
		"Install the plugin in @/.openclaw/cikada",
		`In @/.openclaw/openclaw.json, add "@/.openclaw/cikada" to plugins.load.paths`,
		`In @/.openclaw/openclaw.json, set plugins.entries.cikada to {"enabled":true,"hooks":{"allowConversationAccess":true}}`,
		`In @/.openclaw/openclaw.json, add "cikada" to plugins.allow`,
		`In @/.openclaw/openclaw.json, take "cikada" out of plugins.deny`,
		`In @/.openclaw/openclaw.json, remove hooks.internal.enabled`)
	m.wantLines(plan.Warnings)
	m.equal(m.read(configName), `// My agent
{
  commands: { ownerAllowFrom: ['telegram:111'] },
  hooks: { internal: {} },
  plugins: {
    allow: ['telegram', 'cikada'], // keep it small
    deny: ['other'],
    load: {
      paths: ['@/.openclaw/cikada'],
    },
    entries: {
      cikada: {
        enabled: true,
        hooks: {
          allowConversationAccess: true,
        },
      },
    },
  },
}
`)
	m.equal(m.read(".openclaw/cikada/lib/hook.js"), "export {}\n")
	m.equal(strings.Join(strings.Fields(m.read(".openclaw/cikada/settings.json")), ""),
		`{"binary":"@/cikada","home":"@/.cikada","readOnlyTools":["read"]}`)
	m.equal(m.read(strings.TrimPrefix(backup, m.home)), ownersConfig)
	info, err := os.Stat(backup)
	m.must(err)
	m.equal(info.Mode(), os.FileMode(0o600))
	m.wantStatus(true)

	before := m.tree()
	m.wantLines(m.protect().Steps)
	m.equal(m.tree(), before)
}

func TestProtectRepairsWhatStatusFinds(t *testing.T) {
	const differs = "@/.openclaw/cikada differs from what this cikada would install: "
	for problem, damage := range map[string]func(m machine){
		"the plugin's folder, @/.openclaw/cikada, is gone": func(m machine) { m.must(os.RemoveAll(m.path(".openclaw/cikada"))) },
		"the plugin is not enabled in plugins.entries":     func(m machine) { m.editConfig("plugins.entries.cikada.enabled", false) },
		"plugins.load.paths does not list the plugin":      func(m machine) { m.editConfig("plugins.load.paths", []string{}) },
		"the plugin may not tell the model what was held (allowPromptInjection)": func(m machine) {
			m.editConfig("plugins.entries.cikada.hooks.allowPromptInjection", false)
		},
		differs + "`index.js`":           func(m machine) { m.write(".openclaw/cikada/index.js", "changed") },
		differs + "`node_modules`":       func(m machine) { m.write(".openclaw/cikada/node_modules/a.js", "") },
		differs + "`lib/hook.js`, `lib`": func(m machine) { m.must(os.Chmod(m.path(".openclaw/cikada/lib"), 0o777)) },
		differs + "`lib/hook.js`": func(m machine) {
			m.must(os.Remove(m.path(".openclaw/cikada/lib/hook.js")))
			m.must(os.Symlink(m.path("cikada"), m.path(".openclaw/cikada/lib/hook.js")))
		},
	} {
		m := newMachine(t, "{a: 1}")
		m.protect()
		damage(m)
		m.wantStatus(true, problem)
		m.protect()
		m.wantStatus(true)
		m.equal(m.read("cikada"), "#!/bin/sh\n")
		m.unprotect()
		m.equal(m.read(configName), "{a: 1}")
	}
}

func TestStatusFindsWhatProtectCannotRepair(t *testing.T) {
	m := newMachine(t, "{}")
	m.protect()
	m.editConfig("plugins.enabled", false)
	m.wantStatus(true, "plugins.enabled is false, so no plugin loads")
	m.write(configName, "{")
	m.must(os.Remove(m.path("cikada")))
	m.wantStatus(true, "cannot read OpenClaw's config: @/.openclaw/openclaw.json: line 1, column 1: this '{' is never closed",
		"the plugin runs @/cikada, which is gone or not executable")
}

func TestProtectRefusesWithTheNextStep(t *testing.T) {
	for _, test := range []struct {
		config       string
		prepare      func(m machine)
		reason, next string
	}{
		{"", nil, "OpenClaw was not found", "openclaw onboard"},
		{"{,}", nil, "line 1, column 2", "openclaw config validate"},
		{"{plugins: []}", nil, "plugins is not an object", "openclaw config validate"},
		{"{plugins: {enabled: false}}", nil, "plugins are switched off", "openclaw config set plugins.enabled true"},
		{"{hooks: {internal: {enabled: false, entries: {a: {}, b: {enabled: false}}}}}", nil, "would also start a\n", "openclaw config unset"},
		{"{}", func(m machine) { m.must(os.Chmod(m.path(configName), 0o400)) }, "it is read-only", `add "@/.openclaw/cikada" to plugins.load.paths`},
		{"{}", func(m machine) { m.env["OPENCLAW_NIX_MODE"] = "1" }, "OPENCLAW_NIX_MODE", "make these changes yourself"},
		{"{}", func(m machine) { m.write(".openclaw/cikada/notes.md", "mine") }, "something else is there", "Move it away"},
		{"{agents: {defaults: {workspace: '~/.openclaw/cikada'}}}", nil, "must hold nothing else", "Move @/.openclaw/cikada"},
	} {
		m := newMachine(t, test.config)
		if test.prepare != nil {
			test.prepare(m)
		}
		before := m.tree()
		i, _ := Locate(m.getenv)
		plan, err := i.PlanProtect(testPlugin, m.settings())
		m.wantError(err, test.reason, test.next)
		m.must(plan.Apply())
		m.equal(m.tree(), before)
	}
}

func TestProtectAcceptsAReadOnlyConfigThatIsReady(t *testing.T) {
	m := newMachine(t, `{plugins: {load: {paths: ["~/.openclaw/cikada/"]}, entries: {cikada: {enabled: true, hooks: {allowConversationAccess: true}}}}}`)
	m.env["OPENCLAW_CONFIG_READONLY"] = "1"
	m.wantLines(m.protect().Steps, "Install the plugin in @/.openclaw/cikada")
	m.wantStatus(true)
}

func TestApplyRefusesAChangedConfig(t *testing.T) {
	m := newMachine(t, "{}")
	plan, err := m.locate().PlanProtect(testPlugin, m.settings())
	m.must(err)
	m.write(configName, "{a: 1}")
	before := m.tree()
	m.equal(errors.Is(plan.Apply(), ErrConfigChanged), true)
	m.equal(m.tree(), before)
}

func TestAnInterruptedPlanLeavesAWorkingConfig(t *testing.T) {
	// interrupt applies the first actions of a plan, and reports whether any were left.
	interrupt := func(m machine, plan Plan, err error, done int) bool {
		m.must(err)
		left := done < len(plan.actions)
		plan.actions = plan.actions[:min(done, len(plan.actions))]
		m.must(plan.Apply())
		if strings.Contains(m.read(configName), "paths") {
			m.wantStatus(true)
		}
		return left
	}
	for done, more := 0, true; more; done++ {
		m := newMachine(t, ownersConfig)
		plan, err := m.locate().PlanProtect(testPlugin, m.settings())
		more = interrupt(m, plan, err, done)
		m.protect()
		m.wantStatus(true)
		plan, err = m.locate().PlanUnprotect()
		interrupt(m, plan, err, done)
		m.unprotect()
		m.wantStatus(false)
		m.equal(m.read(configName), ownersConfig)
	}
}

func TestWarnings(t *testing.T) {
	for settings, want := range map[string]string{
		`commands: {ownerAllowFrom: ["*"]}`:                                                               "nobody can approve",
		`gateway: {mode: "remote"}`:                                                                       "another machine",
		`agents: {defaults: {sandbox: {mode: "non-main"}}}`:                                               "Agent main: OpenClaw's own sandbox is on",
		`agents: {entries: {a: {}, b: {tools: {exec: {host: "node"}}}}}`:                                  "Agent b: tools.exec.host is node",
		`tools: {exec: {mode: "ask"}}`:                                                                    "exec uses an allowlist",
		`tools: {exec: {security: "allowlist"}}`:                                                          "exec uses an allowlist",
		`agents: {defaults: {model: {primary: "mock/a", fallbacks: ["openai/b"]}}}`:                       "openai/b may run on the Codex runtime",
		`agents: {defaults: {model: "a/b", models: {"a/b": {agentRuntime: {id: "claude-cli"}}}}}`:         "a/b runs on the claude-cli runtime",
		`agents: {defaults: {model: "google-gemini-cli/b"}}`:                                              "the google-gemini-cli runtime",
		`agents: {defaults: {workspace: "~/.openclaw"}}`:                                                  "cannot write there",
		`agents: {defaults: {sandbox: {mode: "all"}}}, tools: {exec: {host: "gateway"}}`:                  "",
		`agents: {defaults: {model: "openai/b", models: {"openai/*": {agentRuntime: {id: "openclaw"}}}}}`: "",
	} {
		m := newMachine(t, `{commands: {ownerAllowFrom: ["telegram:111"]}, `+settings+`}`)
		got := m.protect().Warnings
		if want == "" && len(got) > 0 || want != "" && (len(got) != 1 || !strings.Contains(got[0], want)) {
			t.Errorf("%s: got %q, want %q", settings, got, want)
		}
	}
}
