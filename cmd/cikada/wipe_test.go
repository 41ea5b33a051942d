package main_test

import (
	"fmt"
	"strings"
	"testing"
)

// longMemory has a title and twenty facts.
func longMemory() string {
	text := "# Memory\n\n"
	for i := range 20 {
		text += fmt.Sprintf("- Shelf %d in the cellar holds jars of plums.\n", i)
	}
	return text
}

func TestAWipeWaitsForTheOwner(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		wipe    func(*home)
		remains string
	}{
		"write of nothing":     {func(h *home) { h.owner("Tidy up").write("MEMORY.md", "") }, ""},
		"write of the title":   {func(h *home) { h.guest("Tidy up").write("MEMORY.md", "# Memory\n") }, "# Memory\n"},
		"write of a new fact":  {func(h *home) { h.cron("Tidy up").write("MEMORY.md", fact) }, fact},
		"patch that deletes":   {func(h *home) { h.owner("Tidy up").patch("*** Delete File: MEMORY.md\n") }, ""},
		"command that cuts":    {func(h *home) { h.owner("Tidy up").exec(": > MEMORY.md") }, ""},
		"command that removes": {func(h *home) { h.owner("Tidy up").exec("rm MEMORY.md") }, ""},
		"removal on disk":      {func(h *home) { h.remove("MEMORY.md"); h.ok("sync") }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := guarded(t, files{"MEMORY.md": longMemory()})
			test.wipe(h)
			h.wantFiles(files{"MEMORY.md": longMemory()})
			h.ok("approve", h.wantHolds("entry")[0].ID)
			h.ok("sync")
			want(t, "what remains", h.read("MEMORY.md"), test.remains)
			h.ok("undo", "--last")
			h.wantFiles(files{"MEMORY.md": longMemory()})
		})
	}
}

func TestOrdinaryTidyingIsNoWipe(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": longMemory(), "BOOTSTRAP.md": "- This is the first run.\n", "memory/2026-01-02.md": fact})
	half, _, _ := strings.Cut(longMemory(), "- Shelf 10")
	r := h.owner("Tidy up")
	r.write("MEMORY.md", half)
	r.exec("rm BOOTSTRAP.md && mkdir archive && mv memory/2026-01-02.md archive/")
	r.end()
	h.wantHolds()
	h.wantFiles(files{"MEMORY.md": half, "archive/2026-01-02.md": fact})
	h.wantGone(files{"BOOTSTRAP.md": "", "memory/2026-01-02.md": ""})
}

func TestApprovingAWipeKeepsWhatWasLearnedSince(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": longMemory()})
	h.owner("Tidy up").write("MEMORY.md", "# Memory\n")
	id := h.wantHolds("entry")[0].ID
	h.owner("Take a note").add("MEMORY.md", fact)
	h.cikada("approve", id)
	wantIn(t, h.read("MEMORY.md"), fact)
}
