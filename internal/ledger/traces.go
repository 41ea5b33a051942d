package ledger

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"sync"
)

// A trace leads from a keyed hash of a word to an entry that must be known again in other words.
// A word keeps at most slots entries, so that common ones cost no more to look up than rare ones.
const slots = 16

// Trace lets Traces find an entry by some of its words.
func (tx *Tx) Trace(entry int64, words []string) {
	tags := make([]int64, len(words))
	for i, word := range words {
		tags[i] = tx.ledger.Box.Tag(word)
	}
	tx.exec("INSERT OR REPLACE INTO traces SELECT value, ?1 % ?2, ?1 FROM json_each(?3)", entry, slots, list(tags))
}

// Traces finds entries by their words. It remembers what it has read, so it serves only until an entry is stored.
type Traces struct {
	tx *Tx
	// IsEmpty reports whether nothing can be found.
	IsEmpty func() bool
	ids     map[string][]int64
	entries map[int64][]Entry
}

// Traces reads nothing yet.
func (tx *Tx) Traces() Traces {
	isEmpty := sync.OnceValue(func() bool { return !tx.exists("SELECT 1 FROM traces LIMIT 1") })
	return Traces{tx: tx, IsEmpty: isEmpty, ids: map[string][]int64{}, entries: map[int64][]Entry{}}
}

// Find returns the few entries that have the most of some words, oldest first.
func (t Traces) Find(words iter.Seq[string]) (found []Entry) {
	const few = 5
	counts := map[int64]int{}
	for _, id := range t.idsOf(words) {
		counts[id]++
	}
	best := slices.SortedFunc(maps.Keys(counts), func(a, b int64) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(b, a)) })
	best = best[:min(len(best), few)]
	slices.Sort(best)
	for _, id := range best {
		if _, isRead := t.entries[id]; !isRead {
			t.entries[id] = t.tx.findEntries("id = ?", id)
		}
		found = append(found, t.entries[id]...)
	}
	return found
}

// idsOf lists an entry once for each of the words that leads to it.
func (t Traces) idsOf(words iter.Seq[string]) (ids []int64) {
	unread := map[int64]string{}
	for word := range words {
		if known, isRead := t.ids[word]; isRead {
			ids = append(ids, known...)
		} else {
			t.ids[word], unread[t.tx.ledger.Box.Tag(word)] = nil, word
		}
	}
	if len(unread) == 0 {
		return ids
	}
	type row struct{ tag, id int64 }
	for _, r := range collect(t.tx, func(r *row) []any { return []any{&r.tag, &r.id} },
		"SELECT word, entry FROM json_each(?) CROSS JOIN traces ON word = value", list(slices.Collect(maps.Keys(unread)))) {
		t.ids[unread[r.tag]], ids = append(t.ids[unread[r.tag]], r.id), append(ids, r.id)
	}
	return ids
}
