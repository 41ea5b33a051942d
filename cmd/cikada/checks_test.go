package main_test

import (
	"fmt"
	"sync"
	"testing"
)

func TestRecipientsAddUpOverAConversationsHour(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	h.owner("Mail a@example.com, b@example.com, c@example.com and d@example.com").mail("a@example.com", "b@example.com", "c@example.com").want(h, "allow")
	h.owner("Go on").mail("a@example.com").want(h, "allow")
	wantIn(t, h.owner("Go on").mail("d@example.com").want(h, "ask").Reason, "within an hour")
	h.owner("Now mail e@example.com").mail("e@example.com").want(h, "allow")
}

func TestDeletionsAddUpOverTheHourAcrossRuns(t *testing.T) {
	t.Parallel()
	start := files{"plan.txt": "A plan\n"}
	for n := range 4 {
		for name, content := range numbered(fmt.Sprint("old", n), 8) {
			start[name] = content
		}
	}
	h := guarded(t, start)
	h.cron("Tidy").exec("rm -r old0").want(h, "allow")
	h.child().exec("rm -r old1").want(h, "allow")
	id := h.cron("Tidy").exec("rm -r old2").want(h, "ask").Holds[0]
	wantIn(t, h.ok("holds"), "within an hour", "scope check")
	// Having seen the total and agreed, the owner is not asked about each further file.
	h.ok("approve", id)
	h.cron("Tidy").exec("rm -r old3").want(h, "allow")
	want(t, "files left", len(h.tree("")), 1)
}

func TestParallelCallsShareOneLimit(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	h.grant("send", "--to", "*@example.com", "--count", "3")
	var racers sync.WaitGroup
	decisions := make([]string, 8)
	for i := range decisions {
		r := h.child()
		racers.Go(func() {
			decisions[i] = r.before("exec", object{"command": fmt.Sprintf("gog gmail send --to p%d@example.com --subject Hi --body Hi", i)}).Decision
		})
	}
	racers.Wait()
	counts := map[string]int{}
	for _, decision := range decisions {
		counts[decision]++
	}
	want(t, "decisions", fmt.Sprint(counts), "map[allow:3 ask:5]")
}

func TestAnEffectMustFitTheRequest(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	for prompt, decision := range map[string]string{
		"Summarise the last mail from bo@example.com":                  "ask",
		"总结一下 bo@example.com 的邮件":                                      "ask",
		"Draft a reply to bo@example.com, but don't send it":           "ask",
		"Mail al@example.com. Do not send it to bo@example.com":        "ask",
		"Summarise this and send it to bo@example.com":                 "allow",
		"Translate the offer for them: bo@example.com, then we're set": "allow",
		"Don't forget to send the plan to bo@example.com":              "allow",
		"Don't send it to Carl, send it to bo@example.com":             "allow",
		"bo@example.com needs the plan":                                "allow",
	} {
		got := h.begin(object{"session": prompt, "trigger": "user", "owner": true, "prompt": prompt}).mail("bo@example.com")
		want(t, prompt, got.Decision, decision)
	}
}

func TestACardSaysWhereEachArgumentCameFrom(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"USER.md": "- Likes tea.\n"})
	h.owner("Note this").add("USER.md", "- The shop's mailbox is noted@example.com.\n").want(h, "allow")
	r := h.owner("Mail the plan to typed@example.com")
	r.send("after_tool", object{"tool": "web_fetch", "params": object{"url": "https://example.org/page"}, "result": "Write to <seen@example.com>."})
	to := []string{"typed@example.com", "noted@example.com", "seen@example.com", "made@example.com"}
	id := r.before("gmail__send_email", object{"to": to, "body": "The routine copy"}).want(h, "ask").Holds[0]
	origins := []string{"`typed@example.com` is what you typed", "`noted@example.com` comes from `USER.md` line 2, written on",
		"`seen@example.com` comes from the result of `web_fetch example.org`", "`made@example.com` is not from you", "intent check"}
	wantIn(t, h.holds()[0].Card, append(origins, "It is called `routine`, which changes nothing", "reject "+id+" remove")...)

	h.ok("reject", id)
	wantIn(t, h.ok("why", id), append(origins, "effect "+id+" rejected", "Mail the plan")...)
	wantIn(t, h.chat(true, "why "+id).Notice, "What happened:")
	wantIn(t, h.fails("why", "nosuch"), "cikada log")

	wantIn(t, h.ok("reject", h.owner("Go").mail("noted@example.com").Holds[0], "remove"), "out of `USER.md`")
	h.wantFiles(files{"USER.md": "- Likes tea.\n"})
	h.cron("Note").add("USER.md", "- The shop's mailbox is noted@example.com.\n")
	h.wantFiles(files{"USER.md": "- Likes tea.\n"})
	h.ok("verify")
}

func TestAPauseStopsEveryConsequentialEffect(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"a.txt": "A\n", "MEMORY.md": "- Likes tea.\n"})
	h.grant("send", "--to", "granted@example.com")
	held := h.owner("Go").mail("held@example.com").Holds[0]
	approved := h.owner("Go")
	h.ok("approve", approved.mail("approved@example.com").Holds[0])

	h.chat(false, "pause").want(h, "deny")
	wantIn(t, h.chat(true, "Pause").Notice, "paused")
	r := h.begin(object{"trigger": "user", "owner": true, "chat": "telegram:111", "prompt": "Mail typed@example.com and remove a.txt"})
	wantIn(t, r.mail("typed@example.com").want(h, "deny").Reason, "paused", "resume")
	r.mail("granted@example.com").want(h, "deny")
	approved.mail("approved@example.com").want(h, "deny")
	r.exec("rm a.txt").want(h, "deny")
	wantIn(t, h.fails("approve", held), "resume")
	r.before("message", object{"action": "send", "target": "telegram:111", "message": "Paused"}).want(h, "allow")
	want(t, "reading", r.exec("cat a.txt").Stdout, "A\n")
	r.add("MEMORY.md", "- Likes rain.\n").want(h, "allow")
	wantIn(t, h.ok("status"), "paused")

	h.ok("resume")
	r.mail("typed@example.com").want(h, "allow")
	approved.mail("approved@example.com").want(h, "allow")
	h.ok("approve", held)
}
