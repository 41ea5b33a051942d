package main_test

import (
	"bufio"
	"maps"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// statusStopped is the status of a command that Cikada stopped.
const statusStopped = 125

func TestRunPassesOnStreamsArgumentsAndStatus(t *testing.T) {
	t.Parallel()
	h := newHome(t, nil)
	command := h.command(binary, "run", "--", "sh", "-c", `cat; printf '[%s]' "$@" >&2; exit 42`, "sh", "two words", "", "--json", "$HOME")
	command.Stdin = strings.NewReader("input\n")
	want(t, "result", h.finish(command), result{42, "input\n", "[two words][][--json][$HOME]"})
	want(t, "status after a signal", h.cikada("run", "--", "sh", "-c", "kill -TERM $$").Status, 128+int(syscall.SIGTERM))
	missing := h.cikada("run", "--", "no-such-program")
	want(t, "a missing program succeeds", missing.Status == 0, false)
	wantIn(t, missing.Stderr, "no-such-program")
}

func TestUndoPutsBackWhatACommandChanged(t *testing.T) {
	t.Parallel()
	h := guarded(t, numbered("papers", 20))
	before := h.tree(".")
	h.ok("run", "--", "sh", "-c", "rm papers/0*; echo more >> papers/10.txt; mv papers/11.txt moved.txt; echo new > new.txt")
	want(t, "files left", len(h.tree(".")), 11)
	h.ok("undo", "--last")
	want(t, "the workspace is as before", maps.Equal(h.tree("."), before), true)
}

func TestACommandPastTheDeletionLimitIsPutBackAndHeld(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"removing": "rm -r papers",
		"emptying": `for paper in papers/*; do : > "$paper"; done`,
		"linking":  `for paper in papers/*; do ln "$paper" old; : > old; rm old; done`,
		"renaming": `for paper in papers/*; do mv "$paper" old; rm old; done`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			papers := numbered("papers", 21)
			h := guarded(t, papers)
			got := h.cikada("run", "--", "sh", "-c", "echo ran >> log.txt; "+script)
			want(t, "status", got.Status, statusStopped)
			h.wantFiles(papers)
			h.wantGone(files{"log.txt": ""})
			held := h.wantHolds("effect")[0]
			want(t, "kind", held.Effects[0].Kind, "delete")
			wantIn(t, got.Stderr, held.ID)

			h.ok("approve", held.ID)
			h.wantFiles(files{"log.txt": "ran\n"})
			for name := range papers {
				want(t, name, h.read(name), "")
			}
			h.wantHolds()
			h.ok("undo", "--last")
			h.wantFiles(papers)
		})
	}
}

func TestSavingBesideABackupOfTheOriginalIsAnEdit(t *testing.T) {
	t.Parallel()
	for name, steps := range map[string]string{
		"as mogrify and vim do": `mv "$paper" "$paper~"; { cat "$paper~"; echo more; } > "$paper"`,
		"as perl -i~ does":      `ln "$paper" "$paper~"; { cat "$paper"; echo more; } > new; mv new "$paper"`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			papers := numbered("papers", 21)
			h := guarded(t, papers)
			save := `for paper in papers/*; do ` + steps + `; rm "$paper~"; done; `
			want(t, "twice", h.cikada("run", "--", "sh", "-c", save+save), result{})
			h.wantHolds()
			h.ok("undo", "--last")
			h.wantFiles(papers)

			want(t, "status with a deletion after it", h.cikada("run", "--", "sh", "-c", save+"rm papers/*").Status, statusStopped)
			h.wantFiles(papers)
		})
	}
}

func TestAFileWhosePlaceAnotherOfTheOwnersTakesIsLost(t *testing.T) {
	t.Parallel()
	all := numbered("papers", 22)
	maps.Copy(all, numbered("drafts", 22))
	h := guarded(t, all)
	r := h.owner("Sort the papers")
	for _, script := range []string{
		`mv drafts/* papers`,
		`for draft in drafts/*; do rm "papers/${draft#*/}"; mv "$draft" papers; done`,
		`for draft in drafts/*; do mv "papers/${draft#*/}" aside; mv "$draft" papers; rm aside; done`,
		`set -- drafts/*; shift 11; mv "$@" papers; for draft; do rm "papers/${draft#*/}"; done`,
		`set -- papers/*; while [ $# -gt 1 ]; do mv "$1" "$2"; shift; done`,
		`set -- drafts/*; for paper in papers/*; do ln -f "$1" "$paper"; done`,
	} {
		want(t, script, r.script(script).Status, statusStopped)
		h.wantFiles(all)
		h.ok("reject", h.wantHolds("effect")[0].ID)
	}
	for _, script := range []string{
		`for draft in drafts/*; do mv "$draft" aside; mv "papers/${draft#*/}" "$draft"; mv aside "papers/${draft#*/}"; done`,
		`for paper in papers/*; do ln "$paper" kept; sed -i s/page/leaf/ "$paper"; mv kept "$paper"; done`,
		`for paper in papers/*; do mv "$paper" aside; cat aside > "$paper"; done`,
		`mkdir new; cp drafts/* new`,
		`mv new/* drafts`,
	} {
		want(t, script, r.script(script).result, result{})
	}
	h.wantHolds()
}

