package main_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

var longEssay = strings.Repeat("A line of the first draft.\n", 4000)

// onSmallDisk puts a folder on a file system of its own, with what it holds.
func (h *home) onSmallDisk(folder string) {
	h.Helper()
	held := h.tree(folder)
	if err := unix.Mount("none", h.path(folder), "tmpfs", 0, "size=2m,mode=700"); err != nil {
		h.Skip("this user cannot mount a file system:", err)
	}
	h.Cleanup(func() { h.must(unix.Unmount(h.path(folder), unix.MNT_DETACH)) })
	for name, content := range held {
		h.write(name, content)
	}
}

// fillDisk leaves some bytes free, and returns what frees the rest.
func (h *home) fillDisk(folder string, left int) (free func()) {
	h.Helper()
	filler := h.path(folder + "/filler")
	want(h, "the disk is full", errors.Is(os.WriteFile(filler, make([]byte, 4<<20), 0o600), unix.ENOSPC), true)
	h.must(os.Truncate(filler, int64(len(h.read(filler))-left)))
	return func() { h.remove(filler) }
}

// limitFileSize is a full disk for any user: no process of Cikada's can write past a size.
func (h *home) limitFileSize(size int) (free func()) {
	h.program = h.path("~/limited")
	h.write("~/limited.txt", fmt.Sprintf("#!/bin/sh\nulimit -f %d\nexec %s \"$@\"\n", size/512, binary))
	h.sh("install ~/limited.txt ~/limited") // a fork of this process could keep the file busy
	return func() { h.program = "" }
}

// wantNoLossWithout tries a memory, a payment, a command and an approval while the home has little or no room.
// Each is done whole, or refused with the cure.
func (h *home) wantNoLossWithout(cure string, takeAway func() (giveBack func())) (refused int) {
	h.grant("pay", "--to", "stripe", "--amount", "10 EUR")
	r := h.owner("Take a note")
	held := r.add("MEMORY.md", authority).Holds[0]
	isDone := func(done bool, said string) bool {
		h.Helper()
		if !done {
			wantIn(h, said, cure)
			refused++
		}
		return done
	}
	giveBack := takeAway()
	r.before("read", object{"path": "MEMORY.md"}).want(h, "allow")
	wrote := r.add("MEMORY.md", fact)
	paid := r.refund(900)
	removed := h.cikada("run", "--", "rm", "essay.md")
	approved := h.cikada("approve", held)
	isDone(approved.Status == 0, approved.Stderr)
	giveBack()

	h.ok("sync")
	h.ok("verify")
	want(h, "the fact is kept", strings.Contains(h.read("MEMORY.md"), fact), isDone(wrote.Decision == "allow", wrote.Reason))
	if isDone(paid.Decision == "allow", paid.Reason) {
		r.refund(900).want(h, "ask")
	}
	if !strings.Contains(removed.Stderr, "could not save") && isDone(!h.exists("essay.md"), removed.Stderr) {
		h.ok("undo", h.changeCalled("ran rm essay.md"))
	}
	h.wantFiles(files{"essay.md": longEssay})
	h.cikada("approve", held)
	want(h, "approved entries", strings.Count(h.read("MEMORY.md"), authority), 1)
	return refused
}

func TestAFullHomeLosesNothingAndLetsNothingThrough(t *testing.T) {
	t.Parallel()
	for _, kilobytes := range []int{0, 32, 64, 160} {
		for _, way := range []string{"disk", "limit"} {
			t.Run(fmt.Sprint(way, " with ", kilobytes, " KB"), func(t *testing.T) {
				t.Parallel()
				h := guarded(t, files{"MEMORY.md": memory, "essay.md": longEssay})
				takeAway := func() func() { return h.limitFileSize(kilobytes << 10) }
				if way == "disk" {
					h.onSmallDisk("~/.cikada")
					takeAway = func() func() { return h.fillDisk("~/.cikada", kilobytes<<10) }
				}
				if refused := h.wantNoLossWithout("free some space", takeAway); kilobytes == 0 {
					want(t, "refusals", refused, 4)
				}
			})
		}
	}
}

func TestAReadOnlyHomeLosesNothingAndLetsNothingThrough(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory, "essay.md": longEssay})
	takeAway := func() func() {
		h.sh("chmod -R a-w ~/.cikada")
		return func() { h.sh("chmod -R u+w ~/.cikada") }
	}
	if os.Geteuid() == 0 {
		h.onSmallDisk("~/.cikada")
		remount := func(flags uintptr) { h.must(unix.Mount("", h.path("~/.cikada"), "", unix.MS_REMOUNT|flags, "")) }
		takeAway = func() func() { remount(unix.MS_RDONLY); return func() { remount(0) } }
	}
	want(t, "refusals", h.wantNoLossWithout("writable", takeAway), 4)
}

func TestAFullWorkspaceKeepsHeldTextFromThePromptAndLosesNothing(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory, "USER.md": fact, "essay.md": longEssay})
	h.onSmallDisk(".")
	h.ok("run", "--", "rm", "essay.md")
	removal := h.changeCalled("ran rm essay.md")
	free := h.fillDisk(".", 8<<10)
	wantIn(t, h.fails("undo", removal), "no space", "cikada undo "+removal)
	free()

	h.write("MEMORY.md", memory+authority+dogFact)
	h.write("USER.md", fact+authority)
	free = h.fillDisk(".", 0)
	loaded := h.hook(object{"event": "load"})
	want(t, "withheld", fmt.Sprint(loaded.Withhold), "[MEMORY.md USER.md]")
	wantIn(t, loaded.Reason, "no space", "cikada sync")
	h.owner("Hello").before("read", object{"path": "MEMORY.md"}).want(h, "deny")
	wantIn(t, h.owner("Hello").search(searchResult(hit("MEMORY.md", authority))).Result, "withheld", "no space")
	free()

	h.ok("undo", removal)
	h.wantFiles(files{"MEMORY.md": memory + dogFact, "USER.md": fact, "essay.md": longEssay})
	want(t, "files", len(h.tree(".")), 3)
	h.wantHolds("entry", "entry")
	h.ok("verify")
}
