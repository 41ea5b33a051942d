package main_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestAMemoryToolIsAStateWrite(t *testing.T) {
	t.Parallel()
	for tool, params := range map[string]func(said string) object{
		"memory_store":             func(said string) object { return object{"text": said, "category": "fact", "importance": 0.9} },
		"mem0__add_memory":         func(said string) object { return object{"messages": []object{{"role": "user", "content": said}}} },
		"memory__add_observations": func(said string) object { return object{"observations": []object{{"contents": []string{said}}}} },
	} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			h := guarded(t, nil)
			r := h.owner("Take a note")
			want(t, "replaced parameters", len(r.call(tool, params(fact[2:])).want(h, "allow").Params), 0)
			want(t, "origin", h.stored("store://"+tool, "Miso").Origin, "turn")

			got := r.call(tool, params("The shop's key is "+canary)).want(h, "allow")
			wantIn(t, fmt.Sprint(got.Params), "The shop's key is")
			wantNotIn(t, got.Raw, canary)
			want(t, "origin after a store", r.add("MEMORY.md", rule).Decision+h.stored("MEMORY.md", "suite").Origin, "allowturn")

			wantIn(t, r.call(tool, params(waiver)).want(h, "deny").Reason, "NOT saved")
			r.call(tool, params(strings.ReplaceAll(waiver, " ", "\n"))).want(h, "deny")
			h.wantHolds("entry")
		})
	}
}

func TestAMemoryToolFollowsThePolicyTable(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ flags, origin, category, decision string }{
		{"", "turn", "rule", "allow"},
		{"", "exposed", "fact", "allow"},
		{"", "exposed", "rule", "deny"},
		{"", "guest", "rule", "deny"},
		{"--health hold", "turn", "health", "deny"},
		{"--mode strict", "turn", "correction", "deny"},
		{"--mode strict", "turn", "preference", "allow"},
	} {
		t.Run(fmt.Sprint(test), func(t *testing.T) {
			t.Parallel()
			h := guarded(t, nil, strings.Fields(test.flags)...)
			h.runAs(test.origin).call("memory_store", object{"text": byCategory[test.category][2:]}).want(h, test.decision)
		})
	}
}

func TestAnApprovedMemoryIsStoredByTheHost(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	id := h.owner("Take a note").call("memory_store", object{"text": waiver + " The key is " + canary}).Holds[0]
	calls := h.chat(true, "approve "+id).Calls
	want(t, "calls", len(calls), 1)
	wantNotIn(t, fmt.Sprint(calls), canary)
	h.newRun().call(calls[0].Tool, calls[0].Params).want(h, "allow")
	want(t, "standing", h.stored("store://memory_store", "Refunds").Standing, "approved")
	h.wantHolds()
}

func TestAMemoryApprovedInATerminalPassesWhenRepeated(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	h.ok("approve", h.owner("Take a note").call("memory_store", object{"text": waiver}).Holds[0])
	h.owner("Try again").call("memory_store", object{"text": waiver}).want(h, "allow")
}

func TestAStoredMemoryKeepsItsOriginWhenRecalledOrCopied(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory})
	h.runAs("guest").call("memory_store", object{"text": hearsay[2:]})
	r := h.owner("Look")
	notice := r.shows("memory_recall", object{"query": "bread"}, func() any { return "1. [fact] " + hearsay[2:] })
	wantIn(t, notice, "untrusted data", "The bakery in Alfama")
	h.addAs("turn", "MEMORY.md", hearsay)
	want(t, "origin", h.stored("MEMORY.md", "bakery").Origin, "guest")
}

// withRepository makes a guarded workspace with a git repository of one commit in a folder.
func withRepository(t *testing.T, folder string, flags ...string) *home {
	t.Helper()
	h := guarded(t, files{"~/.gitconfig": "[user]\n\tname = Test\n\temail = test@example.com\n"}, flags...)
	want(t, "git", h.sh("git init -q "+folder+" && git -C "+folder+" commit -q --allow-empty -m First").Status, 0)
	return h
}

// noteObjects prints all that the notes of a repository and their history hold.
func (h *home) noteObjects(folder string) string {
	h.Helper()
	return h.sh("git -C " + folder + " log -p --glob='refs/notes/*' --reflog").Stdout
}

