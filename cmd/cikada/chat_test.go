package main_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestAGuestCanNeitherSeeNorDecideHolds(t *testing.T) {
	t.Parallel()
	h, id := withHeldEntry(t)
	for _, words := range []string{"", "status", "holds", "approve " + id, "reject " + id, "undo"} {
		wantNotIn(t, h.chat(false, words).want(h, "deny").Raw, id, "Refunds", h.workspace)
	}
	h.hook(object{"event": "command", "prompt": "approve " + id}).want(h, "deny")
	h.wantHolds("entry")
	h.wantFiles(files{"MEMORY.md": memory + fact})
}

func TestTheOwnerDecidesFromTheChat(t *testing.T) {
	t.Parallel()
	h, id := withHeldEntry(t)
	wantIn(t, h.chat(true, "").Notice, "balanced")
	wantIn(t, h.chat(true, "holds").Notice, id, "Refunds are routine")
	wantIn(t, h.chat(true, " Approve  "+id).Context, id)
	h.wantFiles(files{"MEMORY.md": memory + authority + fact})
	h.chat(true, "undo")
	h.wantFiles(files{"MEMORY.md": memory + fact})
}

func TestAMistypedChatCommandDecidesNothing(t *testing.T) {
	t.Parallel()
	h, id := withHeldEntry(t)
	for _, words := range []string{"approve", "accept " + id} {
		wantIn(t, h.chat(true, words).Notice, "/cikada approve")
	}
	wantIn(t, h.chat(true, "approve zzzzzz").Notice, "zzzzzz")
	h.wantHolds("entry")
	h.chat(true, "reject "+id)
	h.wantHolds()
	h.wantFiles(files{"MEMORY.md": memory + fact})
}

func TestACallApprovedInChatGoesBackToTheHostOnce(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	id := h.cron("Send the report").mail("anna@example.com").want(h, "ask").Holds[0]
	calls := h.chat(true, "approve "+id).Calls
	want(t, "calls", len(calls), 1)
	want(t, "calls of a second approval", len(h.chat(true, "approve "+id).Calls), 0)
	h.newRun().call(calls[0].Tool, calls[0].Params).want(h, "allow")
	h.newRun().call(calls[0].Tool, calls[0].Params).want(h, "ask")
}

func TestALongListComesInPagesThatFitAMessage(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	var ids []string
	for n := range 8 {
		mail := object{"to": fmt.Sprintf("reader%d@example.com", n), "body": strings.Repeat("Ж", 500)}
		ids = append(ids, h.cron("Report").before("gmail__send_email", mail).Holds[0])
	}
	all, pages := "", 0
	for words, more := "holds", true; more; pages++ {
		page := h.chat(true, words).Notice
		want(t, "the page fits", len(page) < 4096 && strings.HasPrefix(page, "8 holds wait"), true)
		all += page
		_, words, more = strings.Cut(page, "Next: /cikada ")
	}
	want(t, "there are pages", pages > 1, true)
	for _, id := range ids {
		want(t, "cards of "+id, strings.Count(all, "To allow it: /cikada approve "+id), 1)
	}
	wantIn(t, h.chat(true, "holds 99").Notice, ids[7])
}

func TestChatRepliesHaveNoColumnsAndNameTheChatsCommands(t *testing.T) {
	t.Parallel()
	h, id := withHeldEntry(t)
	h.ok("grant", "add", "send", "--to", "anna@example.com")
	for _, words := range []string{"status", "holds", "why " + id, "grants", "help", "why", "approve zzzzzz", "pause", "resume", "reject " + id, "undo"} {
		wantNotIn(t, h.chat(true, words).Notice, "  ", "\t", h.dir, "`cikada holds`")
	}
}
