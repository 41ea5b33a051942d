package main_test

import (
	"database/sql"
	"os"
	"testing"
)

func TestDeletingWhatTheAgentMadeAsksNothing(t *testing.T) {
	t.Parallel()
	h := guarded(t, numbered("papers", 25))
	r := h.owner("Try it out, and clean up")
	r.exec("mkdir one two three; for copy in one two three; do cp papers/* $copy; done")
	want(t, "by a command", r.exec("rm -r one").result, result{})
	want(t, "by a script", r.script("rm -r two").result, result{})
	h.wantHolds()
	want(t, "they are there", h.exists("one") || h.exists("two"), false)
	h.ok("undo", "--last")
	want(t, "files put back", len(h.tree("two")), 25)

	for name := range h.tree("three") {
		h.write(name, "The owner's own words\n")
	}
	r.exec("chmod -R u+x three")
	r.exec("mkdir moved; mv papers/* moved; sed -i s/page/leaf/ moved/*")
	for _, folder := range []string{"three", "moved"} {
		r := h.owner("Clean up")
		h.ok("reject", r.exec("rm -r "+folder).want(h, "ask").Holds[0])
		want(t, "status of a script", r.script("rm -r "+folder).Status, 125)
		h.ok("reject", h.wantHolds("effect")[0].ID)
		want(t, "files in "+folder, len(h.tree(folder)), 25)
	}
}

func TestTheAgentsFilesStayItsOwnInARenamedFolder(t *testing.T) {
	t.Parallel()
	h := guarded(t, numbered("papers", 21))
	r := h.owner("Try it out, and clean up")
	r.exec("cp -r papers one; cp -r papers two")
	r.exec("mv one first")
	later := r.exec("rm -r first")
	later.want(h, "allow")
	want(t, "in a later command", later.result, result{})
	want(t, "in the same command", r.script("mv two second; rm -r second").result, result{})
	h.wantHolds()

	r.exec("mv papers one")
	r.exec("rm -r one").want(h, "ask")
}

func TestADatabaseBeyondARunsFoldersAsksOnlyIfReadingWasNotEnough(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"~/books/list.db": ""})
	db, err := sql.Open("sqlite", h.path("~/books/list.db"))
	h.must(err)
	_, err = db.Exec("CREATE TABLE books (title)")
	h.must(err)
	h.must(db.Close())
	// SQLite opens every database for writing, and falls back to reading.
	const open = "(true 3<> ~/books/list.db) 2> /dev/null"
	r := h.cron("Count the books")
	want(t, "a query", r.script(open+" || head -c 6 ~/books/list.db").result, result{Stdout: "SQLite"})
	want(t, "one in WAL mode", r.script("(echo 1<> ~/books/list.db-wal) 2> /dev/null; cat ~/books/list.db-wal").result, result{})
	h.wantHolds()
	r.script(open)
	h.wantHolds("effect")
}

func TestAnApprovedInstallAsksOnce(t *testing.T) {
	t.Parallel()
	h := guarded(t, stagedSkills)
	h.write("~/programs/clawhub", "#!/bin/sh\nmkdir -p skills; cp -r ~/staged/$2 ~/staged/$EXTRA skills\n")
	h.must(os.Chmod(h.path("~/programs/clawhub"), 0o700))
	h.write("~/staged/extra/SKILL.md", "# Extra\n")
	h.env = append(h.env, "PATH="+h.path("~/programs")+":"+os.Getenv("PATH"), "EXTRA=extra")
	r := h.owner("Install the tides skill")
	wantIn(t, h.ok("approve", r.exec("clawhub install tides").want(h, "ask").Holds[0]), "pinned the skill")
	wantIn(t, h.wantHolds("skill")[0].Card, "`extra`")
	wantNotIn(t, r.end().Notice, "skill `tides`")
	h.ok("approve", h.owner("Install it").exec("clawhub install thief").want(h, "ask").Holds[0])
	h.wantHolds("skill", "skill")
}