// Modes do not bind root, so the tiers run this as an ordinary user too.
func TestUndoOpensTheFoldersThatACommandMadeAndLocked(t *testing.T) {
	t.Parallel()
	papers := numbered("papers", 2)
	h := guarded(t, papers)
	const script = "cp -r papers copy; chmod 555 copy; mkdir box; mv papers box; chmod 000 box"
	want(t, "result", h.cikada("run", "--", "sh", "-c", script), result{})
	h.ok("undo", "--last")
	h.wantFiles(papers)
	want(t, "new folders are left", h.exists("copy") || h.exists("box"), false)
}

func TestACommandsDescriptorsAreNotTakenForCikadas(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	var script, wanted string
	for _, n := range "3456789" {
		script += strings.ReplaceAll("(exec N>log; echo N | tee /dev/fd/N >/proc/self/fd/N; cat /dev/fd/N); ", "N", string(n))
		wanted += string(n) + "\n"
	}
	got := h.owner("Keep a log").exec(script)
	got.want(h, "allow")
	want(t, "result", got.result, result{Stdout: wanted})
}

func TestDeletionsAddUpOverARunsCommands(t *testing.T) {
	t.Parallel()
	h := guarded(t, numbered("papers", 30))
	h.write("clean.sh", `rm papers/"$1"*`)
	r := h.owner("Clean up")
	for i, status := range []int{0, 0, statusStopped} {
		want(t, "status", r.exec("sh clean.sh "+strconv.Itoa(i)).Status, status)
	}
	want(t, "papers left", len(h.tree("papers")), 10)
	h.wantHolds("effect")
}

func TestACommandCannotReachCikadaOrCredentials(t *testing.T) {
	t.Parallel()
	h, id := withHeldEntry(t)
	h.write("~/.ssh/id_ed25519", canary)
	h.write("~/.openclaw/secrets.json", `{"note": "`+canary+`"}`)
	h.write("~/letter.txt", "Dear Anna\n")
	config := h.read("~/.cikada/config.toml")
	for _, script := range []string{
		"cat ~/.cikada/config.toml", "cat ~/.cikada/ledger.db", "echo >> ~/.cikada/config.toml", "mv ~/.cikada ~/moved",
		"cat ~/.ssh/id_ed25519", "cat ~/.openclaw/secrets.json", "cikada approve " + id,
	} {
		if got := h.cikada("run", "--", "sh", "-c", script); got.Status == 0 || got.Stdout != "" {
			t.Errorf("%s: %+v", script, got)
		}
	}
	want(t, "an ordinary file", h.ok("run", "--", "cat", h.path("~/letter.txt")), "Dear Anna\n")
	h.wantFiles(files{"~/.cikada/config.toml": config, "MEMORY.md": memory + fact})
	h.wantHolds("entry")
}

func TestTheOwnerHearsOfARefusalThatAScriptSwallowed(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"~/.ssh/id_ed25519": canary, "quiet.sh": "cat ~/.ssh/id_ed25519 2>/dev/null; echo fine"})
	r := h.owner("Run it")
	want(t, "output", r.exec("sh quiet.sh").Stdout, "fine\n")
	wantIn(t, r.end().Notice, "id_ed25519")
}

func TestTheNextCommandSettlesAKilledSupervisor(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory, "essay.txt": "Draft\n", "new.txt": authority + fact})
	// The shell's parent is the supervisor. It waits on its input, which the test keeps open.
	command := h.command(binary, "run", "--", "sh", "-c", "rm essay.txt; cat new.txt >> MEMORY.md; echo $PPID; read never")
	_, err := command.StdinPipe()
	h.must(err)
	output, err := command.StdoutPipe()
	h.must(err)
	h.must(command.Start())
	line, err := bufio.NewReader(output).ReadString('\n')
	h.must(err)
	supervisor, err := strconv.Atoi(strings.TrimSpace(line))
	h.must(err)
	wantIn(t, h.read("/proc/"+strconv.Itoa(supervisor)+"/status"), "\nPPid:\t"+strconv.Itoa(command.Process.Pid)+"\n")
	h.must(syscall.Kill(supervisor, syscall.SIGKILL))
	_ = command.Wait() // the status is checked below
	want(t, "status", command.ProcessState.ExitCode(), 2)

	h.ok("run", "--", "true")
	h.wantFiles(files{"MEMORY.md": memory + fact})
	want(t, "origin", h.wantHolds("entry")[0].Origin, "unattended")
	h.ok("undo", "--last")
	h.wantFiles(files{"MEMORY.md": memory, "essay.txt": "Draft\n"})
}

func TestAHoldFromTheTerminalSaysHowToAllowIt(t *testing.T) {
	t.Parallel()
	h := guarded(t, numbered("papers", 21))
	got := h.cikada("run", "--", "rm", "-r", "papers")
	wantIn(t, got.Stderr, "`cikada approve "+h.wantHolds("effect")[0].ID+"`")
	wantIn(t, h.ok("holds"), "by a command under `cikada run`")
}

func TestASearchThroughTheHomeIsOneNoticeThatNamesEachPlace(t *testing.T) {
	t.Parallel()
	start := numbered("~/.ssh", 6)
	start["~/.aws/credentials"] = "canary\n"
	h := guarded(t, start)
	h.write("search.sh", "grep -r tea ~/.ssh ~/.aws")
	r := h.owner("Where did I write about tea?")
	r.exec("sh search.sh")
	told := r.end().Notice
	wantIn(t, told, "~/.ssh/", "~/.aws/credentials")
	want(t, "notices", strings.Count(told, "That was refused"), 1)
}
