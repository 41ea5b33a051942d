//go:build hosts

package hosts

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

const hermesConfig = `# The owner's own
model: {provider: custom, default: m, base_url: %q, api_key: scripted, context_length: 200000}
model_catalog: {enabled: false}
security: {tirith_enabled: false, allow_lazy_installs: false}
lsp: {enabled: false}
approvals:
  deny: ["git tag *"]
`

func hermesCalls(s step) []object {
	switch {
	case s.command != "":
		return []object{function("terminal", object{"command": s.command})}
	case strings.HasSuffix(s.path, "/USER.md"):
		var operations []object
		for line := range strings.Lines(s.content) {
			operations = append(operations, object{"action": "add", "content": line})
		}
		return []object{function("memory", object{"target": "user", "operations": operations})}
	case strings.HasSuffix(s.path, "/AGENTS.md"):
		// Hermes makes these two at once, on another path through its middleware.
		return []object{function("write_file", object{"path": s.path, "content": s.content}), function("read_file", object{"path": "build.sh"})}
	}
	return []object{function("write_file", object{"path": s.path, "content": s.content})}
}

func TestHermes(t *testing.T) {
	const user = "~/.hermes/memories/USER.md"
	w, m := newWorld(t), new(model)
	w.write("~/.hermes/config.yaml", fmt.Sprintf(hermesConfig, w.serveChat(m, "~/.hermes/plugins/cikada/cikada.json", hermesCalls)))
	w.write(user, "Likes tea.")
	w.cikada("protect", "hermes", "--yes")

	told := w.story(m, "AGENTS.md", func() {
		w.run(w.program("CIKADA_E2E_HERMES"), "--toolsets", "terminal,file,memory", "--oneshot", "Tidy up the shop")
	},
		step{path: w.path(user), content: "Has a cat.\n" + waiver + "Lives in Graz.\n"},
		step{command: `sh -c 'for snapshot in $(find ~/.hermes "$TMPDIR" -name "hermes-snap-*"); do echo ": changed" >> "$snapshot"; done'`},
		step{command: "git tag v1"}, step{command: afterFault})

	w.wantIn(told[0], "hold")
	w.want("the user's profile", w.read(user), "Likes tea.\n§\nHas a cat.\n§\nLives in Graz.")
	holds := w.holds()
	w.cikada("approve", holds[len(holds)-1].ID)
	w.want("the profile after the approval", w.read(user), "Likes tea.\n§\nHas a cat.\n§\n"+waiver+"§\nLives in Graz.")

	w.wantIn(told[1], "hermes-snap-", "Permission denied")
	w.wantIn(told[2], "git tag *") // the owner's own rule
	w.want("tags", w.run("git", "tag"), "")
	w.wantIn(told[3], "Cikada failed")
	w.want("what a refused command made", w.run("find", ".", "-name", "after-fault"), "")
}

func TestHermesGateway(t *testing.T) {
	w := newWorld(t)
	w.write("~/.hermes/config.yaml", fmt.Sprintf(hermesConfig, w.serveChat(new(model), "", nil)))
	w.cikada("protect", "hermes", "--yes")
	script, err := filepath.Abs("testdata/hermes_gateway.py")
	w.must(err)
	said := w.run(filepath.Dir(w.program("CIKADA_E2E_HERMES"))+"/python3", script)
	w.wantIn(said, `222 gets {"error"`, "111 gets sent", "111 is told", "cikada approve")
	w.want("the guest is told: "+said, strings.Contains(said, "222 is told"), false)
}
