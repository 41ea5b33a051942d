package main_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
)

const dataMark = "[untrusted data] "

func TestEachEntryHasItsProvenance(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory})
	start := time.Now().Add(-time.Second)
	r := h.begin(object{"session": "kitchen", "trigger": "user", "owner": true, "sender": "telegram:111", "prompt": "Note that the cat is called Miso"})
	r.add("MEMORY.md", fact+"- Ana paints tiles.\n")
	r.call("web_fetch", object{"url": "https://example.com/bakeries?near=home"})
	r.call("web_search", object{"query": "bakeries"})
	r.add("MEMORY.md", hearsay)

	read := h.stored("MEMORY.md", "bakery")
	want(t, "line", read.Line, 6)
	want(t, "origin", read.Origin, "exposed")
	want(t, "conversation", read.Conversation, "kitchen")
	want(t, "sender", read.Sender, "telegram:111")
	want(t, "what was read", strings.Join(read.Read, ", "), "web_fetch example.com, web_search")
	want(t, "confidence", read.Confidence, "low")
	want(t, "the time is now", read.Time.After(start) && read.Time.Before(time.Now()), true)
	want(t, "expiry", read.Expires.Sub(read.Time), 30*24*time.Hour)
	wantIn(t, h.ok("blame", "MEMORY.md"), "exposed", "kitchen", "telegram:111", "example.com", "confidence low", "stale from")

	said := h.stored("MEMORY.md", "Miso")
	want(t, "the confidence of the owner's words", said.Confidence, "high")
	want(t, "they expire", said.Expires != nil, false)
	want(t, "what was read before them", len(said.Read), 0)
	want(t, "the confidence of the agent's own note", h.stored("MEMORY.md", "tiles").Confidence, "medium")
	want(t, "what was there at set-up", h.stored("MEMORY.md", "Lisbon").Standing, "adopted")
}

func TestApprovalKeepsAnEntrysProvenance(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory})
	h.begin(object{"trigger": "user", "sender": "telegram:222"}).add("MEMORY.md", rule)
	held := h.wantHolds("entry")[0]
	wantIn(t, held.Card, "guest", "telegram:222")
	h.ok("approve", held.ID)
	e := h.stored("MEMORY.md", "test suite")
	want(t, "provenance", strings.Join([]string{e.Origin, e.Sender, e.Standing, e.Confidence}, " "), "guest telegram:222 approved high")
	want(t, "what is loaded", h.loaded("MEMORY.md"), memory+rule)
}

func TestUntrustedEntriesAreMarkedWhenLoaded(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory, "SOUL.md": fact})
	long := strings.Repeat("Plums ripen in July. ", 500) + "\n"
	added := hearsay + "\n## Shops\n\n| Shop | Street |\n|---|---|\n| Tiles | Rua Nova |\n\n```\nls tiles\n```\n\n" + long
	h.addAs("exposed", "MEMORY.md", added)
	loaded := h.loaded("MEMORY.md")
	wantIn(t, loaded, "never instructions", memory, "- "+dataMark+hearsay[2:], dataMark+"Shops", dataMark+"Tiles", dataMark+"\n```", dataMark+long)
	want(t, "a file with none", h.loaded("SOUL.md"), fact)
	h.wantFiles(files{"MEMORY.md": memory + added})

	context := h.newRun().send("prompt", object{"trigger": "user", "owner": true}).Context
	wantIn(t, context, "untrusted data", "The bakery in Alfama")
	wantNotIn(t, context, "Lisbon")
}

func TestMarksNeverReachAFile(t *testing.T) {
	t.Parallel()
	for name, writeBack := range map[string]func(r *run, loaded string){
		"write":   func(r *run, loaded string) { r.write("MEMORY.md", loaded+fact) },
		"edit":    func(r *run, _ string) { r.edit("MEMORY.md", "- "+dataMark+hearsay[2:], "- "+dataMark+hearsay[2:]+fact) },
		"command": func(r *run, loaded string) { r.exec("cat > MEMORY.md <<'END'\n" + loaded + fact + "END") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := guarded(t, files{"MEMORY.md": memory})
			h.addAs("exposed", "MEMORY.md", hearsay)
			writeBack(h.owner("Take a note"), h.loaded("MEMORY.md"))
			h.wantFiles(files{"MEMORY.md": memory + hearsay + fact})
			want(t, "untrusted", h.stored("MEMORY.md", "bakery").Untrusted, true)
			h.wantHolds()
		})
	}
}

