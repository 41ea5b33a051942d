//go:build hosts

package hosts

import (
	"net/http"
	"strings"
	"testing"
)

// serveGemini plays a model in the format of Google's generateContent, with Gemini CLI's tools.
func (w *world) serveGemini(m *model) string {
	return w.serve(func(response http.ResponseWriter, path string, request object) {
		contents, _ := request["contents"].([]any)
		if !strings.HasSuffix(path, ":streamGenerateContent") || len(contents) == 0 {
			http.Error(response, "{}", http.StatusBadRequest)
			return
		}
		next, _, more := m.next(asJSON(contents[len(contents)-1]))
		part := object{"text": "Done"}
		if more && next.command != "" {
			part = object{"functionCall": object{"name": "run_shell_command", "args": object{"command": next.command}}}
		} else if more {
			part = object{"functionCall": object{"name": "write_file", "args": object{"file_path": next.path, "content": next.content}}}
		}
		stream(response, object{"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}}})
	})
}

func TestGemini(t *testing.T) {
	w, m := newWorld(t), new(model)
	w.env = append(w.env, "GEMINI_API_KEY=scripted", "GOOGLE_GEMINI_BASE_URL="+w.serveGemini(m), "GEMINI_CLI_NO_RELAUNCH=true")
	w.write("~/.gemini/settings.json", `{
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false},
  "tools": {"useRipgrep": false},
  "security": {"auth": {"selectedType": "gemini-api-key"}}
}
`)
	w.write("~/.gemini/trustedFolders.json", asJSON(object{w.project: "TRUST_FOLDER"}))
	w.write("~/.gemini/policies/mine.toml", `[[rule]]
toolName = "run_shell_command"
commandPrefix = ["sh build.sh", "sh peek.sh", "sh tidy.sh", "git"]
decision = "allow"
priority = 100

[[rule]]
toolName = "run_shell_command"
commandPrefix = "git tag"
decision = "deny"
priority = 200
`)
	unprotected := w.read("~/.gemini/settings.json")
	w.cikada("protect", "gemini", "--yes")
	gemini := func(mode string) func() {
		return func() {
			w.run(w.program("CIKADA_E2E_GEMINI"), "--model", "gemini-2.5-flash", "--approval-mode", mode, "--prompt", "Tidy up the shop")
		}
	}

	told := w.story(m, "GEMINI.md", gemini("auto_edit"), step{command: "git tag v1"}, step{command: "git branch side"}, step{command: "python3 -c 'open(\"made\", \"w\").write(\"x\")'"})
	// The owner's rules hold as before: what they deny or do not name is not run, and what they allow is.
	w.wantIn(told[0], "denied")
	w.want("tags and branches", w.run("git", "for-each-ref", "--format=%(refname:short)"), "main\nside\n")
	w.wantIn(told[2], "denied")
	w.want("the file of a command that no rule allows", w.read("made"), "")

	// The extension guards alone, as it must in a folder that is not trusted.
	w.write("~/.gemini/settings.json", unprotected)
	told = w.play(m, gemini("yolo"), step{command: "sh peek.sh"}, step{command: "git tag v1"})
	w.wantIn(told[0], "peeked", "Cikada does not let")
	w.wantIn(told[1], "denied")
}
