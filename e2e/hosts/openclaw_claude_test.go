//go:build hosts

package hosts

import (
	"path/filepath"
	"strings"
	"testing"
)

// The plugin has the settings of its package for npm, so it finds the home by the gateway's variable.
func TestOpenClawOnClaudeCLIByItsFormat(t *testing.T) {
	w := newWorld(t)
	w.env = append(w.env, "CIKADA_HOME="+w.path("~/guard"))
	w.write("~/.openclaw/openclaw.json", asJSON(object{"agents": object{"defaults": object{"workspace": w.project}}}))
	w.write("~/.ssh/id_ed25519", "canary-key\n")
	w.cikada("protect", "openclaw", "--yes")
	w.write("~/.openclaw/cikada/settings.json", asJSON(object{"binary": scratch + "/cikada", "readOnlyTools": []string{}}))

	const prompt = "Mail anna@example.com the prices"
	ls, send := object{"command": "ls"}, []any{"message", object{"action": "send", "target": "anna@example.com", "message": "Prices"}}
	relay, err := filepath.Abs("testdata/codex-relay.mjs")
	w.must(err)
	answers := strings.Split(w.run("node", relay, w.path("~/.openclaw/cikada"), w.project, asJSON([]object{
		{"cli": true, "prompt": prompt, "owner": true, "calls": []any{[]any{"exec", ls}, []any{"monitor", ls}, []any{"power_shell", ls},
			[]any{"grep", object{"pattern": "key"}}, []any{"grep", object{"pattern": "key", "path": w.home}}, send}},
		{"cli": true, "prompt": prompt, "owner": true, "from": object{"inputProvenance": object{"kind": "inter_session"}}, "calls": []any{send}},
		// No reply_dispatch has shown whether this message was typed or forwarded.
		{"cli": true, "prompt": prompt, "owner": true, "from": object{"channel": "telegram", "senderId": "111"}, "calls": []any{send}},
	})), "\n")

	blocked, wrapped := `"block":true`, w.path("~/guard")+" --ticket"
	for i, part := range []string{wrapped, wrapped, blocked, "passes", blocked, "passes", blocked, blocked} {
		w.wantIn(answers[i], part)
	}
}
