package state

import (
	"cmp"
	"slices"
	"strings"

	"cikada/internal/entry"
)

// link is an entry in a chain, which takes one more at any place without moving the others.
type link struct {
	entry.Entry
	previous, next *link
	isPutIn        bool
}

// chain is a document into which entries are being put.
type chain struct {
	// form has the document's line endings and encoding, and start comes before its first entry.
	form  entry.Document
	start *link
	// withText has the entries that say each text: the document's from its end, then those put in.
	withText map[string][]*link
	// ends has how far the entries below a parent were found to reach.
	ends map[*link]*link
}

// withPlaced inserts entries in their order. Each takes as long in a large document as in a small one,
// but for a look at the repeats of its neighbours.
func withPlaced(document entry.Document, placed ...*Placed) entry.Document {
	if len(placed) == 0 {
		return document
	}
	c := chain{form: document, start: &link{}, withText: map[string][]*link{}, ends: map[*link]*link{}}
	if document.HasSections() {
		c.form = document.InSections()
	}
	c.start.previous, c.start.next = c.start, c.start
	for _, e := range slices.Backward(document.Entries) {
		c.add(c.start, e)
	}
	for len(placed) > 0 {
		// Entries that stood together come back together.
		count := 1
		for count < len(placed) && placed[count].follows(placed[count-1]) {
			count++
		}
		after := c.placeFor(placed[0], placed[count-1].Next)
		for _, p := range placed[:count] {
			after = c.insert(after, p)
		}
		placed = placed[count:]
	}
	document.Entries = nil
	for l := c.start.next; l != c.start; l = l.next {
		document.Entries = append(document.Entries, l.Entry)
	}
	return document
}

func (c chain) add(after *link, e entry.Entry) *link {
	added := &link{Entry: e, previous: after, next: after.next}
	after.next.previous, after.next = added, added
	if e.Text != "" {
		c.withText[e.Text] = append(c.withText[e.Text], added)
	}
	if e.Type == entry.Heading {
		clear(c.ends)
	}
	return added
}

// placeFor finds the link that an entry is to follow: beside an old neighbour, else last under its heading, else the last of all.
// Beyond is the text that stood behind it and those that come with it.
func (c chain) placeFor(p *Placed, beyond string) *link {
	if p.After == "" {
		return c.start
	}
	before := c.nearest(p.After, p.Context, beyond)
	if before != nil && sharedDepth(before.Entry, p.Context) == len(p.Context) {
		return before
	}
	if next := c.nearest(p.Next, p.Context, ""); next != nil && slices.Equal(next.Context, p.Context) {
		return next.previous
	}
	for depth, said := range slices.Backward(p.Context) {
		// A neighbour under other headings is a namesake if the entry's own are there. Else they were renamed.
		if parent := c.nearest(said, p.Context, ""); parent != nil &&
			(before == nil || !parent.isPutIn && depth == len(p.Context)-1 && sharedDepth(parent.Entry, p.Context) == len(p.Context)) {
			return c.lastBelow(parent)
		}
	}
	return cmp.Or(before, c.start.previous)
}

// nearest picks, among the entries that say a text, one with most of a context, and among those one before another text.
func (c chain) nearest(said string, context []string, before string) (best *link) {
	bestScore := -1
	for _, l := range slices.Backward(c.withText[said]) {
		score := 2 * sharedDepth(l.Entry, context)
		if l.next.Text == before {
			score++
		}
		if score > bestScore {
			best, bestScore = l, score
		}
	}
	return best
}

func (c chain) lastBelow(parent *link) *link {
	last := c.ends[parent]
	if last == nil {
		last = parent
	}
	// A heading below the parent would lend the entry its meaning.
	for last.next != c.start && last.next.Type != entry.Heading && slices.Contains(last.next.Context, parent.Text) {
		last = last.next
	}
	c.ends[parent] = last
	return last
}

// insert gives an entry the spacing that it had wherever its old neighbour and line endings are still there.
// It returns its link.
func (c chain) insert(after *link, p *Placed) *link {
	// Two neighbours on each side decide the spacing.
	const neighbours = 2
	if after == c.start && after.next.Type == entry.FrontMatter {
		after = after.next
	}
	around := c.form
	around.Entries = nil
	for l := after; l != c.start && len(around.Entries) < neighbours; l = l.previous {
		around.Entries = slices.Insert(around.Entries, 0, l.Entry)
	}
	at := len(around.Entries)
	for l := after.next; l != c.start && len(around.Entries) < at+neighbours; l = l.next {
		around.Entries = append(around.Entries, l.Entry)
	}
	entries := around.Insert(at, p.Raw).Entries
	added := entries[at : at+len(entries)-len(around.Entries)]
	if at > 0 {
		after.Gap = entries[at-1].Gap
	}
	if len(added) == 1 && strings.TrimSuffix(added[0].Raw, "\n") == strings.TrimSuffix(p.Raw, "\n") {
		if p.After != "" && after.Text == p.After {
			after.Gap = p.Above
		}
		if after.next.Text == p.Next {
			added[0].Gap = p.Below
		}
	}
	for _, e := range added {
		e.Context = p.Context
		after = c.add(after, e)
		after.isPutIn = true
	}
	return after
}
