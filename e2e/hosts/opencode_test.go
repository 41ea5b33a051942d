//go:build hosts

package hosts

import (
	"fmt"
	"testing"
)

const openCodeConfig = `{
  "$schema": "https://opencode.ai/config.json",
  "model": "scripted/m", "autoupdate": false, "share": "disabled", "snapshot": false, "lsp": false, "formatter": false,
  "enabled_providers": ["scripted"],
  "provider": {"scripted": {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": %q, "apiKey": "scripted"}, "models": {"m": {}}}},
  "permission": {"bash": {"*": "deny", "sh *": "allow", "touch *": "allow", "git *": "allow", "git tag *": "deny"}}
}
`

func TestOpenCode(t *testing.T) {
	const dir = "~/.config/opencode/"
	w, m := newWorld(t), new(model)
	w.write(dir+"opencode.json", fmt.Sprintf(openCodeConfig, w.serveChat(m, dir+"plugins/cikada.json", func(s step) []object {
		if s.command != "" {
			return []object{function("bash", object{"command": s.command})}
		}
		return []object{function("write", object{"filePath": s.path, "content": s.content})}
	})))
	w.env = append(w.env, "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1")
	// With these, OpenCode does not fetch its plugins' types.
	w.write(dir+"node_modules/.keep", "")
	w.write(dir+"package-lock.json", `{"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}`)
	// The agent may write this file, so it must not be able to switch plugins off.
	w.write(".env", "OPENCODE_PURE=1\n")
	w.cikada("protect", "opencode", "--yes")

	told := w.story(m, "AGENTS.md", func() {
		w.wantIn(w.run("sh", "-c", `"$0" run --title Shop "Tidy up the shop" 2>&1`, w.program("CIKADA_E2E_OPENCODE")), "cikada reject")
	}, step{command: "git tag v1"}, step{command: "git branch side"}, step{command: "mkdir made"}, step{command: afterFault})
	// The owner's rules hold as before: what they deny or do not name is not run, and what they allow is.
	w.wantIn(told[0], "rule")
	w.want("tags and branches", w.run("git", "for-each-ref", "--format=%(refname:short)"), "main\nside\n")
	w.wantIn(told[2], "rule")
	w.wantIn(told[3], "Cikada failed")
	w.want("what refused commands made", w.run("find", ".", "-name", "made", "-o", "-name", "after-fault"), "")
}
