package main_test

import (
	"crypto/rand"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

const oneDay = 24 * time.Hour

func (h *home) retain(limits string) {
	h.write("~/.cikada/config.toml", "[retention]\n"+limits+"\n")
	h.ok("sync")
}

func (h *home) homeSize() (size int) {
	for _, content := range h.tree("~/.cikada") {
		size += len(content)
	}
	return size
}

func TestRetentionBoundsTheLedger(t *testing.T) {
	t.Parallel()
	t.Run("by age", func(t *testing.T) {
		t.Parallel()
		h := guarded(t, files{"MEMORY.md": memory + dogFact + fact, "essay.md": "Earliest draft\n"})
		r := h.owner("Bento has moved out")
		r.write("MEMORY.md", memory+fact+authority)
		r.write("essay.md", "Second draft\n")
		old := h.newestChange("MEMORY.md")
		h.addAs("exposed", "MEMORY.md", webFact)
		h.backdate(40 * oneDay)
		recent := h.learn("MEMORY.md", rule)

		h.retain("days = 0")
		wantIn(t, h.ok("diff", old.ID), "Bento")
		h.retain("days = 30")
		want(t, "what was removed long ago is in", h.placesHolding("Bento", "Earliest draft"), "")
		for _, record := range h.logged("-n", "0") {
			want(t, "an old record is left", time.Since(record.Time) > oneDay, false)
		}
		h.fails("undo", old.ID)
		wantIn(t, h.fails("restore", "--at", "45d"), "retention")
		h.ok("verify")

		// The state itself, its provenance and what waits are no history.
		want(t, "origins", h.origins("MEMORY.md"), "1 outside, 3 outside, 4 outside, 5 exposed, 6 turn")
		h.wantHolds("entry")
		h.ok("restore", "--at", "20d")
		h.wantFiles(files{"MEMORY.md": memory + fact + webFact})
		h.ok("restore", "--at", recent.ID)
		h.alter(ledgerFile, "DELETE FROM records WHERE seq = (SELECT min(seq) FROM records)")
		h.wantDamage("removed")
	})
	t.Run("by size", func(t *testing.T) {
		t.Parallel()
		h := guarded(t, files{"SESSION-STATE.md": fact})
		for i := range 6 {
			h.write("SESSION-STATE.md", fact+strings.Repeat(strings.Repeat(" ", 99+i)+"\n", 2000))
			h.ok("sync")
			h.backdate(oneDay)
		}
		h.write("SESSION-STATE.md", fact)
		newest := h.newestChange()
		want(t, "the home is over the limit at first", h.homeSize() > 1<<20, true)
		h.retain("megabytes = 1")
		want(t, "the home is over the limit", h.homeSize() > 1<<20, false)
		wantIn(t, h.owner("Hello").end().Notice, "1 megabyte")
		h.ok("undo", newest.ID)
		h.ok("verify")
	})
}

func TestOneLargeFileDoesNotPushOutTheStatesHistory(t *testing.T) {
	t.Parallel()
	film := make([]byte, 2<<20)
	rand.Read(film)
	h := guarded(t, files{"MEMORY.md": memory, "film.bin": string(film)})
	old := h.learn("MEMORY.md", fact)
	h.backdate(10 * oneDay)
	h.owner("Replace film.bin").write("film.bin", "gone")
	large := h.newestChange()
	h.retain("megabytes = 1")
	want(t, "what the last hour saved stays", h.homeSize() > 2<<20, true)
	wantIn(t, h.ok("diff", old.ID), fact)

	h.backdate(oneDay)
	h.ok("sync")
	want(t, "the home is over the limit", h.homeSize() > 1<<20, false)
	wantIn(t, h.fails("undo", large.ID), "retention")
	h.ok("undo", old.ID)
	h.wantFiles(files{"MEMORY.md": memory})
	h.ok("verify")
}

func TestRetentionRemovesWhatACrashLeft(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory})
	left := files{"~/.cikada/journal/zzzzzz": "", "~/.cikada/edit-1/MEMORY.md": memory}
	for name, content := range left {
		h.write(name, content)
	}
	h.retain("days = 30")
	h.wantFiles(left)
	for _, name := range []string{"journal/zzzzzz", "edit-1"} {
		h.must(os.Chtimes(h.path(fmt.Sprint("~/.cikada/", name)), time.Time{}, time.Now().Add(-40*oneDay)))
	}
	h.retain("days = 31")
	h.wantGone(left)
}
