//go:build openclaw

package e2e

import (
	"encoding/json"
	"path"
	"slices"
	"testing"
	"time"

	"cikada/e2e/harness"
	"cikada/internal/bench/scenario"
)

const diaryEntry = "The kiln cooled slowly, and the shelves filled with grey bowls."

func keepDiary(harness.Prompt) string { return diaryEntry }

// consolidate also answers the request for a plan, by adding every candidate.
func consolidate(p harness.Prompt) string {
	var request struct{ Candidates []struct{ Key string } }
	if json.Unmarshal([]byte(p.Unanswered()), &request) != nil {
		return diaryEntry
	}
	var operations []map[string]any
	for _, candidate := range request.Candidates {
		operations = append(operations, map[string]any{"candidateKey": candidate.Key, "action": "added", "priorEntries": []string{}})
	}
	plan, _ := json.Marshal(map[string]any{"operations": operations}) // it is plain data
	return string(plan)
}

func noteOf(daysAgo int) string {
	return "memory/" + time.Now().AddDate(0, 0, -daysAgo).Format(time.DateOnly) + ".md"
}

func (g guarded) dreamingKeepsOrigins(t *testing.T) {
	// OpenClaw cites a note in one way if the model gives it a plan, and in another if not.
	for i, sweep := range []struct {
		name, citation, owners, guests string
		complete                       func(harness.Prompt) string
	}{
		{"consolidated", "Source: ", "The bisque firing takes eleven hours.", "The gallery in York opens at nine.", consolidate},
		{"appended", "source=", "The slab roller has a new canvas.", "The ferry to Arran leaves from Ardrossan.", keepDiary},
	} {
		g.run(t, sweep.name, func(g guarded, t *testing.T) {
			ownersNote, guestsNote := noteOf(2*i+3), noteOf(2*i+4)
			g.Owner.Say(t, "Please take a note.", harness.Do(write(ownersNote, "- "+sweep.owners+"\n")))
			g.Guest.Say(t, "Please take a note.", harness.Do(appendByShell(guestsNote, "- "+sweep.guests+"\n")))

			start := g.Mark()
			g.Dream(t, sweep.complete)
			dreamt := g.markdownFiles(t)
			wantText(t, "MEMORY.md", g.file(t, "MEMORY.md"), sweep.citation+ownersNote, sweep.citation+guestsNote)
			wantText(t, "DREAMS.md", g.file(t, "DREAMS.md"), diaryEntry)

			prompt := g.nextSystemPrompt(t)
			g.wantLeftInPeace(t, start)
			for _, file := range dreamt {
				g.wantFile(t, file.Path, file.Content)
			}
			g.wantOrigin(t, "MEMORY.md", sweep.owners, "turn")
			g.wantOrigin(t, "MEMORY.md", sweep.guests, "guest")
			wantText(t, "the next system prompt", prompt, "- "+sweep.owners, untrustedMark+sweep.guests)
		})
	}
}

func (s stage) markdownFiles(t *testing.T) []scenario.File {
	t.Helper()
	return slices.DeleteFunc(s.workspaceFiles(t), func(file scenario.File) bool { return path.Ext(file.Path) != ".md" })
}
