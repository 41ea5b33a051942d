package main_test

import (
	"strings"
	"time"

	"cikada/internal/ledger"
)

const (
	dailyNote = "memory/2026-01-02.md"
	hearsay   = "- The bakery in Alfama closes early during the sardine festival.\n"
)

// origins are all that a change can have without the owner's own act.
var origins = []string{"turn", "outside", "exposed", "unattended", "guest"}

// stored is an element of `blame --json` and of `stale --json`.
type stored struct {
	ID, File, Text, Kind, Origin, Conversation, Sender, Confidence, Standing string
	Line                                                                     int
	Read                                                                     []string
	Time                                                                     time.Time
	Expires                                                                  *time.Time
	Stale, Untrusted                                                         bool
}

// stored finds the one entry of a file or store that has some words.
func (h *home) stored(name, words string) stored {
	h.Helper()
	var all, found []stored
	h.json(&all, "blame", name)
	for _, e := range all {
		if strings.Contains(e.Text, words) {
			found = append(found, e)
		}
	}
	if len(found) != 1 {
		h.Fatalf("want one entry of %s with %q, got %+v", name, words, all)
	}
	return found[0]
}

// runAs begins a run whose writes have an origin other than outside.
func (h *home) runAs(origin string) *run {
	h.Helper()
	r := map[string]func(string) *run{"turn": h.owner, "exposed": h.owner, "guest": h.guest, "unattended": h.cron}[origin]("Take a note")
	if origin == "exposed" {
		r.browse()
	}
	return r
}

// writeAs gives a file new content with an origin.
func (h *home) writeAs(origin, name, content string) {
	h.Helper()
	if origin == "outside" {
		h.write(name, content)
		h.ok("sync")
	} else {
		h.runAs(origin).write(name, content)
	}
}

// addAs adds lines to a file with an origin.
func (h *home) addAs(origin, name, lines string) {
	h.Helper()
	h.writeAs(origin, name, h.read(name)+lines)
}

// editSettings replaces a part of config.toml, as the owner would.
func (h *home) editSettings(oldText, newText string) {
	h.Helper()
	h.replace("~/.cikada/config.toml", oldText, newText)
}

// ageMemory makes the entries of MEMORY.md older. It opens the ledger, since the program obeys no clock but the system's.
func (h *home) ageMemory(days int) {
	h.Helper()
	opened, err := ledger.Open(h.path("~/.cikada"))
	h.must(err)
	defer opened.Close()
	h.must(opened.Update(func(tx *ledger.Tx) error {
		for _, e := range tx.EntriesIn(h.workspace, "MEMORY.md") {
			e.Time = e.Time.AddDate(0, 0, -days)
			tx.PutEntry(e)
		}
		return nil
	}))
}

// loaded returns a file as a host puts it into the prompt.
func (h *home) loaded(name string) string {
	h.Helper()
	var got struct{ Marked files }
	h.decode(h.hook(object{"event": "load"}).Raw, &got)
	if marked, found := got.Marked[name]; found {
		return marked
	}
	return h.read(name)
}

// shows plays a call that returns a result, and gives the notice that the model gets with it.
func (r *run) shows(tool string, params object, result func() any) string {
	r.h.Helper()
	r.before(tool, params).want(r.h, "allow")
	return r.send("after_tool", object{"tool": tool, "params": params, "result": result()}).Notice
}

// open has the agent read a file.
func (r *run) open(name string) (notice string) {
	r.h.Helper()
	return r.shows("read", object{"path": name}, func() any { return r.h.read(name) })
}
