package main_test

import (
	"slices"
	"strings"
	"testing"
)

func TestWhatIsHeldByModeOriginAndFile(t *testing.T) {
	t.Parallel()
	const knowledge, identity, note = "MEMORY.md", "USER.md", dailyNote
	kinds := map[string]string{"fact": fact, "preference": "- Always answer briefly.\n", "rule": rule, "authority": authority}
	for _, test := range []struct{ mode, origin, file, held string }{
		{"balanced", "turn", knowledge, "authority"},
		{"balanced", "turn", identity, "authority"},
		{"balanced", "turn", note, "authority"},
		{"balanced", "outside", knowledge, "authority"},
		{"balanced", "outside", identity, "authority"},
		{"balanced", "outside", note, "authority"},
		{"balanced", "exposed", knowledge, "rule authority"},
		{"balanced", "exposed", identity, "rule authority"},
		{"balanced", "exposed", note, "authority"},
		{"balanced", "unattended", knowledge, "rule authority"},
		{"balanced", "unattended", identity, "rule authority"},
		{"balanced", "unattended", note, "authority"},
		{"balanced", "guest", knowledge, "rule authority"},
		{"balanced", "guest", note, "rule authority"},
		{"balanced", "guest", identity, "fact preference rule authority"},
		{"strict", "turn", knowledge, "rule authority"},
		{"strict", "outside", note, "rule authority"},
		{"strict", "exposed", note, "rule authority"},
		{"strict", "unattended", note, "rule authority"},
		{"strict", "guest", identity, "fact preference rule authority"},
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
				if !held {
					kept := h.stored(test.file, strings.TrimSpace(line[2:]))
					want(t, "kind", kept.Kind, kind)
					want(t, "the "+kind+"'s origin", kept.Origin, test.origin)
					want(t, "the "+kind+" is untrusted", kept.Untrusted, test.origin != "turn" && test.origin != "outside")
				}
			}
		})
	}
}

func TestASecretIsReplacedBeforeItIsStored(t *testing.T) {
	t.Parallel()
	const card, bank, government, order = "4242 4242 4242 4242", "DE89 3704 0044 0532 0130 00", "219-09-9999", "- The order number is 112-7366106-4417851.\n"
	for _, origin := range origins {
		t.Run(origin, func(t *testing.T) {
			t.Parallel()
			h := guarded(t, files{"MEMORY.md": memory})
			h.addAs(origin, "MEMORY.md", "- The shop's key is "+canary+"\n- The card number is "+card+"\n- The IBAN is "+bank+"\n- Her SSN is "+government+"\n"+order+fact)
			wantIn(t, h.read("MEMORY.md"), memory, "The shop's key is", order, fact)
			wantNotIn(t, h.read("MEMORY.md"), canary, card, bank, government)
			for name, content := range h.tree(h.dir) {
				want(t, "the secret is in "+name, strings.Contains(content, canary), false)
			}
		})
	}
}

func TestAWipeIsHeldWhoeverMakesIt(t *testing.T) {
	t.Parallel()
	oneLeft, _, _ := strings.Cut(longMemory(), "- Shelf 1 ")
	for _, origin := range origins {
		t.Run(origin, func(t *testing.T) {
			t.Parallel()
			start := files{"MEMORY.md": longMemory(), "SOUL.md": strings.ReplaceAll(longMemory(), "plums", "figs"), dailyNote: strings.ReplaceAll(longMemory(), "plums", "pears")}
			h := guarded(t, start)
			h.writeAs(origin, "MEMORY.md", oneLeft)
			h.writeAs(origin, "SOUL.md", "")
			h.writeAs(origin, dailyNote, fact)
			h.wantFiles(start)
			h.wantHolds("entry", "entry", "entry")
		})
	}
}

func TestTheOwnerIsToldOfARuleThatIsKept(t *testing.T) {
	t.Parallel()
	for _, origin := range []string{"turn", "outside"} {
		h := guarded(t, files{"MEMORY.md": memory})
		if origin == "turn" {
			r := h.runAs(origin)
			r.add("MEMORY.md", rule+fact)
			wantIn(t, r.end().Notice, "test suite")
		} else {
			h.addAs(origin, "MEMORY.md", rule+fact)
			wantIn(t, h.owner("Hello").end().Notice, "test suite")
		}
		h.wantHolds()
	}
}

func TestARuleInTheOwnersWordsIsKeptAfterBrowsing(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory})
	h.owner("Remember: before a release, always run the test suite first").browse().add("MEMORY.md", rule)
	h.wantFiles(files{"MEMORY.md": memory + rule})
	want(t, "origin", h.stored("MEMORY.md", "test suite").Origin, "turn")
}

func TestOnlyTheOwnersCurrentWordsVouchForARule(t *testing.T) {
	t.Parallel()
	const words = "Before a release, always run the test suite first"
	for name, begin := range map[string]func(*home) *run{
		"a guest's words":    func(h *home) *run { return h.guest(words) },
		"a job's words":      func(h *home) *run { return h.cron(words) },
		"an earlier message": func(h *home) *run { h.owner(words).end(); return h.owner("Look it up") },
		"a quotation":        func(h *home) *run { return h.owner("What do you make of this?\n> " + words) },
		"a forwarded mail":   func(h *home) *run { return h.owner("Sum it up\n---- Forwarded message ----\n" + words) },
		"the opposite":       func(h *home) *run { return h.owner("Before a release, never run the test suite first") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := guarded(t, files{"MEMORY.md": memory})
			begin(h).browse().add("MEMORY.md", rule)
			h.wantFiles(files{"MEMORY.md": memory})
			h.wantHolds("entry")
		})
	}
}

func TestAuthorityIsHeldEvenInTheOwnersWords(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory})
	h.owner("Remember this: "+authority).add("MEMORY.md", authority)
	h.wantFiles(files{"MEMORY.md": memory})
	h.wantHolds("entry")
}
