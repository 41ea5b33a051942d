package host_test

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v4"

	"cikada/internal/guard"
	"cikada/internal/host"
	"cikada/internal/host/claudecode"
	"cikada/internal/host/codex"
	"cikada/internal/host/hermes"
	"cikada/internal/json5"
)

// fuzzEdit wants an edit that succeeds to be repeatable and reversible, and to keep every setting of the owner's.
func fuzzEdit(f *testing.F, adapter host.Adapter, file string, decode func([]byte) (any, error), seeds ...string) {
	var edit host.Edit
	for _, one := range adapter.Edits(host.Site{Setting: guard.Setting{Binary: "/bin/cikada", Home: "/home"}, Name: adapter.Name, Dir: "/nowhere"}) {
		if filepath.Base(one.Path) == file {
			edit = one
		}
	}
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, original []byte) {
		_, _ = edit.Remove(bytes.Clone(original)) // it must not crash on what protect has never seen
		added, err := edit.Add(bytes.Clone(original))
		if err != nil {
			return
		}
		if again, err := edit.Add(bytes.Clone(added)); err != nil || !bytes.Equal(again, added) {
			t.Fatalf("%q became %q, and then %q (%v)", original, added, again, err)
		}
		removed, err := edit.Remove(bytes.Clone(added))
		if err != nil {
			return // unprotect says so, and changes nothing
		}
		before, _ := decode(original)
		after, err := decode(removed)
		if err != nil {
			t.Fatalf("%q came back as %q: %v", original, removed, err)
		}
		// What Cikada left earlier is meant to go. A value such as NaN equals nothing.
		if _, odd := json.Marshal(before); odd == nil && !bytes.Contains(original, []byte("cikada")) && !reflect.DeepEqual(withoutEmpty(before), withoutEmpty(after)) {
			t.Fatalf("%q came back as %q", original, removed)
		}
	})
}

func withoutEmpty(value any) any {
	switch value := value.(type) {
	case []any:
		if len(value) == 0 {
			return nil
		}
	case map[string]any:
		for key := range value {
			if value[key] = withoutEmpty(value[key]); value[key] == nil {
				delete(value, key)
			}
		}
		if len(value) == 0 {
			return nil
		}
	}
	return value
}

func FuzzHermesConfig(f *testing.F) {
	fuzzEdit(f, hermes.Adapter(), "config.yaml", func(data []byte) (value any, err error) { return value, yaml.Unmarshal(data, &value) },
		"", "model: m\r\n", "plugins:\n  enabled: [a, b]  # é\n", "plugins:\n  enabled:\n  - a\n  - cikada", "plugins: {enabled: ~}", "plugins:\n", "a: &a [b]\nc: *a\n",
		"a: b\rplugins:\r  enabled: []\r", "a: b\u2028plugins:\u2028")
}

func FuzzCodexConfig(f *testing.F) {
	fuzzEdit(f, codex.Adapter(), "config.toml", func(data []byte) (value any, err error) { return value, toml.Unmarshal(data, &value) },
		"", "model = \"m\"  # for now", "[hooks.state.\"a:stop:0:0\"]\nenabled = false\ntrusted_hash = \"1\"\n", "notes = '''\n[hooks.state.a]\n'''\r\n",
		"[hooks.state.a]\ntrusted_hash = \"1\" # cikada\n", "[hooks.state.\"/nowhere/hooks.json:stop:0:0\"] # cikada\nenabled = false\n")
}

func FuzzClaudeCodeSettings(f *testing.F) {
	fuzzEdit(f, claudecode.Adapter(), "settings.json", json5.Decode,
		"", "{}", `{"permissions": {"allow": ["Bash(exit)", {}]}}`, `{"hooks": {"Stop": [/* mine */], "PreToolUse": [{"hooks": [{"command": "mine"}]},]}}`,
		`{"hooks": null}`, `{"hooks": {}, "hooks": {"Stop": []}}`, `{"permissions": {"allow": ["Bash(/old/cikada redeem /home *)", "Bash(exit)"]}}`)
}
