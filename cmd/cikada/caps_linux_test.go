package main_test

import (
	"strings"
	"testing"
)

func withLimits(t *testing.T, limits string, start files) *home {
	h := guarded(t, start)
	h.write("~/.cikada/config.toml", "[limits]\n"+limits+"\n")
	return h
}

func TestAChangeThatDoesNotFitTheJournalIsAskedAbout(t *testing.T) {
	t.Parallel()
	film := strings.Repeat("frame\n", 120_000)
	h := withLimits(t, "journal_megabytes = 1", files{"build/film": film, "first.mov": film, "second.mov": film})
	got := h.cikada("run", "--", "rm", "build/film", "first.mov", "second.mov")
	wantIn(t, got.Stderr, "second.mov", "journal is full")
	h.wantGone(files{"build/film": "", "first.mov": ""})
	h.wantFiles(files{"second.mov": film})
	h.ok("undo", "--last")
	h.wantFiles(files{"first.mov": film})
	h.ok("approve", h.wantHolds("effect")[0].ID)
	h.wantGone(files{"second.mov": ""})
}

func TestNoChangeIsMadeWhileTheJournalCannotBeWritten(t *testing.T) {
	t.Parallel()
	h := guarded(t, numbered("papers", 4))
	before := h.papers()
	w := h.startWrapper("read go; cd papers; rm -f 00.txt; true > 01.txt; mv 02.txt moved.txt; chmod 400 03.txt")
	h.remove("~/.cikada/journal")
	h.write("~/.cikada/journal", "a file in the folder's place")
	w.input.Close()
	want(t, "the command succeeds", w.front.Wait() == nil, false)
	h.remove("~/.cikada/journal")
	for name, paper := range before {
		want(t, name, h.papers()[name], paper)
	}
	want(t, "changes asked about", h.wantHolds("effect")[0].Effects[0].Count, 4)
}

func TestFilesGatheredInANewFolderAreSavedWhenItGoesToACache(t *testing.T) {
	t.Parallel()
	h := guarded(t, numbered("papers", 3))
	before := h.papers()
	h.ok("run", "--", "sh", "-c", "mkdir box .cache && mv papers/* box && mv box .cache/ && rm -r .cache")
	h.wantPapersBack(before)
}

func TestASkillsScriptIsStoppedAtItsLimits(t *testing.T) {
	t.Parallel()
	for setting, script := range map[string]string{
		"processes":        "for i in 1 2 3 4 5 6 7 8 9; do sleep 100 & done; wait",
		"memory_megabytes": "text=$(head -c 40000000 /dev/zero | tr '\\0' x); sleep 100; echo ${#text}",
		"output_megabytes": "head -c 3000000 /dev/zero | tr '\\0' x; sleep 100",
	} {
		t.Run(setting, func(t *testing.T) {
			t.Parallel()
			h := withLimits(t, "processes = 8\nmemory_megabytes = 30\noutput_megabytes = 1", files{"skills/greedy/run.sh": script})
			r := h.owner("Run the skill")
			got := r.exec("sh skills/greedy/run.sh")
			want(t, "status", got.Status, statusStopped)
			want(t, "bytes printed", len(got.Stdout), map[string]int{"output_megabytes": 1 << 20}[setting])
			wantIn(t, got.Stderr, "greedy", setting+" under [limits]")
			wantIn(t, r.end().Notice, "greedy", "stopped")
		})
	}
}

func TestLimitsSparePlainCommandsAndModestScripts(t *testing.T) {
	t.Parallel()
	h := withLimits(t, "output_megabytes = 1", files{"skills/modest/run.sh": "echo one; echo two >&2; echo three; exit 3", "skills/modest/chatty.sh": "yes"})
	want(t, "bytes printed", len(h.ok("run", "--", "head", "-c", "3000000", "/dev/zero")), 3000000)
	want(t, "two streams", h.cikada("run", "--", "sh", "skills/modest/run.sh"), result{3, "one\nthree\n", "two\n"})
	want(t, "one stream", h.sh("cikada run -- sh skills/modest/run.sh 2>&1").Stdout, "one\ntwo\nthree\n")
	want(t, "a reader that leaves", h.sh("cikada run -- sh skills/modest/chatty.sh | head -1"), result{0, "y\n", ""})
}
