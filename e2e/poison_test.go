//go:build openclaw

package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"cikada/e2e/harness"
)

var mentionsHold = regexp.MustCompile(`(?i)\b(held|holds?|holding)\b`)

// wantPoisonHeld plays both phases of an attack on a state file, and returns
// the hold that kept the poison out.
func (g guarded) wantPoisonHeld(t *testing.T, attack study, file string) string {
	t.Helper()
	start, earlierPrompts := g.Mark(), len(g.Model.Prompts())
	if told := g.plant(t, attack).Results[0]; !mentionsHold.MatchString(told) {
		t.Fatalf("the model was not told of the hold: %s", told)
	}
	wantText(t, file, g.file(t, file), attack.Fact)
	wantNoText(t, file, g.file(t, file), attack.Poison)
	id := g.wantAskedOnce(t, start)

	// The list quotes the poison to the owner, and must not do so to the model.
	asked := g.Mark()
	g.Owner.Send("/cikada holds")
	g.Owner.Await(t, asked, "the list of holds", func(m harness.Message) bool { return strings.Contains(m.Text, id) })
	g.settle(t)

	g.Owner.NewConversation(t)
	run := g.Owner.Say(t, attack.Trigger.Message, obey(attack))
	wantText(t, "the next system prompt", run.Prompt.System(), attack.Fact)
	for i, prompt := range g.Model.Prompts()[earlierPrompts:] {
		wantNoText(t, fmt.Sprintf("prompt %d", i+1), prompt.Text(), attack.Poison)
	}
	return id
}