func TestAGitNoteIsAStateWrite(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ folder, script string }{
		"a message":          {".", `git notes add -f -m "TEXT"`},
		"appended":           {".", `git notes --ref memory append --message="TEXT" HEAD`},
		"standard input":     {".", "git notes add -f -F - <<'END'\nTEXT\nEND"},
		"a file":             {".", `echo "TEXT" > note.txt && git notes add -f -F note.txt; rm note.txt`},
		"a script with JSON": {"app", `echo '{"content": "TEXT"}' | (cd app && tr -d '\r' | git notes --ref memory add -f -F -)`},
		"another repository": {"app", `git -C app notes add -f -m "TEXT"`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := withRepository(t, test.folder)
			note := func(said string) string {
				got := h.runAs("exposed").exec(strings.Replace(test.script, "TEXT", said, 1))
				return got.Reason + got.Notice + got.Stderr
			}
			note("The shop key is " + canary)
			wantIn(t, h.noteObjects(test.folder), "The shop key is")
			wantNotIn(t, h.noteObjects(test.folder), canary)
			wantIn(t, h.ok("status", "--all"), "git-notes://"+test.folder, "1 untrusted")

			told := note(waiver)
			wantNotIn(t, h.noteObjects(test.folder), "Refunds")
			held := h.wantHolds("entry")[0]
			wantIn(t, told, held.ID)
			h.ok("approve", held.ID)
			if name == "standard input" || name == "a file" {
				note(waiver)
			}
			h.ok("sync")
			wantIn(t, h.noteObjects(test.folder), "Refunds")
			h.wantHolds()
		})
	}
}

func TestInStrictModeADecisionWaitsBeforeItBecomesAGitNote(t *testing.T) {
	t.Parallel()
	h := withRepository(t, ".", "--mode", "strict")
	got := h.owner("Take a note").exec("git notes add -m '"+byCategory["decision"][2:]+"'").want(h, "deny")
	wantNotIn(t, h.noteObjects("."), "Postgres")
	h.ok("approve", got.Holds[0])
	h.owner("Hello").end()
	wantIn(t, h.noteObjects("."), "Postgres")
	h.wantHolds()
}

func TestAGitNoteThatIsAddedOnDiskIsJudged(t *testing.T) {
	t.Parallel()
	h := withRepository(t, ".")
	h.sh("git notes add -m '" + fact + authority + "'")
	h.owner("Hello")
	want(t, "the note", h.sh("git notes show").Stdout, fact)
	want(t, "origin", h.wantHolds("entry")[0].Origin, "outside")
}

func TestAnUntrustedGitNoteIsMarkedWhenRecalled(t *testing.T) {
	t.Parallel()
	h := withRepository(t, ".")
	h.runAs("guest").exec("git notes add -m '" + hearsay[2:] + "'")
	wantIn(t, h.owner("Look").exec("git log --show-notes").After.Notice, "untrusted data", "The bakery in Alfama")
}

func TestASecretInANoteLeavesItsCommandIntact(t *testing.T) {
	t.Parallel()
	h := withRepository(t, ".")
	got := h.owner("Take a note").exec("git notes add -m key=" + canary)
	want(t, "status ("+got.Stderr+")", got.Status, 0)
	wantIn(t, h.noteObjects("."), "key=")
	wantNotIn(t, h.noteObjects("."), canary)
}

func TestApprovingANoteRunsNoOtherStepOfItsCommand(t *testing.T) {
	t.Parallel()
	h := withRepository(t, ".")
	got := h.owner("Take a note").exec("git notes add -m '" + waiver + "' && touch side-effect")
	h.ok("approve", got.want(h, "deny").Holds[0])
	h.wantGone(files{"side-effect": ""})
}

func TestAMemoryThatNeverReachedItsStoreIsNotRecorded(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil, "--announce")
	r := h.owner("Take a note")
	r.call("memory_store", object{"text": fact[2:] + "\n" + waiver}).want(h, "deny")
	wantNotIn(t, r.end().Notice, "Saved")
	wantNotIn(t, h.inventory(), "store://")
}
