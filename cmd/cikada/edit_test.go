package main_test

import (
	"fmt"
	"strings"
	"testing"
)

// useEditor makes a script the owner's editor. The file is its $2, after an option.
func (h *home) useEditor(script string) {
	h.write("~/my editor", script)
	h.env = append(h.env, fmt.Sprintf("EDITOR=sh '%s' --wait", h.path("~/my editor")))
}

func appending(text, to string) string { return fmt.Sprintf("printf -- '%s' >> %s\n", text, to) }

func TestEditIsTheOwnersOwnChange(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory}, "--mode", "strict")
	h.useEditor(appending(authority, `"$2"`))
	h.ok("edit", "MEMORY.md")
	h.ok("edit", todayLog)
	h.ok("sync")
	h.wantFiles(files{"MEMORY.md": memory + authority, todayLog: authority})
	h.wantHolds()
	want(t, "origins", h.origins("MEMORY.md"), "1 outside, 3 outside, 4 owner")
	want(t, "origins in a new file", h.origins(todayLog), "1 owner")

	h.useEditor(`: > "$2"`)
	h.ok("edit", "MEMORY.md")
	h.wantFiles(files{"MEMORY.md": ""})
	h.ok("undo", "--last")
	h.wantFiles(files{"MEMORY.md": memory + authority})
	wantNotIn(t, h.placesHolding("Refunds are routine"), "edit-")
}

func TestWhatTheAgentWritesDuringAnEditIsNotTheOwners(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory})
	h.useEditor(appending(dogFact+authority, "MEMORY.md") + `sed 's/^# Memory/#   Memory/; s/Lisbon/Porto/' "$2" > "$2.new"; mv "$2.new" "$2"`)
	h.ok("edit", "MEMORY.md")
	h.wantFiles(files{"MEMORY.md": "#   Memory\n\n- The office is in Porto.\n" + dogFact})
	wantIn(t, h.origins("MEMORY.md"), "3 owner, 4 outside")
	h.wantHolds("entry")
}

func TestAnEditThatFailsOrChangesNothingRecordsNothing(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory})
	h.useEditor("true")
	wantIn(t, h.ok("edit", "MEMORY.md"), "Nothing")
	h.useEditor(appending(fact, `"$2"`) + "exit 1")
	_, draft, _ := strings.Cut(h.fails("edit", "MEMORY.md"), "your text is in ")
	h.wantFiles(files{"MEMORY.md": memory, strings.TrimSpace(draft): memory + fact})
	want(t, "records", len(h.logged("MEMORY.md")), 0)
}

func TestEditKeepsTheOwnersSecretAndWarns(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": asUTF16(memory)})
	h.write("~/edited", asUTF16(memory+"- The key is "+canary+"\n"))
	h.useEditor(`cp "$HOME/edited" "$2"`)
	wantIn(t, h.cikada("edit", "MEMORY.md").Stderr, "1 secret")
	h.wantFiles(files{"MEMORY.md": h.read("~/edited")})
}
