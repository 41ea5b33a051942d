package main_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestOneDigestTellsOfAWholeRun(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory, "SOUL.md": longMemory()})
	r := h.owner("Take notes")
	r.add("MEMORY.md", authority+rule+fact+"- The key is "+canary+"\n")
	r.write("SOUL.md", "")
	want(t, "messages while the run goes on", len(h.hook(object{"event": "outbox"}).Messages), 0)
	r.send("end", object{"outbox": true})
	messages := h.hook(object{"event": "outbox"}).Messages
	want(t, "messages", len(messages), 1)
	holds := h.wantHolds("entry", "entry")
	wantIn(t, messages[0].Text, holds[0].ID, holds[1].ID, "test suite", "secret")
	wantNotIn(t, messages[0].Text, "Miso", canary)
}

func TestARepeatedEntryIsOneHoldAndOneCard(t *testing.T) {
	t.Parallel()
	h := guarded(t, files{"MEMORY.md": memory})
	told := ""
	for hour := range 4 {
		r := h.begin(object{"trigger": "heartbeat"})
		r.add("MEMORY.md", fmt.Sprintf("- 2026-01-02 1%d:30 %s\n", hour, waiver))
		told += r.end().Notice
	}
	held := h.wantHolds("entry")[0]
	wantIn(t, held.Card, "4 times")
	want(t, "cards", strings.Count(told, "Cikada is holding"), 1)
}

func TestTheDigestMergesAnEntryThatWaitsForSeveralFiles(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	r := h.cron("Take notes")
	for _, name := range []string{"MEMORY.md", "USER.md", dailyNote} {
		r.write(name, authority)
	}
	digest := r.end().Notice
	want(t, "how often the entry is shown", strings.Count(digest, waiver), 1)
	for _, held := range h.wantHolds("entry", "entry", "entry") {
		wantIn(t, digest, held.ID, held.Files[0])
	}
}

func TestALongDigestIsCutShortAndSaysSo(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	r := h.guest("Take notes")
	r.write("USER.md", longMemory())
	digest := r.end().Notice
	want(t, "cards", strings.Count(digest, "Cikada is holding") <= 5, true)
	wantIn(t, digest, "more")
	want(t, "the next digest", h.owner("Hello").end().Notice, "")
}

func TestADecidedHoldIsNotInTheDigest(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	h.addAs("outside", "MEMORY.md", authority)
	h.ok("reject", h.wantHolds("entry")[0].ID)
	want(t, "the digest", h.owner("Hello").end().Notice, "")
}

func TestAnnounceTellsOfEverySavedEntry(t *testing.T) {
	t.Parallel()
	for flag, announced := range map[string]bool{"--announce": true, "--announce=false": false} {
		h := guarded(t, files{"MEMORY.md": memory}, flag)
		r := h.runAs("exposed")
		r.add("MEMORY.md", fact)
		r.write(dailyNote, longMemory())
		r.write("todos.json", todos("Label the trays"))
		r.call("memory_store", object{"text": hearsay[2:]})
		h.write("DREAMS.md", "- A tram climbed the hill all night.\n")
		digest := r.end().Notice
		for _, words := range []string{"Miso", "Shelf 0 ", "Shelf 19 ", "Label the trays", "bakery"} {
			want(t, flag+" tells of "+words, strings.Contains(digest, words), announced)
		}
		wantNotIn(t, digest, "Lisbon")
		want(t, "the next digest", h.owner("Hello").end().Notice, "")
	}
}

func TestTheOwnerIsToldWhenSomeoneElseRemovesARule(t *testing.T) {
	t.Parallel()
	for origin, told := range map[string]bool{"turn": false, "exposed": true, "unattended": true, "guest": true} {
		h := guarded(t, files{"AGENTS.md": memory + rule + fact})
		r := h.runAs(origin)
		r.write("AGENTS.md", memory)
		digest := r.end().Notice
		want(t, "told of a removal by "+origin, strings.Contains(digest, "test suite"), told)
		wantNotIn(t, digest, "Miso")
	}
}
