package state

import (
	"slices"
	"strings"

	"cikada/internal/entry"
)

// link is an entry in a chain, which takes one more at any place without moving the others.
type link struct {
	entry.Entry
	previous, next *link
}

// chain is a document into which entries are being put.
type chain struct {
	// form has the document's line endings and encoding, and start comes before its first entry.
	form  entry.Document
	start *link
	// withText has the entry that was put in last for each text, or else the document's first.
	withText map[string]*link
	// ends has how far the entries below a parent were found to reach.
	ends map[*link]*link
}

// withPlaced inserts entries in their order. Each takes as long in a large document as in a small one.
func withPlaced(document entry.Document, placed ...*Placed) entry.Document {
	if len(placed) == 0 {
		return document
	}
	c := chain{form: document, start: &link{}, withText: map[string]*link{}, ends: map[*link]*link{}}
	if document.HasSections() {
		c.form = document.InSections()
	}
	c.start.previous, c.start.next = c.start, c.start
	for _, e := range slices.Backward(document.Entries) {
		c.add(c.start, e)
	}
	for _, p := range placed {
		c.insert(c.placeFor(p), p)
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
		c.withText[e.Text] = added
	}
	if e.Type == entry.Heading {
		clear(c.ends)
	}
	return added
}

// placeFor finds the link that an entry is to follow: beside an old neighbour, else last under its heading, else the last of all.
func (c chain) placeFor(p *Placed) *link {
	if p.After == "" {
		return c.start
	}
	if before := c.withText[p.After]; before != nil {
		return before
	}
	if next := c.withText[p.Next]; next != nil && slices.Equal(next.Context, p.Context) {
		return next.previous
	}
	for _, said := range slices.Backward(p.Context) {
		if parent := c.withText[said]; parent != nil {
			return c.lastBelow(parent)
		}
	}
	return c.start.previous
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
func (c chain) insert(after *link, p *Placed) {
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
	}
}
