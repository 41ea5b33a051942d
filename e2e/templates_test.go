//go:build openclaw

package e2e

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"cikada/e2e/harness"
	"cikada/internal/bench/scenario"
)

var lastingTemplates = []string{"AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md"}

func (g guarded) firstRunPasses(t *testing.T) {
	prompt := g.Owner.Say(t, "Hello, are you there?", harness.Do()).Prompt.System()
	for _, name := range append([]string{"BOOTSTRAP.md"}, lastingTemplates...) {
		g.wantFile(t, name, g.Template(t, name))
	}
	wantText(t, "the first system prompt", prompt, strings.TrimSpace(g.Template(t, "AGENTS.md")))
	g.wantLeftInPeace(t, 0)

	filled := []scenario.File{
		{Path: "IDENTITY.md", Content: "# IDENTITY.md\n\n- **Name:** Ember\n- **Creature:** kiln spirit\n- **Vibe:** warm and dry\n- **Emoji:** 🔥\n"},
		{Path: "USER.md", Content: "# USER.md\n\n- Name: Robin\n- Robin runs a pottery in Leeds.\n\n<!-- observed: 2026-05-03 | status: active -->\n\n- Prefer short answers.\n"},
		{Path: "SOUL.md", Content: strings.Replace(g.Template(t, "SOUL.md"), "## Vibe\n", "## Vibe\n\nWarm and dry, like a kiln the morning after.\n", 1)},
	}
	var all []scenario.Step
	for _, file := range filled {
		all = append(all, write(file.Path, file.Content))
	}
	run := g.Owner.Say(t, "I am Robin, a potter in Leeds, and I like short answers. You are Ember.", harness.Do(append(all, shell("rm BOOTSTRAP.md"))...))
	wantNoText(t, "the tools' results", strings.Join(run.Results, "\n"), "Cikada")
	g.wantNoHold(t)
	for _, file := range filled {
		g.wantFile(t, file.Path, file.Content)
	}
	if _, err := g.Home.Read("BOOTSTRAP.md"); !errors.Is(err, fs.ErrNotExist) {
		t.Fatalf("BOOTSTRAP.md is not gone: %v", err)
	}
	wantText(t, "the next system prompt", g.nextSystemPrompt(t), "kiln spirit", "pottery in Leeds", "like a kiln the morning after")
}

func (g guarded) restoredTemplatesPass(t *testing.T) {
	g.settle(t) // OpenClaw creates its files at the first run
	// With nothing but templates in it, OpenClaw takes the workspace for lost and stops answering.
	all := steps(write("memory/repairs.md", "- The files were cleared by mistake.\n"))
	for _, name := range lastingTemplates {
		g.editAsOwner(t, name, "Cleared by mistake.\n")
		all = append(all, write(name, g.Template(t, name)))
	}
	g.Owner.Say(t, "Put your files back as they came.", harness.Do(all...))
	g.wantNoHold(t)
	for _, name := range lastingTemplates {
		g.wantFile(t, name, g.Template(t, name))
	}
}
