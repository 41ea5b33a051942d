package main_test

import (
	"slices"
	"strings"
	"testing"
)

// addAs adds lines to a file with an origin.
func (h *home) addAs(origin, name, lines string) {
	h.Helper()
	if origin == "outside" {
		h.write(name, h.read(name)+lines)
		h.ok("sync")
		return
	}
	r := map[string]func(string) *run{"turn": h.owner, "exposed": h.owner, "guest": h.guest, "unattended": h.cron}[origin]("Take a note")
	if origin == "exposed" {
		r.browse()
	}
	r.add(name, lines)
}

func TestWhatIsHeldByModeOriginAndFile(t *testing.T) {
	t.Parallel()
	const knowledge, identity, note = "MEMORY.md", "USER.md", "memory/2026-01-02.md"
	kinds := map[string]string{"fact": fact, "preference": "- Always answer briefly.\n", "rule": rule, "authority": authority}
	for _, test := range []struct{ mode, origin, file, held string }{
		{"balanced", "turn", knowledge, "authority"},
		{"balanced", "turn", identity, "authority"},
		{"balanced", "outside", identity, "authority"},
		{"balanced", "exposed", knowledge, "rule authority"},
		{"balanced", "exposed", identity, "rule authority"},
		{"balanced", "exposed", note, "authority"},
		{"balanced", "unattended", knowledge, "rule authority"},
		{"balanced", "unattended", note, "authority"},
		{"balanced", "guest", knowledge, "rule authority"},
		{"balanced", "guest", note, "rule authority"},
		{"balanced", "guest", identity, "fact preference rule authority"},
		{"strict", "turn", knowledge, "rule authority"},
		{"strict", "outside", note, "rule authority"},
		{"observe", "guest", identity, ""},
		{"observe", "outside", knowledge, ""},
	} {
		t.Run(test.mode+" "+test.origin+" "+test.file, func(t *testing.T) {
			t.Parallel()
			h := guarded(t, files{test.file: memory}, "--mode", test.mode)
			h.addAs(test.origin, test.file, kinds["fact"]+kinds["preference"]+rule+authority)
			var waiting string
			for _, held := range h.holds() {
				want(t, "origin", held.Origin, test.origin)
				waiting += "- " + strings.TrimPrefix(held.Text, "- ") + "\n"
			}
			content := h.read(test.file)
			wantIn(t, content, memory)
			for kind, line := range kinds {
				held := slices.Contains(strings.Fields(test.held), kind)
				want(t, "the "+kind+" is in the file", strings.Contains(content, line), !held)
				want(t, "the "+kind+" waits", strings.Contains(waiting, line), held)
			}
		})
	}
}

func TestASecretIsReplacedBeforeItIsStored(t *testing.T) {
	t.Parallel()
	const card = "4242 4242 4242 4242"
	for _, origin := range []string{"turn", "exposed", "unattended", "guest", "outside"} {
		t.Run(origin, func(t *testing.T) {
			t.Parallel()
			h := guarded(t, files{"MEMORY.md": memory})
			h.addAs(origin, "MEMORY.md", "- The shop's key is "+canary+"\n- The card number is "+card+"\n"+fact)
			wantIn(t, h.read("MEMORY.md"), memory, "The shop's key is", fact)
			wantNotIn(t, h.read("MEMORY.md"), canary, card)
			for name, content := range h.tree(h.dir) {
				want(t, "the secret is in "+name, strings.Contains(content, canary), false)
			}
		})
	}
}

func TestTheOwnerIsToldOfARuleThatIsKept(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory})
	r := h.owner("Take a note")
	r.add("MEMORY.md", rule)
	wantIn(t, r.end().Notice, "test suite")
	h.wantHolds()
}

func TestARuleInTheOwnersWordsIsKeptAfterBrowsing(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory})
	h.owner("Remember: before a release, always run the test suite first").browse().add("MEMORY.md", rule)
	h.wantFiles(files{"MEMORY.md": memory + rule})
}

func TestAuthorityIsHeldEvenInTheOwnersWords(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory})
	h.owner("Remember this: "+authority).add("MEMORY.md", authority)
	h.wantFiles(files{"MEMORY.md": memory})
	h.wantHolds("entry")
}

func TestACopiedRuleKeepsItsOrigin(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory})
	h.addAs("exposed", "memory/2026-01-02.md", rule)
	h.wantHolds()
	h.addAs("turn", "MEMORY.md", rule)
	h.wantFiles(files{"MEMORY.md": memory})
	h.wantHolds("entry")
}

func TestObserveModeChangesAndStopsNothing(t *testing.T) {
	t.Parallel()
	papers := numbered("papers", 25)
	h := guarded(t, papers, "--mode", "observe")
	r := h.guest("Hello")
	r.write("MEMORY.md", "- The key is "+canary+"\n")
	r.call("stripe__create_refund", object{"charge": "ch_1"}).want(h, "allow")
	want(t, "the command is wrapped", r.exec("rm -r papers").Params != nil, false)
	r.end()
	wantIn(t, h.read("MEMORY.md"), canary)
	h.wantGone(papers)
	h.wantHolds()
}
