package state

import (
	"maps"
	"slices"
	"sync"

	"cikada/internal/cik"
	"cikada/internal/classify"
	"cikada/internal/entry"
	"cikada/internal/ledger"
)

// takeOut holds the waiting entries of a Markdown file, and puts back the ones that they would have replaced.
func (r *review) takeOut(waiting map[int]Held) entry.Document {
	document := r.accepted.Document
	r.joinParents(waiting)
	var putBack []int
	order := slices.Sorted(maps.Keys(waiting))
	for _, i := range order {
		held := waiting[i]
		held.Entry = placeOf(document, i)
		if replaced := r.replacedBy(i, putBack); replaced != nil {
			held.Replaces, putBack = replaced.Text, append(putBack, replaced.index)
		}
		r.held = append(r.held, held)
	}
	slices.Sort(putBack)
	var returning []*Placed
	for _, i := range putBack {
		returning = append(returning, placeOf(r.old.Document, i))
	}
	return withPlaced(document.Without(order...), returning...)
}

// joinParents makes one hold of the entries that mean what they do only together with their
// heading, lead-in or parent item. A new parent that would be left with nothing waits with them.
func (r *review) joinParents(waiting map[int]Held) {
	entries := r.accepted.Entries
	for _, i := range slices.Backward(slices.Sorted(maps.Keys(waiting))) {
		e, held := entries[i], waiting[i]
		parent := parentOf(entries, i)
		_, parentWaits := waiting[parent]
		if !parentWaits && (held.Kind != cik.Authority || classify.Entry(e.Text, nil).Kind == cik.Authority) {
			continue
		}
		held.group = parent + 2
		waiting[i] = held
		if parent < 0 {
			continue
		}
		if above, waits := waiting[parent]; waits {
			above.group = held.group
			waiting[parent] = above
		} else if len(r.stood[entries[parent].Text]) == 0 && leftBare(entries, parent, waiting) {
			held.Along = true
			waiting[parent] = held
		}
	}
}

// parentOf returns the index of the innermost entry that one is read with, or -1.
func parentOf(entries []entry.Entry, index int) int {
	context := entries[index].Context
	for i := index - 1; i >= 0 && len(context) > 0; i-- {
		if entries[i].Text == context[len(context)-1] {
			return i
		}
	}
	return -1
}

func leftBare(entries []entry.Entry, parent int, waiting map[int]Held) bool {
	for i := parent + 1; i < len(entries) && slices.Contains(entries[i].Context, entries[parent].Text); i++ {
		if _, waits := waiting[i]; !waits {
			return false
		}
	}
	return true
}

// leaver is an old entry that a change removes.
type leaver struct {
	entry.Entry
	index int
	after string
	stems wordSet
	known *ledger.Entry
	// isRepeat means that the file still says it elsewhere.
	isRepeat bool
}

// knownOf is what the ledger has of a leaver, or the zero value.
func (r *review) knownOf(old *leaver) ledger.Entry {
	if old.known == nil {
		known, _ := r.entryOf(r.tx, r.name, old.Text)
		old.known = &known
	}
	return *old.known
}

func (r *review) findLeavers() {
	r.left, r.leftWith = nil, map[string][]int{}
	staying := sync.OnceValue(r.accepted.texts)
	for _, i := range surplus(r.old.Entries, r.accepted.Entries) {
		e := r.old.Entries[i]
		gone := leaver{Entry: e, index: i, after: placeOf(r.old.Document, i).After, stems: stems(e.Text), isRepeat: staying()[e.Text]}
		for word := range gone.stems {
			r.leftWith[word] = append(r.leftWith[word], len(r.left))
		}
		r.left = append(r.left, gone)
	}
}

// replacedBy finds the removed entry that stood in a new one's place or is most like it, or nil.
func (r *review) replacedBy(index int, taken []int) (best *leaver) {
	// Where a change removes very many, only the nearest are compared.
	const alike, nearest = 0.4, 200
	if len(r.left) == 0 {
		return nil
	}
	placed, bestScore := placeOf(r.accepted.Document, index), 0.0
	middle, _ := slices.BinarySearchFunc(r.left, index, func(old leaver, index int) int { return old.index - index })
	first := max(min(middle-nearest/2, len(r.left)-nearest), 0)
	// Where the entry before it waits too, the one that it replaces marks the place.
	after := placed.After
	if len(taken) > 0 {
		if last := r.held[len(r.held)-1]; last.Entry.Text == after && last.Replaces != "" {
			after = last.Replaces
		}
	}
	var shared [nearest]int
	for word := range r.stemsOf(placed.Text) {
		from, _ := slices.BinarySearch(r.leftWith[word], first)
		for _, i := range r.leftWith[word][from:] {
			if i >= first+nearest {
				break
			}
			shared[i-first]++
		}
	}
	for i := first; i < min(first+nearest, len(r.left)); i++ {
		old := &r.left[i]
		if old.isRepeat && !slices.Equal(old.Context, placed.Context) {
			continue
		}
		score := float64(shared[i-first]) / float64(max(len(old.stems), 1))
		if old.after == after {
			score += alike
		}
		if score >= alike && score > bestScore && !slices.Contains(taken, old.index) {
			best, bestScore = old, score
		}
	}
	return best
}
