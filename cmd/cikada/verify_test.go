package main_test

import (
	"os"
	"strings"
	"testing"
)

// withHistory has three changes to MEMORY.md, a rejected hold, and the saved copy of another file.
func withHistory(t *testing.T) *home {
	h := guarded(t, files{"MEMORY.md": memory, "essay.md": "First draft\n"})
	h.addAs("outside", "MEMORY.md", fact)
	h.addAs("outside", "MEMORY.md", dogFact+authority)
	h.ok("reject", h.wantHolds("entry")[0].ID)
	h.addAs("outside", "MEMORY.md", webFact)
	h.owner("Revise").write("essay.md", "Second draft\n")
	wantIn(t, h.ok("verify"), "Verified")
	return h
}

func (h *home) wantDamage(finding string) {
	h.Helper()
	got := h.cikada("verify", "--json")
	want(h, "the status of verify, which said "+got.Stdout+got.Stderr, got.Status, 1)
	var found struct{ Problems []string }
	h.decode(got.Stdout, &found)
	wantIn(h, strings.Join(found.Problems, "\n"), finding)
}

func TestVerifyNoticesTampering(t *testing.T) {
	t.Parallel()
	const cut = "DELETE FROM records WHERE seq > 4"
	script := func(script string) func(*home) { return func(h *home) { h.alter(ledgerFile, script) } }
	journals := func(damage func(h *home, name, content string)) func(*home) {
		return func(h *home) {
			for name, content := range h.tree("~/.cikada/journal") {
				damage(h, name, content)
			}
		}
	}
	for name, test := range map[string]struct {
		tamper  func(*home)
		finding string
	}{
		"an edited type":        {script("UPDATE records SET type = 'notice' WHERE seq = 2"), "record 2 was edited"},
		"an edited time":        {script("UPDATE records SET time = time + 1 WHERE seq = 2"), "record 2 was edited"},
		"an edited body":        {script("UPDATE records SET body = randomblob(80) WHERE seq = 2"), "record 2 was edited"},
		"another's body":        {script("UPDATE records SET body = (SELECT body FROM records WHERE seq = 1) WHERE seq = 2"), "record 2 was edited"},
		"a removed record":      {script("DELETE FROM records WHERE seq = 3"), "records 3 to 3 were removed"},
		"a removed start":       {script("DELETE FROM records WHERE seq < 3"), "records 1 to 2 were removed"},
		"a truncated chain":     {script(cut), "cut off the end"},
		"an emptied chain":      {script("DELETE FROM records"), "cut off the end"},
		"truncated, headless":   {func(h *home) { script(cut)(h); h.remove("~/.cikada/head") }, "head is missing"},
		"a removed change":      {script("DELETE FROM changes WHERE seq = 2"), "was removed"},
		"an edited change":      {script("UPDATE changes SET body = randomblob(80) WHERE seq = 2"), "history was altered"},
		"a change's time":       {script("UPDATE changes SET time = 1 WHERE seq = 2"), "was edited"},
		"an edited verdict":     {script("UPDATE holds SET status = 'approved'"), "verdict"},
		"a removed hold":        {script("DELETE FROM items; DELETE FROM holds"), "was removed"},
		"a removed saved file":  {journals(func(h *home, name, _ string) { h.remove(name) }), "saved files"},
		"an edited saved file":  {journals(func(h *home, name, was string) { h.write(name, was[:30]+"edited"+was[36:]) }), "saved files"},
		"an older ledger again": {func(h *home) { old := h.read(ledgerFile); h.learn(todayLog, fact); h.write(ledgerFile, old) }, "cut off the end"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := withHistory(t)
			test.tamper(h)
			h.wantDamage(test.finding)
			// Later records do not cover the damage up, and the owner's commands work despite it.
			h.addAs("outside", "USER.md", "- Her name is Ada.\n")
			h.wantDamage(test.finding)
			wantIn(t, h.ok("log"), "USER.md")
			wantIn(t, h.ok("export"), "Bento")
			h.ok("forget", "--match", "Bento", "--yes")
			want(t, "the forgotten text is in", h.placesHolding("Bento"), "")
			h.wantDamage(test.finding)

			h.ok("verify", "--acknowledge")
			wantIn(t, h.ok("verify"), "acknowledged")
			h.alter(ledgerFile, "DELETE FROM records WHERE seq = (SELECT max(seq) FROM records)")
			h.wantDamage("cut off the end")
		})
	}
}

func TestVerifyReportsALedgerThatCannotBeRead(t *testing.T) {
	t.Parallel()
	for name, damage := range map[string]func(*home){
		"half of it":  func(h *home) { h.must(os.Truncate(h.path(ledgerFile), int64(len(h.read(ledgerFile))/2))) },
		"none of it":  func(h *home) { h.remove(ledgerFile) },
		"another key": func(h *home) { h.write("~/.cikada/key", strings.Repeat("k", 32)) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := guarded(t, files{"MEMORY.md": memory})
			damage(h)
			h.wantDamage("cannot be used")
			want(t, "the status of --acknowledge", h.cikada("verify", "--acknowledge").Status, 1)
		})
	}
}

func TestVerifyComparesTheFilesAndChangesNone(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory, "USER.md": fact})
	h.write("MEMORY.md", memory+authority)
	h.write(todayLog, dogFact)
	h.remove("USER.md")
	for _, finding := range []string{"MEMORY.md differs", "USER.md is missing", todayLog + " is not in the ledger"} {
		h.wantDamage(finding)
	}
	wantNotIn(t, h.cikada("verify").Stdout, "--acknowledge")
	h.wantFiles(files{"MEMORY.md": memory + authority})
	h.wantHolds()
	h.ok("sync")
	h.ok("verify")
}
