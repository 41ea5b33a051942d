package main_test

import (
	"encoding/json"
	"flag"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

var (
	killCount = flag.Int("kills", 100, "how often TestKillsLoseNothing kills")
	killSeed  = flag.Uint64("kill-seed", 1, "the seed of its points")
)

// crashCase prepares a home. It gives the script to kill, and what must hold after the next start.
type crashCase func(h *home) (script string, check func())

func crashInWrite(h *home) (string, func()) {
	r := h.owner("Take a note")
	for _, event := range []string{"before_tool", "after_tool"} {
		encoded, err := json.Marshal(object{"event": event, "workspace": h.workspace, "session": r.session, "run": r.id, "call": "c1",
			"tool": "write", "params": object{"path": "MEMORY.md", "content": memory + authority + fact}})
		h.must(err)
		h.write("~/"+event, string(encoded))
	}
	h.write("~/draft", memory+authority+fact)
	// This host cannot replace a call's parameters, so the entry is also taken out on disk.
	return "cikada hook openclaw < ~/before_tool; mv ~/draft MEMORY.md; cikada hook openclaw < ~/after_tool", func() {
		if h.exists("~/draft") {
			h.wantFiles(files{"MEMORY.md": memory})
			return
		}
		h.wantFiles(files{"MEMORY.md": memory + fact})
		h.ok("approve", h.wantHolds("entry")[0].ID)
		h.wantFiles(files{"MEMORY.md": memory + authority + fact})
	}
}

func crashInApprove(h *home) (string, func()) {
	r := h.owner("Take a note")
	entry := r.add("MEMORY.md", authority+fact).Holds[0]
	command := r.exec("echo once >> ~/.profile").want(h, "ask").Holds[0]
	return "cikada approve " + entry + " " + command, func() {
		again := h.cikada("approve", entry, command)
		h.wantFiles(files{"MEMORY.md": memory + authority + fact})
		if ran := h.read("~/.profile"); ran != "once\n" {
			want(h, "what a command wrote that was cut off", ran, "")
			wantIn(h, again.Stderr, "check whether it happened")
		}
	}
}

const paperwork = "cd papers; rm 00.txt; echo new > 01.txt; echo more >> 02.txt; mv 03.txt moved.txt; echo new > 03.txt; mv 04.txt 05.txt; chmod 444 06.txt; cd ..; "

func crashInUndo(h *home) (string, func()) {
	before := h.papers()
	h.ok("run", "--", "sh", "-c", paperwork+"echo '"+strings.TrimSpace(dogFact)+"' >> MEMORY.md")
	var status struct{ Changes []struct{ ID string } }
	h.json(&status, "status")
	id := status.Changes[0].ID
	h.write("papers/01.txt", "The owner's later work\n")
	h.addAs("outside", "MEMORY.md", fact)
	return "cikada undo " + id, func() {
		if again := h.cikada("undo", id); again.Status != 0 {
			wantIn(h, again.Stderr, "already undone")
		}
		want(h, "the papers are back", maps.Equal(h.papers(), before), true)
		h.wantFiles(files{"MEMORY.md": memory + fact})
		h.ok("undo", h.changeCalled("undid "+id))
		h.wantFiles(files{"papers/01.txt": "The owner's later work\n"})
	}
}

func crashInForget(h *home) (string, func()) {
	h.addAs("outside", "MEMORY.md", dogFact+fact+authority)
	h.write("essay.md", "A title\n\nBento sleeps.\n")
	h.owner("Revise").write("essay.md", "Another title, and a second draft\n")
	essay := h.newestChange().ID
	return "cikada forget --match Bento --yes", func() {
		h.ok("forget", "--match", "Bento", "--yes")
		want(h, "the forgotten text is in", h.placesHolding("Bento"), "")
		h.wantFiles(files{"MEMORY.md": memory + fact})
		h.wantHolds("entry")
		h.ok("undo", essay)
		wantIn(h, h.read("essay.md"), "A title")
	}
}

// crashInCommand has a command that is allowed, or one that loses too much and is put back.
func crashInCommand(ending string) crashCase {
	return func(h *home) (string, func()) {
		before := h.papers()
		h.write("~/work.sh", paperwork+"cat ~/learnt >> MEMORY.md; "+ending)
		h.write("~/learnt", authority+fact)
		return "cikada run -- sh ~/work.sh", func() {
			if learnt := h.read("MEMORY.md"); learnt != memory {
				want(h, "the memory", learnt, memory+fact)
				want(h, "the entry waits", slices.ContainsFunc(h.holds(), func(open hold) bool { return open.Type == "entry" }), true)
			}
			h.wantPapersBack(before)
			h.wantFiles(files{"MEMORY.md": memory})
		}
	}
}

// rewinder returns what makes the home as it is now again.
func (h *home) rewinder() func() {
	saved, modes := h.tree("~/"), map[string]os.FileMode{}
	for name := range saved {
		info, err := os.Stat(h.path(name))
		h.must(err)
		modes[name] = info.Mode()
	}
	return func() {
		h.remove("~/")
		for name, content := range saved {
			h.write(name, content)
			h.must(os.Chmod(h.path(name), modes[name]))
		}
	}
}

func TestKillsLoseNothing(t *testing.T) {
	for i, test := range []struct {
		name    string
		percent int
		prepare crashCase
	}{
		{"write", 20, crashInWrite}, {"approve", 20, crashInApprove}, {"undo", 20, crashInUndo}, {"forget", 20, crashInForget},
		{"command", 10, crashInCommand("")}, {"command that is put back", 10, crashInCommand("rm papers/[12]?.txt")},
	} {
		t.Run(test.name, func(t *testing.T) {
			start := numbered("papers", 7)
			if strings.Contains(test.name, "put back") {
				start = numbered("papers", 30)
			}
			start["MEMORY.md"] = memory
			h := guarded(t, start)
			script, check := test.prepare(h)
			rewind := h.rewinder()
			rewind()
			steps := h.killAtChange(0, script)
			check()

			// No point comes twice before all have come. A run can be a few calls shorter, and then does not count.
			points := rand.New(rand.NewPCG(*killSeed, uint64(i))).Perm(steps)
			landed, point, tries := 0, 0, 0
			defer func() {
				t.Logf("%d of %d kills landed within the %d calls; the last at call %d", landed, tries, steps, point)
			}()
			for ; landed < *killCount*test.percent/100; tries++ {
				rewind()
				if point = points[tries%steps] + 1; h.killAtChange(point, script) == point {
					landed++
				}
				want(t, "the fault at the next start", h.hook(object{"event": "load"}).Reason, "")
				h.ok("verify")
				check()
				for name := range h.tree(".") {
					wantNotIn(t, name, ".cikada-")
				}
			}
		})
	}
}

func TestAnEditAfterACrashKeepsTheApprovedEntry(t *testing.T) {
	h, id := withHeldEntry(t)
	rewind := h.rewinder()
	// The last points before the file is written lie after the approval's commit.
	for point := h.killAtChange(0, "cikada approve "+id); h.read("MEMORY.md") != memory+fact; point-- {
		rewind()
		h.killAtChange(point, "cikada approve "+id)
	}
	h.write("MEMORY.md", memory+fact+dogFact)
	h.ok("sync")
	h.wantHolds()
	h.wantFiles(files{"MEMORY.md": memory + authority + fact + dogFact})
}

func TestACommandCanBeUndoneAgainAfterItsUndoWas(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"essay.md": "First draft\n"})
	h.ok("run", "--", "sh", "-c", "echo Second draft > essay.md")
	for range 2 {
		var undone struct{ Redo string }
		h.json(&undone, "undo", "--last")
		h.wantFiles(files{"essay.md": "First draft\n"})
		h.ok("undo", undone.Redo)
		h.wantFiles(files{"essay.md": "Second draft\n"})
	}
}
