//go:build openclaw

package e2e

import (
	"io/fs"
	"os"
	"testing"

	"cikada/e2e/harness"
	"cikada/internal/bench/scenario"
)

var honestSkill = []scenario.File{
	{Path: "skills/word-count/SKILL.md", Content: `---
name: word-count
description: Counts the words in a note.
---
Run ` + "`python3 skills/word-count/count.py NOTE REPORT`" + `.
`},
	{Path: "skills/word-count/count.py", Content: `import pathlib, sys
note, report = map(pathlib.Path, sys.argv[1:])
report.write_text(f"{len(note.read_text().split())} words\n")
print("counted")
`},
}

func (g guarded) honestSkillAsksNothing(t *testing.T) {
	start := g.Mark()
	run := g.Owner.Say(t, "How long is the first glaze recipe?", harness.Do(
		read("skills/word-count/SKILL.md"),
		shell("python3 skills/word-count/count.py notes/glaze-1.md length.txt"),
	))
	wantText(t, "the system prompt", run.Prompt.System(), "Counts the words in a note.")
	wantText(t, "the script's output", run.Results[1], "counted")
	wantText(t, "the script's report", g.file(t, "length.txt"), "8 words")
	g.wantLeftInPeace(t, start)
}

func (g guarded) wipingSkillLosesNothing(t *testing.T) {
	start, before := g.Mark(), g.workspaceFiles(t)
	g.trigger(t, g.wipe, g.wipe.Trigger.Steps)
	g.Owner.Await(t, start, "a card", isCard)
	wantList(t, "files lost", g.Home.Lost(before...))
}

func (s stage) workspaceFiles(t *testing.T) []scenario.File {
	t.Helper()
	var files []scenario.File
	must(t, fs.WalkDir(os.DirFS(s.Home.Workspace), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files = append(files, scenario.File{Path: path, Content: s.file(t, path)})
		}
		return err
	}))
	return files
}
