package state

import (
	"slices"
	"strings"

	"cikada/internal/entry"
)

// Entries are known by their text, but a diary says "Notes" or "Ran 5 km" under many days.
// Such repeats are told apart by their spot: the text with its context.

func spotOf(said string, context []string) string { return said + "\n" + strings.Join(context, "\n") }

func countSpots(entries []entry.Entry) map[string]int {
	counts := make(map[string]int, len(entries))
	for _, e := range entries {
		counts[spotOf(e.Text, e.Context)]++
	}
	return counts
}

// sharedDepth counts how much of a context, from the outside, an entry stands under or is.
func sharedDepth(e entry.Entry, context []string) (depth int) {
	for depth < min(len(context), len(e.Context)) && context[depth] == e.Context[depth] {
		depth++
	}
	if depth == len(e.Context) && depth < len(context) && context[depth] == e.Text {
		depth++
	}
	return depth
}

// surplus lists the indices of the entries that others lack. Of a text that they have less often,
// it picks those whose spot they lack, and the later ones first.
func surplus(entries, others []entry.Entry) (indices []int) {
	extra := make(map[string]int, len(entries))
	for _, e := range entries {
		extra[e.Text]++
	}
	for _, e := range others {
		extra[e.Text]--
	}
	unmatched := map[string]int{}
	count := func(list []entry.Entry, each int) {
		for _, e := range list {
			if extra[e.Text] > 0 {
				unmatched[spotOf(e.Text, e.Context)] += each
			}
		}
	}
	count(entries, 1)
	count(others, -1)
	for i, e := range slices.Backward(entries) {
		if e.Text == "" || extra[e.Text] <= 0 {
			continue
		}
		if spot := spotOf(e.Text, e.Context); unmatched[spot] > 0 {
			indices = append(indices, i)
			unmatched[spot]--
			extra[e.Text]--
		}
	}
	slices.Reverse(indices)
	return indices
}

// byText has the indices of the entries that say each text.
type byText map[string][]int

func indicesByText(entries []entry.Entry) byText {
	at := byText{}
	for i, e := range entries {
		if e.Text != "" {
			at[e.Text] = append(at[e.Text], i)
		}
	}
	return at
}

// take gives up the index of an entry that says a text, in a context if one does, or returns -1.
func (at byText) take(entries []entry.Entry, said string, context []string) int {
	indices := at[said]
	if len(indices) == 0 {
		return -1
	}
	n := max(slices.IndexFunc(indices, func(i int) bool { return slices.Equal(entries[i].Context, context) }), 0)
	taken := indices[n]
	at[said] = slices.Delete(indices, n, n+1)
	return taken
}
