package main_test

import "testing"

func TestUndoOfACommandKeepsWhatWasLearnedSince(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory, "essay.md": "First draft\n"})
	h.owner("Take a note").exec("printf -- '"+fact+"' | tee -a MEMORY.md; rm essay.md").want(h, "allow")
	var command string
	for _, record := range h.logged() {
		if record.Type == "change" && record.File == "" {
			command = record.ID
		}
	}
	wantIn(t, h.ok("diff", command), "+"+fact)
	h.learn("MEMORY.md", dogFact)

	var undone struct{ Redo string }
	h.json(&undone, "undo", command)
	h.wantFiles(files{"MEMORY.md": memory + dogFact, "essay.md": "First draft\n"})
	h.ok("undo", undone.Redo)
	h.wantFiles(files{"MEMORY.md": memory + fact + dogFact})
	h.wantGone(files{"essay.md": ""})
	h.ok("verify")
}

// The journal saves a state file as it stood on disk, which nobody may have judged.
func TestUndoOfACommandLetsNoHeldTextIn(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory})
	r := h.owner("Take a note")
	wrapped := r.before("exec", object{"command": "printf -- '" + fact + "' >> MEMORY.md"}).want(h, "allow")
	h.write("MEMORY.md", memory+authority)
	h.carryOut("exec", wrapped.Params)
	h.wantFiles(files{"MEMORY.md": memory + fact})
	h.ok("undo", "--last")
	h.wantFiles(files{"MEMORY.md": memory})
	h.wantHolds("entry")
}
