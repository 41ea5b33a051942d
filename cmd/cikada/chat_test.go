package main_test

import "testing"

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
