package main_test

import (
	"net/http"
	"strings"
	"testing"
)

func TestAHoldReachesTheWebhookWithoutSecretsAndNoEventWaitsForIt(t *testing.T) {
	t.Parallel()
	const password = "plain-words-that-look-like-none"
	h := guarded(t, files{".env": "MAIL_PASSWORD=" + password + "\n"})
	hook := h.withWebhook(&receiver{stall: make(chan struct{})})
	r := h.owner("Take a note")
	r.add("MEMORY.md", strings.TrimSpace(authority)+" See "+password+" and "+canary+".\n")
	ended := r.end() // while the receiver answers nothing
	close(hook.stall)
	wantIn(t, ended.Notice, "Cikada is holding")
	taken := hook.await(h, "To allow it: cikada approve "+h.wantHolds("entry")[0].ID)
	wantNotIn(t, taken, password, canary)
}

func TestTheWebhookGetsWhatItMissed(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	hook := h.withWebhook(&receiver{status: http.StatusServiceUnavailable})
	r := h.cron("Send the report")
	id := r.mail("anna@example.com").want(h, "ask").Holds[0]
	r.end()
	h.eventually("status to tell of it", func() bool {
		tries, _ := hook.state()
		return tries > 0 && strings.Contains(h.ok("status"), "status 503")
	})

	// The courier ends, as it would with the machine. The end of a later run sends the next.
	settings := h.read("~/.cikada/config.toml")
	h.write("~/.cikada/config.toml", "")
	h.write("~/.cikada/outbox", "wake up")
	h.awaitDetached()
	h.write("~/.cikada/config.toml", settings)
	hook.status = 0
	h.owner("Hello").end()
	hook.await(h, id)
	h.owner("Hello again").end()
	h.awaitDetached()
	_, taken := hook.state()
	want(t, "cards", strings.Count(taken, "Cikada is holding"), 1)
}

func TestWhatACommandWasRefusedReachesTheWebhook(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	hook := h.withWebhook(new(receiver))
	h.cikada("run", "--", "cat", h.path("~/.cikada/config.toml"))
	wantNotIn(t, hook.await(h, "That was refused"), webhookSecret)
}

func TestACallApprovedInTheTerminalGoesToThePluginOnce(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	approved := func(to string) object {
		params := object{"to": to, "body": "Hello"}
		id := h.cron("Report").send("before_tool", object{"tool": "gmail__send_email", "params": params, "route": "agent:main:main"}).want(h, "ask").Holds[0]
		wantIn(t, h.ok("approve", id), "The gateway makes the call")
		return params
	}
	calls := func() int { _, got := h.outbox(false); return len(got.Calls) }

	params := approved("anna@example.com")
	h.ok("pause")
	want(t, "calls during a pause", calls(), 0)
	h.ok("resume")
	want(t, "calls", calls(), 1)
	want(t, "calls once more", calls(), 0)
	h.newRun().before("gmail__send_email", params).want(h, "allow")

	h.newRun().before("gmail__send_email", approved("ben@example.com")).want(h, "allow")
	want(t, "calls after the agent was quicker", calls(), 0)
}
