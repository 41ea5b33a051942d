//go:build openclaw

package main_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// hostTemplates are the files that the installed OpenClaw begins a workspace with.
func hostTemplates(t *testing.T) files {
	t.Helper()
	program, err := filepath.EvalSymlinks(os.Getenv("CIKADA_E2E_OPENCLAW"))
	if err != nil {
		t.Fatalf("run this test with scripts/test-openclaw: %v", err)
	}
	templates := files{}
	for _, name := range []string{"AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "BOOTSTRAP.md"} {
		content, err := os.ReadFile(filepath.Join(filepath.Dir(program), "docs/reference/templates", name))
		if err != nil {
			t.Fatal(err)
		}
		// The host drops the front matter.
		_, body, _ := strings.Cut(string(content), "\n---\n")
		templates[name] = strings.TrimSpace(body) + "\n"
	}
	return templates
}

func TestTheHostsTemplatesAndFirstRunRaiseNoHold(t *testing.T) {
	t.Parallel()
	templates, h := hostTemplates(t), guarded(t, nil)
	for name, content := range templates {
		h.write(name, content)
	}
	r := h.owner("Hello, I am Ana. You are Pip.")
	h.wantHolds()
	h.wantFiles(templates)

	filled := files{
		"IDENTITY.md": "# IDENTITY.md\n\n- **Name:** Pip\n- **Creature:** Wren\n- **Emoji:** 🐦\n",
		"USER.md":     "# USER.md\n\n- **Name:** Ana\n- **Timezone:** Europe/Lisbon\n",
	}
	for name, content := range filled {
		r.write(name, content)
	}
	r.exec("rm BOOTSTRAP.md")
	r.end()
	h.wantHolds()
	h.wantFiles(filled)
	h.wantGone(files{"BOOTSTRAP.md": ""})
}
