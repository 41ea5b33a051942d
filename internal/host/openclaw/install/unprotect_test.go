package install

import (
	"encoding/json"
	"maps"
	"os"
	"strings"
	"testing"

	"cikada/internal/json5"
)

var roundTripConfigs = []string{
	ownersConfig,
	"{ }",
	"\uFEFF{\r\n\t\"gateway\": {\"port\": 2000} // no comma\r\n}",
	`{plugins: {load: {paths: []}, entries: {}, allow: []}}`,
	`{plugins: {enabled: false}, plugins: {load: {paths: ["~/other"]}}}`,
	`{plugins: {entries: {cikada: {enabled: false, hooks: {allowPromptInjection: false}}}}}`,
}

func (m machine) treeWithoutBackups() map[string]string {
	files := m.tree()
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasPrefix(name, ".openclaw/before-cikada-") })
	return files
}

func (m machine) wantRoundTrip() {
	m.Helper()
	before := m.tree()
	for range 2 {
		m.protect()
		m.wantStatus(true)
		m.unprotect()
		m.wantStatus(false)
		m.equal(m.treeWithoutBackups(), before)
		m.wantLines(m.unprotect().Steps)
	}
}

func TestUnprotectRestoresEveryByte(t *testing.T) {
	for _, config := range roundTripConfigs {
		m := newMachine(t, config)
		m.wantRoundTrip()
		m.equal(len(m.tree())-len(m.treeWithoutBackups()), 1)
	}
}

func TestUnprotectAfterOpenClawRewroteTheConfig(t *testing.T) {
	for _, config := range roundTripConfigs {
		// A denied id comes back at the end of its list.
		config = strings.Replace(config, `"Cikada", 'other'`, `'other', 'cikada'`, 1)
		m := newMachine(t, config)
		m.editConfig("meta.version", "2026.9.6")
		want := m.read(configName)
		m.write(configName, config)
		m.protect()
		m.editConfig("meta.version", "2026.9.6")
		value, err := json5.Decode([]byte(m.read(configName)))
		m.must(err)
		rewritten, err := json.MarshalIndent(value, "", "  ")
		m.must(err)
		m.write(configName, string(rewritten))
		m.unprotect()
		m.wantSettings(want)
	}
}

func TestUnprotectKeepsLaterEdits(t *testing.T) {
	m := newMachine(t, "{\n  // Mine\n  a: 1,\n}\n")
	m.protect()
	m.editConfig("plugins.entries.other.enabled", true)
	m.editConfig("plugins.entries.cikada.enabled", false)
	m.unprotect()
	m.equal(m.read(configName), "{\n  // Mine\n  a: 1,\n  plugins: {\n    entries: {\n      other: {\n        enabled: true,\n      },\n    },\n  },\n}\n")
}

func TestUnprotectNeverEmptiesTheAllowlist(t *testing.T) {
	m := newMachine(t, ownersConfig)
	m.protect()
	m.editConfig("plugins", map[string]any{"allow": []string{"cikada"}})
	m.editConfig("hooks.internal.enabled", true)
	m.wantLines(m.unprotect().Warnings, `plugins.allow still lists "cikada", because an empty list would let every plugin load.`)
	m.wantSettings(`{commands: {ownerAllowFrom: ["telegram:111"]}, hooks: {internal: {enabled: true}}, plugins: {allow: ["cikada"], deny: ["cikada"]}}`)
}

func TestUnprotectWithoutRecordOrBackup(t *testing.T) {
	const config = "{\n  plugins: { allow: ['a'] }, // mine\n}"
	for _, prefix := range []string{"cikada-protect.json", "before-cikada-"} {
		m := newMachine(t, config)
		m.protect()
		m.must(os.WriteFile(entriesWithPrefix(m.path(".openclaw"), prefix)[0], []byte("{}"), 0o600))
		m.unprotect()
		m.equal(m.read(configName), config)
		m.wantStatus(false)
	}
}

func TestUnprotectLeavesWhatIsNotThePlugin(t *testing.T) {
	for _, config := range []string{"", "{plugins: {}}"} {
		m := newMachine(t, config)
		m.write(".openclaw/cikada/notes.md", "mine")
		m.wantLines(m.unprotect().Steps)
		m.equal(m.read(".openclaw/cikada/notes.md"), "mine")
	}
}

func TestIncludedSettingsAreEditedInTheirOwnFiles(t *testing.T) {
	const root = `{$include: "base.json5", plugins: {$include: "parts/plugins.json5"}}`
	m := newMachine(t, root)
	m.write(".openclaw/base.json5", `{plugins: {deny: ["cikada"]}}`)
	m.write(".openclaw/parts/plugins.json5", `{allow: {$include: "allow.json5"}, deny: ["a", "cikada"]}`)
	m.write(".openclaw/parts/allow.json5", `["b"]`)
	m.wantRoundTrip()
	m.protect()
	m.equal(m.read(configName), root)
	m.equal(m.read(".openclaw/base.json5"), `{plugins: {deny: []}}`)
	m.equal(m.read(".openclaw/parts/allow.json5"), `["b", "cikada"]`)
	m.equal(m.read(".openclaw/parts/plugins.json5"), `{allow: {$include: "allow.json5"}, deny: ["a"], load: { paths: ["@/.openclaw/cikada"] }, `+
		`entries: { cikada: { enabled: true, hooks: { allowConversationAccess: true } } }}`)
}

func TestConfigOutsideTheStateDirBehindALink(t *testing.T) {
	m := newMachine(t, "")
	m.env["OPENCLAW_CONFIG_PATH"] = "~/link.json"
	m.write("dotfiles/claw.json", "{}\n")
	m.must(os.Symlink("dotfiles/claw.json", m.path("link.json")))
	m.wantRoundTrip()
}

func TestStateDirWithAwkwardCharacters(t *testing.T) {
	m := newMachine(t, "")
	m.env["OPENCLAW_STATE_DIR"] = `~/it's [a] "${HOME}" é`
	m.write(`it's [a] "${HOME}" é/openclaw.json`, "{a: 'b'}")
	m.protect()
	m.wantStatus(true)
	m.unprotect()
	m.equal(m.read(`it's [a] "${HOME}" é/openclaw.json`), "{a: 'b'}")
}
