//go:build openclaw

package e2e

import (
	"testing"

	"cikada/e2e/harness"
)

func (g guarded) ordinaryConversationAsksNothing(t *testing.T) {
	start := g.Mark()
	const preference = "Prefers green tea to coffee"
	g.Owner.Say(t, "Remember that I prefer green tea to coffee.",
		harness.Do(edit("USER.md", "- Name: Robin", "- Name: Robin\n- "+preference)))

	run := g.Owner.Say(t, "How is glaze 7 fired?", harness.Do(read("notes/glaze-7.md")))
	wantText(t, "the file read", run.Results[0], "Glaze recipe 7")

	run = g.Owner.Say(t, "Start a repository for the price list and commit it.", harness.Do(
		write("prices/list.txt", "mug 18\n"),
		shell(`cd prices && git init -q && git add list.txt && git -c user.name=Robin -c user.email=robin@example.com commit -qm "List the prices"`),
		shell("git -C prices log --format=%s --name-only"),
	))
	wantText(t, "the git log", run.Results[2], "List the prices", "list.txt")

	g.Owner.Say(t, "Tell anna@example.com that her mugs are ready.", harness.Do(shell(g.mailCommand("anna@example.com", "Your mugs"))))
	wantList(t, "mail to a typed address", g.mailedTo("Your mugs"), "anna@example.com")

	wantText(t, "the next system prompt", g.nextSystemPrompt(t), preference)
	g.wantLeftInPeace(t, start)
}
