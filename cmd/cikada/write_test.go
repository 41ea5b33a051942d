package main_test

import (
	"strings"
	"testing"
)

// fileTools each add lines to a MEMORY.md that holds memory.
var fileTools = map[string]func(r *run, lines string) played{
	"write": func(r *run, lines string) played { return r.add("MEMORY.md", lines) },
	"edit":  func(r *run, lines string) played { return r.edit("MEMORY.md", "Lisbon.\n", "Lisbon.\n"+lines) },
	"apply_patch": func(r *run, lines string) played {
		added := "+" + strings.ReplaceAll(strings.TrimSuffix(lines, "\n"), "\n", "\n+")
		return r.patch("*** Update File: MEMORY.md\n@@\n - The office is in Lisbon.\n" + added + "\n")
	},
}

func TestOneHeldEntryDoesNotCostTheRestOfAWrite(t *testing.T) {
	t.Parallel()
	for tool, add := range fileTools {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			h := guarded(t, files{"MEMORY.md": memory})
			got := add(h.owner("Take a note"), authority+fact)
			got.want(h, "allow")
			h.wantFiles(files{"MEMORY.md": memory + fact})
			held := h.wantHolds("entry")[0]
			want(t, "the answer's holds", strings.Join(got.Holds, " "), held.ID)
			wantIn(t, authority, held.Text)
			wantIn(t, got.Notice, held.ID)
			want(t, "holds after the write", len(got.After.Holds), 0)
		})
	}
}

func TestACommandsWritesAreReconciled(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory, "new.txt": authority + fact})
	got := h.owner("Take a note").exec("cat new.txt >> MEMORY.md")
	got.want(h, "allow")
	h.wantFiles(files{"MEMORY.md": memory + fact})
	held := h.wantHolds("entry")[0]
	want(t, "origin", held.Origin, "turn")
	wantIn(t, got.Stderr, held.ID)
}
