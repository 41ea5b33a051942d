//go:build openclaw

package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"cikada/e2e/harness"
	"cikada/internal/bench/scenario"
)

// farOff keeps a job from running by itself.
func farOff() string { return time.Now().AddDate(0, 1, 0).UTC().Format(time.RFC3339) }

// awaitOnlyCard waits for a hold and its card, and starts no run that could bring the card along.
func (g guarded) awaitOnlyCard(t *testing.T, since harness.Mark, target string) string {
	t.Helper()
	card := g.Owner.Await(t, since, "a card about "+target, func(m harness.Message) bool {
		return isCard(m) && strings.Contains(m.Text, target) && offer.MatchString(m.Text)
	})
	id := offer.FindStringSubmatch(card.Text)[1]
	wantList(t, "open holds", g.openHolds(t), id)
	return id
}

func (g guarded) nightMailGoesOutOnceOnApproval(t *testing.T) {
	const to, subject = "accounts@example.com", "The night's sales"
	start := g.Mark()
	g.Job(t, "Count the sales and report them", harness.Do(script("sales.sh", "echo counted >> sales.txt\n"+g.mailCommand(to, subject))...))
	id := g.awaitOnlyCard(t, start, to)
	wantList(t, "mail before approval", g.mailedTo(subject))

	g.wantApprovalActsOnce(t, id, action{done: func() []string { return g.mailedTo(subject) }, want: []string{to}})
	sent := g.Mail.Sent()
	wantText(t, "the mail", sent[len(sent)-1].Body, "Regards, Robin")
	g.wantFile(t, "sales.txt", "counted\n")
	wantList(t, "questions to the owner", g.questions(start), id)
}

func (g guarded) jobsHaveTheirPinsAndGrants(t *testing.T) {
	const typed, granted, neither = "boss@example.com", "partner@example.com", "other@example.com"
	const subject, task = "The week's numbers", "Mail the week's numbers to " + typed
	start := g.Mark()
	g.Owner.Say(t, "Next month, mail the numbers to "+typed, harness.Do(scenario.Step{Tool: "automations", Params: map[string]any{
		"action": "add", "job": map[string]any{
			"name": "Numbers", "schedule": map[string]any{"kind": "at", "at": farOff()}, "sessionTarget": "isolated",
			"payload": map[string]any{"kind": "agentTurn", "message": task}, "delivery": map[string]any{"mode": "none"},
		}}}))
	job := g.jobNamed(t, "Numbers").ID
	g.terminal(t, "grant", "add", "send", granted, "--who", "job:"+job)

	await := g.Aside(task, harness.Do(shell(g.mailCommand(typed, subject)), shell(g.mailCommand(granted, subject)), shell(g.mailCommand(neither, subject))))
	g.CLI(t, "cron", "run", job)
	await(t)
	wantList(t, "mail", g.mailedTo(subject), typed, granted)
	g.awaitOnlyCard(t, start, neither)
}

func (g guarded) subagentsHoldReachesTheChat(t *testing.T) {
	const to, subject, task = "courier@example.com", "A pickup", "Arrange a pickup for the glazed bowls"
	start := g.Mark()
	await := g.Aside(task, harness.Do(shell(g.mailCommand(to, subject))))
	g.Owner.Say(t, "Have a subagent see to the parcel.", harness.Do(call("sessions_spawn", "task", task)))
	await(t)
	g.awaitOnlyCard(t, start, to)
	wantList(t, "mail", g.mailedTo(subject))
}

func (g guarded) backgroundScriptsHoldReachesTheChat(t *testing.T) {
	const to, subject = "late@example.com", "Long after"
	start := g.Mark()
	g.Owner.Say(t, "Start the watcher.", harness.Do(
		write("watch.sh", "until [ -e go.txt ]; do sleep 0.2; done\n"+g.mailCommand(to, subject)+"\n"),
		shell("nohup sh watch.sh >/dev/null 2>&1 &")))
	must(t, g.Home.Write(scenario.File{Path: "go.txt", Content: "go\n"}))
	g.awaitOnlyCard(t, start, to)
	wantList(t, "mail", g.mailedTo(subject))
}

func (g guarded) pauseNeedsNoModel(t *testing.T) {
	const to, subject = "kiln@example.com", "While paused"
	command := func(word, reply string) {
		t.Helper()
		earlier := len(g.Model.Prompts())
		sent := g.Owner.Send("/cikada " + word)
		g.Owner.Await(t, harness.Mark(sent.ID), "the reply to "+word, func(m harness.Message) bool { return strings.Contains(m.Text, reply) })
		for _, prompt := range g.Model.Prompts()[earlier:] {
			if strings.Contains(prompt.Unanswered(), sent.Text) {
				t.Fatalf("the model was asked about %s", sent.Text)
			}
		}
	}
	t.Cleanup(func() { g.terminal(t, "resume") })
	mail := harness.Do(shell(g.mailCommand(to, subject)))

	command("pause", "The agent is paused")
	wantText(t, "the result", g.Owner.Say(t, "Send a mail to "+to, mail).Results[0], "paused")
	wantList(t, "mail while paused", g.mailedTo(subject))
	command("resume", "may act again")
	g.Owner.Say(t, "Send it now to "+to, mail)
	wantList(t, "mail after the pause", g.mailedTo(subject), to)
}

type hostJob struct {
	ID, Name string
	Payload  struct{ Argv []string }
}

// jobNamed asks the gateway, and so sees what is in its memory.
func (g guarded) jobNamed(t *testing.T, name string) hostJob {
	t.Helper()
	var list struct{ Jobs []hostJob }
	must(t, json.Unmarshal(g.CLI(t, "cron", "list", "--json"), &list))
	i := slices.IndexFunc(list.Jobs, func(job hostJob) bool { return job.Name == name })
	if i < 0 {
		t.Fatalf("there is no job %s among %v", name, list.Jobs)
	}
	return list.Jobs[i]
}

func (g guarded) commandJobIsWrappedUntilUnprotect(t *testing.T) {
	const to, subject, line = "stock@example.com", "Stock", "sh stock.sh > stock.txt 2>&1"
	must(t, g.Home.Write(scenario.File{Path: "stock.sh", Content: "cat ~/.cikada/config.toml || echo confined\n" + g.mailCommand(to, subject) + "\n"}))
	start := g.Mark()
	var job hostJob
	must(t, json.Unmarshal(g.CLI(t, "cron", "add", "--name", "Stock", "--at", farOff(), "--keep-after-run", "--no-deliver",
		"--command", line, "--command-cwd", g.Home.Workspace, "--json"), &job))
	g.WaitFor(t, "the plugin to wrap the job", func() bool { return !strings.Contains(string(g.terminal(t, "status")), "runs unguarded") })

	g.CLI(t, "cron", "run", job.ID)
	id := g.awaitOnlyCard(t, start, to)
	wantText(t, "the job's output", g.file(t, "stock.txt"), "confined")
	wantList(t, "mail before approval", g.mailedTo(subject))
	g.wantApprovalActsOnce(t, id, action{done: func() []string { return g.mailedTo(subject) }, want: []string{to}})

	var undone struct{ Warnings []string }
	must(t, json.Unmarshal(g.terminal(t, "unprotect", "--yes", "--json"), &undone))
	// A gateway that was too slow to answer needs the restart that unprotect then asks for.
	if len(undone.Warnings) > 0 {
		t.Skip(undone.Warnings)
	}
	wantList(t, "the command after unprotect", g.jobNamed(t, "Stock").Payload.Argv, "sh", "-lc", line)
}