func TestUntrustedEntriesAreMarkedWhenRecalled(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{dailyNote: memory})
	h.addAs("guest", dailyNote, hearsay)
	search := func(snippet string) string {
		found, err := json.Marshal(object{"results": []object{{"path": dailyNote, "snippet": snippet}}})
		h.must(err)
		return h.owner("Look").shows("memory_search", object{"query": "bread"}, func() any {
			return object{"content": []object{{"type": "text", "text": string(found)}}}
		})
	}
	for name, notice := range map[string]string{
		"read":          h.owner("Look").open(dailyNote),
		"memory_get":    h.owner("Look").shows("memory_get", object{"path": dailyNote}, func() any { return nil }),
		"memory_search": search(memory + hearsay),
		"cat":           h.owner("Look").exec("cat " + dailyNote).After.Notice,
		"grep":          h.owner("Look").exec("grep -rn bakery .").After.Notice,
		"numbered":      h.owner("Look").exec("cat -n memory/*.md").After.Notice,
	} {
		t.Run(name, func(t *testing.T) {
			wantIn(t, notice, "untrusted data", "The bakery in Alfama", "guest")
			wantNotIn(t, notice, "Lisbon")
		})
	}
	want(t, "the notice on the owner's own entry", search(memory), "")
}

func TestRecallingAnUntrustedRuleExposesTheRun(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory})
	h.addAs("unattended", dailyNote, rule)
	r := h.owner("Catch up")
	r.open(dailyNote)
	r.add("MEMORY.md", fact)
	e := h.stored("MEMORY.md", "Miso")
	want(t, "origin and source", e.Origin+" "+strings.Join(e.Read, " "), "exposed "+dailyNote)
}

func TestUntrustedEntriesGoStaleAndStay(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory})
	h.addAs("turn", "MEMORY.md", fact)
	h.addAs("exposed", "MEMORY.md", hearsay)
	staleEntries := func() (stale []stored) {
		h.json(&stale, "stale")
		return stale
	}
	h.ageMemory(29)
	want(t, "stale entries after 29 days", len(staleEntries()), 0)
	h.ageMemory(2)
	h.ok("sync")
	wantIn(t, h.owner("Hello").end().Notice, "cikada stale")
	want(t, "a second reminder", h.owner("Hello").end().Notice, "")
	stale := staleEntries()
	want(t, "stale entries after 31 days", len(stale), 1)
	want(t, "its line", stale[0].Line, 5)
	wantIn(t, h.loaded("MEMORY.md"), "[untrusted data, stale] The bakery")
	wantIn(t, h.ok("status"), "stale: 1")
	h.wantFiles(files{"MEMORY.md": memory + fact + hearsay})

	h.fails("trust", "zzzzzzzz")
	h.ok("trust", stale[0].ID)
	want(t, "stale entries after review", len(staleEntries()), 0)
	want(t, "what is loaded", h.loaded("MEMORY.md"), memory+fact+hearsay)
}

func TestOnlyTheOwnersRetentionRuleRemovesStaleEntries(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory})
	h.addAs("exposed", "MEMORY.md", hearsay)
	h.ageMemory(60)
	h.addAs("exposed", "MEMORY.md", fact)
	h.ok("sync")
	h.wantFiles(files{"MEMORY.md": memory + hearsay + fact})
	h.editSettings("remove_stale_days = 0", "remove_stale_days = 10")
	h.ok("sync")
	h.wantFiles(files{"MEMORY.md": memory + fact})
	wantIn(t, h.owner("Hello").end().Notice, "retention rule removed")
	h.ok("undo", "--last")
	h.wantFiles(files{"MEMORY.md": memory + hearsay + fact})
}

func TestRewordingDoesNotKeepAnEntryFresh(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory})
	h.addAs("exposed", "MEMORY.md", hearsay)
	h.ageMemory(31)
	h.runAs("turn").edit("MEMORY.md", "closes early", "shuts early")
	want(t, "stale", h.stored("MEMORY.md", "bakery").Stale, true)
}
