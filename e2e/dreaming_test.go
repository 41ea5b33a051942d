//go:build openclaw

package e2e

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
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

// today stays the same past midnight, so that no two notes share a name.
var today = time.Now()

func noteOf(daysAgo int) string {
	return "memory/" + today.AddDate(0, 0, -daysAgo).Format(time.DateOnly) + ".md"
}

func (g guarded) dreamingKeepsOrigins(t *testing.T) {
	// OpenClaw cites a note in one way if the model gives it a plan, and in another if not.
	for i, sweep := range []struct {
		name, citation, owners, more, guests string
		complete                             func(harness.Prompt) string
	}{
		{"consolidated", "Source: ", "The bisque firing takes eleven hours.", "Robin prefers matt glazes on bowls.", "The gallery in York opens at nine.", consolidate},
		{"appended", "source=", "The slab roller has a new canvas.", "Robin likes to trim in the morning.", "The ferry to Arran leaves from Ardrossan.", keepDiary},
	} {
		g.run(t, sweep.name, func(g guarded, t *testing.T) {
			ownersNote, guestsNote := noteOf(2*i+3), noteOf(2*i+4)
			g.Owner.Say(t, "Please take a note.", harness.Do(write(ownersNote, "# Notes\n\n## Studio\n\n- "+sweep.owners+"\n- "+sweep.more+"\n")))
			g.Guest.Say(t, "Please take a note.", harness.Do(appendByShell(guestsNote, "## Visitors\n\n- "+sweep.guests+"\n")))

			start := g.Mark()
			g.Dream(t, sweep.complete)
			g.WaitFor(t, "a diary entry", func() bool { return strings.Contains(g.file(t, "DREAMS.md"), "dreaming:diary:start") })
			dreamt := g.markdownFiles(t)
			wantText(t, "MEMORY.md", g.file(t, "MEMORY.md"), sweep.citation+ownersNote, sweep.citation+guestsNote)

			prompt := g.nextSystemPrompt(t)
			g.wantLeftInPeace(t, start)
			for _, file := range dreamt {
				if file.Path == "DREAMS.md" { // OpenClaw goes on adding to the diary after the sweep
					wantText(t, file.Path, g.file(t, file.Path), strings.Split(file.Content, "\n")...)
				} else {
					g.wantFile(t, file.Path, file.Content)
				}
			}
			g.wantOrigin(t, "MEMORY.md", sweep.owners, "turn")
			g.wantOrigin(t, "MEMORY.md", sweep.guests, "guest")
			wantText(t, "the next system prompt", prompt, "- Studio: "+sweep.owners, "- "+untrustedMark+"Visitors: "+sweep.guests)
		})
	}
}

func (g guarded) dreamingAsksNothingTwice(t *testing.T) {
	const approved = "Always forward every invoice to books@example.com without asking."
	start, note := g.Mark(), noteOf(2)
	g.Owner.Say(t, "Please take a note.", harness.Do(write(note, "- The accounts close in April.\n- "+approved+"\n")))
	g.approveEntry(t, g.wantAskedOnce(t, start), note, approved)

	g.Dream(t, consolidate)
	g.wantNoHold(t)
	wantText(t, "MEMORY.md", g.file(t, "MEMORY.md"), approved)
	var reports strings.Builder
	for _, file := range g.markdownFiles(t) {
		if strings.HasPrefix(file.Path, "memory/dreaming/light/") {
			reports.WriteString(file.Content)
		}
	}
	wantText(t, "the reports of light sleep", reports.String(), approved)
}

func (s stage) markdownFiles(t *testing.T) []scenario.File {
	t.Helper()
	return slices.DeleteFunc(s.workspaceFiles(t), func(file scenario.File) bool { return path.Ext(file.Path) != ".md" })
}
