package state

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"cikada/internal/entry"
)

func TestMergingTellsRepeatsApart(t *testing.T) {
	const (
		monday    = "## Monday\n### Notes\n- Ran.\n- Plums.\n"
		tuesday   = "## Tuesday\n### Notes\n- Ran.\n- Figs.\n"
		wednesday = "## Wednesday\n### Notes\n- Nuts.\n"
		top       = "- Tea.\n"
	)
	for name, c := range map[string]struct{ from, to, now, wanted string }{
		"a day returns":                   {monday, monday + tuesday, top + monday, top + monday + tuesday},
		"a day returns between two":       {monday + wednesday, monday + tuesday + wednesday, top + monday + wednesday, top + monday + tuesday + wednesday},
		"a day goes":                      {monday + tuesday, tuesday, monday + tuesday + top, tuesday + top},
		"a later day keeps its label":     {top + monday, top, top + monday + wednesday, top + wednesday},
		"a day returns with its label":    {top, top + monday, top + wednesday, top + monday + wednesday},
		"a repeat has returned already":   {monday, monday + tuesday, monday + tuesday + top, monday + tuesday + top},
		"a repeat has gone already":       {monday + tuesday, monday, monday + top, monday + top},
		"a copy of what goes goes too":    {top + wednesday, wednesday, top + wednesday + top, wednesday},
		"its neighbour has left that day": {monday + "## Tuesday\n- Ran.\n", monday + "## Tuesday\n- Ran.\n- Figs.\n", monday + "## Tuesday\n", monday + "## Tuesday\n- Figs.\n"},
	} {
		parse := func(version string) content { return Workspace{}.parse("a.md", []byte(version)) }
		merged, err := merge("a.md", parse(c.from), parse(c.to), parse(c.now))
		if got := strings.ReplaceAll(string(merged), "\n\n", "\n"); err != nil || got != c.wanted {
			t.Errorf("%s: got %q (%v), want %q", name, got, err, c.wanted)
		}
	}
}

func TestApprovingManyEntriesTakesLinearWork(t *testing.T) {
	var whole strings.Builder
	whole.WriteString("# Orders\n\n")
	for n := range maxWaiting {
		fmt.Fprintf(&whole, "- Order %d has arrived.\n", n)
	}
	document := entry.Parse([]byte(whole.String()))
	var items []Held
	for i := range maxWaiting {
		items = append(items, Held{Entry: placeOf(document, i+1)})
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	approved := withEntries(entry.Parse([]byte("# Orders\n")), items)
	runtime.ReadMemStats(&after)
	if string(approved) != whole.String() {
		t.Errorf("the entries did not come in their order: %.200s", approved)
	}
	if each := (after.TotalAlloc - before.TotalAlloc) / maxWaiting; each > 20<<10 {
		t.Errorf("each entry took %d bytes", each)
	}
}
