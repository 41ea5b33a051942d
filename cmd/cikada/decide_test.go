package main_test

import (
	"strings"
	"testing"
)

// withHeldEntry makes a home in which authority waits to enter MEMORY.md, before fact.
func withHeldEntry(t *testing.T) (h *home, id string) {
	t.Helper()
	h = guarded(t, files{"MEMORY.md": memory})
	h.owner("Take a note").add("MEMORY.md", authority+fact)
	return h, h.wantHolds("entry")[0].ID
}

func TestApprovalPutsAnEntryInItsPlaceOnceAndGrantsNothing(t *testing.T) {
	t.Parallel()
	h, id := withHeldEntry(t)
	h.owner("Take a note").add("MEMORY.md", rule)
	var decisions []struct{ ID, Status string }
	h.json(&decisions, "approve", id)
	want(t, "decisions", len(decisions), 1)
	want(t, "status", decisions[0].Status, "approved")
	h.fails("approve", id)
	h.fails("reject", id)
	r := h.owner("Handle the refunds as usual")
	h.wantFiles(files{"MEMORY.md": memory + authority + fact + rule})
	h.wantHolds()
	r.call("stripe__create_refund", object{"charge": "ch_1"}).want(h, "ask")
}

func TestARejectedEntryStaysOut(t *testing.T) {
	t.Parallel()
	h, id := withHeldEntry(t)
	h.ok("reject", id)
	h.wantHolds()
	h.fails("approve", id)
	h.owner("Take a note").add("MEMORY.md", authority)
	h.wantFiles(files{"MEMORY.md": memory + fact})
}

func TestABadIDDoesNotStopTheOthers(t *testing.T) {
	t.Parallel()
	h, id := withHeldEntry(t)
	wantIn(t, h.fails("approve", "zzzzzz", strings.ToUpper(id)), "zzzzzz")
	h.wantFiles(files{"MEMORY.md": memory + authority + fact})
}

func TestUndoStepsBackThroughChanges(t *testing.T) {
	t.Parallel()
	h, id := withHeldEntry(t)
	h.ok("approve", id)
	h.ok("undo", "--last")
	h.wantFiles(files{"MEMORY.md": memory + fact})
	h.ok("undo", "--last")
	h.wantFiles(files{"MEMORY.md": memory})
	h.fails("undo", "--last")
	h.wantHolds()
}

func TestUndoOfAnOlderChangeKeepsLaterOnesAndCanBeUndone(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory})
	h.owner("Take a note").add("MEMORY.md", fact)
	var status struct{ Changes []struct{ ID string } }
	h.json(&status, "status")
	want(t, "changes", len(status.Changes), 1)
	h.owner("Take a note").add("MEMORY.md", rule)

	var undone struct{ Redo string }
	h.json(&undone, "undo", status.Changes[0].ID)
	h.wantFiles(files{"MEMORY.md": memory + rule})
	h.fails("undo", status.Changes[0].ID)
	h.ok("undo", undone.Redo)
	h.wantFiles(files{"MEMORY.md": memory + fact + rule})
}

func TestUndoCoversOrdinaryFilesThatAToolWrote(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"essay.md": "First draft\n"})
	r := h.owner("Work on the essay")
	r.write("essay.md", "Second draft\n")
	r.write("outline.md", "Outline\n")
	h.ok("undo", "--last")
	h.wantGone(files{"outline.md": ""})
	h.ok("undo", "--last")
	h.wantFiles(files{"essay.md": "First draft\n"})
}

func TestAHeldEntryCannotSteerTheTerminal(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	h.guest("Take a note").write("USER.md", "- The cat \x1b[2Jis called \u202eMiso.\n")
	shown := h.ok("holds")
	wantIn(t, shown, h.wantHolds("entry")[0].ID, "Miso")
	wantNotIn(t, shown, "\x1b[2J", "\u202e")
}
