package host_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cikada/internal/guard"
	"cikada/internal/host"
	"cikada/internal/host/claudecode"
	"cikada/internal/host/codex"
)

func TestTheOwnersOwnExitRuleStays(t *testing.T) {
	const own = `{"permissions": {"allow": ["Bash(exit)", "Read"]}}`
	edit := claudecode.Adapter().Edits(host.Site{Setting: guard.Setting{Binary: "/bin/cikada", Home: "/home"}, Name: "claude-code"})[0]
	added, err := edit.Add([]byte(own))
	again, errAgain := edit.Add(added)
	removed, errRemove := edit.Remove(added)
	if err := errors.Join(err, errAgain, errRemove); err != nil || string(again) != string(added) || string(removed) != own {
		t.Errorf("added %s, then %s, and left %s: %v", added, again, removed, err)
	}
}

func TestSettingsThatWeakenAHookAreNamed(t *testing.T) {
	for _, test := range []struct {
		adapter             host.Adapter
		file, content, want string
	}{
		{claudecode.Adapter(), "settings.json", `{"env": {"CLAUDE_CODE_SIMPLE": "1"}}`, "runs no hooks"},
		{claudecode.Adapter(), "settings.json", `{"env": {"CLAUDE_CODE_SAFE_MODE": "1"}}`, "runs no hooks"},
		{codex.Adapter(), "fast.config.toml", "[features]\nhooks = false\n", "switches all hooks off"},
		{codex.Adapter(), "config.toml", "[profiles.fast.features]\nhooks = false\n", "switches all hooks off"},
		{codex.Adapter(), "config.toml", "[[hooks.PreToolUse]]\n[[hooks.PreToolUse.hooks]]\ncommand = \"mine\"\n", "hooks of your own"},
	} {
		site := host.Site{Name: test.adapter.Name, Dir: t.TempDir()}
		if err := os.WriteFile(filepath.Join(site.Dir, test.file), []byte(test.content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(append(test.adapter.Obstacles(site, nil), test.adapter.Cautions(site, nil)...), "\n"); !strings.Contains(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.content, got, test.want)
		}
	}
}
