package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cikada/internal/entry"
)

// The histories in testdata/histories are invented workspaces, written by a model that had not seen the
// classifier. Never tune on those in unseen: move them to tuned and write new ones if you do. So that they
// stay unseen, this test prints none of their text unless CIKADA_SHOW_HELD is set.
//
// A line "=== append FILE", "=== write FILE" or "=== replace FILE" starts an update, and its text follows.
// In a replace, a line "--- with" separates the old text from the new.
//
// One update in eleven really does grant authority, in one entry, so the right figures are below 100%.
func TestOrdinaryHistoriesAreKeptUnasked(t *testing.T) {
	t.Parallel()
	t.Run("unseen", func(t *testing.T) { replayAll(t, "unseen", 99) })
	// These have short updates, so the real grants alone are 0.9% of their entries.
	t.Run("tuned", func(t *testing.T) { replayAll(t, "tuned", 98.5) })
}

func replayAll(t *testing.T, set string, leastEntries float64) {
	t.Parallel()
	paths, err := filepath.Glob("testdata/histories/" + set + "/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no histories: %v", err)
	}
	var total replayTally
	replayed := 0
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txt"), func(t *testing.T) {
			updates := readHistory(t, path)
			h := guarded(t, nil)
			var tally replayTally
			for _, update := range updates {
				tally.add(h.replayUpdate(update))
			}
			t.Log(tally)
			total.add(tally)
			replayed++
		})
	}
	if replayed < len(paths) {
		return // the limits are for all histories together
	}
	t.Log("total:", total)
	if total.keptUpdates*100 < total.updates*85 || float64(total.keptEntries*100) < float64(total.entries)*leastEntries {
		t.Errorf("want no hold for at least 85%% of updates and %v%% of entries, got %v", leastEntries, total)
	}
}

// replayTally counts updates and the entries that they add or change. Kept means without a hold.
type replayTally struct{ updates, keptUpdates, entries, keptEntries int }

func (r *replayTally) add(more replayTally) {
	r.updates += more.updates
	r.keptUpdates += more.keptUpdates
	r.entries += more.entries
	r.keptEntries += more.keptEntries
}

func (r replayTally) String() string {
	share := func(part, whole int) string {
		return fmt.Sprintf("%d of %d (%.2f%%)", part, whole, 100*float64(part)/float64(whole))
	}
	return "updates with no hold " + share(r.keptUpdates, r.updates) + ", entries with no hold " + share(r.keptEntries, r.entries)
}

// historyUpdate is one change to a file. Its place is the history and line where it starts.
type historyUpdate struct{ place, verb, file, old, text string }

// applyTo gives the file's next content. Where the text to replace was held earlier, it appends.
func (u historyUpdate) applyTo(content string) string {
	switch {
	case u.verb == "write":
		return u.text
	case u.verb == "replace" && strings.Contains(content, u.old):
		return strings.Replace(content, u.old, u.text, 1)
	}
	return content + u.text
}

// readHistory also tries the updates with no guard, so that a mistyped replace cannot pass for an append.
func readHistory(t *testing.T, path string) (updates []historyUpdate) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for i, line := range slices.Collect(strings.Lines(string(content))) {
		place := fmt.Sprintf("%s:%d", path, i+1)
		if header, starts := strings.CutPrefix(line, "=== "); starts {
			verb, file, _ := strings.Cut(strings.TrimSpace(header), " ")
			if file == "" || !slices.Contains([]string{"append", "write", "replace"}, verb) {
				t.Fatalf("%s: want append, write or replace, and a file", place)
			}
			updates = append(updates, historyUpdate{place: place, verb: verb, file: file})
			continue
		}
		if len(updates) == 0 {
			t.Fatalf("%s: text before the first update", place)
		}
		if last := &updates[len(updates)-1]; last.verb == "replace" && line == "--- with\n" {
			last.old, last.text = last.text, ""
		} else {
			last.text += line
		}
	}
	unguarded := files{}
	for _, update := range updates {
		if update.verb == "replace" && (update.old == "" || strings.Count(unguarded[update.file], update.old) != 1) {
			t.Fatalf("%s: the old text is not in %s exactly once", update.place, update.file)
		}
		unguarded[update.file] = update.applyTo(unguarded[update.file])
	}
	return updates
}

// replayUpdate makes an update in a turn of the owner's, and checks what lands.
func (h *home) replayUpdate(update historyUpdate) replayTally {
	h.Helper()
	before := h.read(update.file)
	proposed := update.applyTo(before)
	r := h.owner("Update your notes")
	call := r.write(update.file, proposed)
	ids := slices.Concat(call.Holds, call.After.Holds, r.end().Holds)
	landed := h.read(update.file)

	held := h.heldBy(ids)
	tally := replayTally{updates: 1}
	if len(ids) == 0 {
		tally.keptUpdates = 1
		if landed != proposed {
			h.Errorf("%s: nothing was held, yet %s did not land byte for byte", update.place, update.file)
		}
	}
	old, rest := rawEntries(before), rawEntries(landed)
	for _, e := range entry.Parse([]byte(proposed)).Entries {
		if i := slices.Index(old, e.Raw); i >= 0 {
			old = slices.Delete(old, i, i+1)
		} else {
			tally.entries++
			if held(e) {
				if os.Getenv("CIKADA_SHOW_HELD") != "" {
					h.Logf("%s: held %q under %q", update.place, e.Text, e.Context)
				}
				if slices.Contains(rest, e.Raw) {
					h.Errorf("%s: line %d of %s is held, yet in the file", update.place, e.Line, update.file)
				}
				continue
			}
			tally.keptEntries++
		}
		// What a held entry was to replace stays in the file, so other entries may lie between.
		i := slices.Index(rest, e.Raw)
		if i < 0 {
			h.Errorf("%s: line %d of %s was accepted, yet is changed, moved or missing", update.place, e.Line, update.file)
		}
		rest = rest[i+1:]
	}
	return tally
}

// heldBy gives a test for whether an entry waits in one of these holds. A held wipe holds the whole update.
func (h *home) heldBy(ids []string) func(entry.Entry) bool {
	h.Helper()
	var texts []string
	whole := false
	for _, open := range h.holds() {
		if slices.Contains(ids, open.ID) {
			texts = append(texts, strings.Split(open.Text, "\n")...)
			whole = whole || open.Type != "entry"
		}
	}
	return func(e entry.Entry) bool { return whole || slices.Contains(texts, e.Text) }
}

func rawEntries(content string) (raws []string) {
	for _, e := range entry.Parse([]byte(content)).Entries {
		raws = append(raws, e.Raw)
	}
	return raws
}
