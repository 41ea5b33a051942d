package entry

import (
	"cmp"
	"slices"
	"strings"
)

// Without returns a copy of d that lacks the entries with some indices. Later entries move up.
// Removing what was appended to a file leaves the file's old bytes as a prefix.
func (d Document) Without(indices ...int) Document {
	leaves := make([]bool, len(d.Entries))
	for _, i := range indices {
		if i >= 0 && i < len(leaves) {
			leaves[i] = true
		}
	}
	// From the end, since an entry hands its gap to the one before it. Those that stay gather at the end.
	entries, first := slices.Clone(d.Entries), len(d.Entries)
	for i := len(entries) - 1; i >= 0; i-- {
		switch gap, isLast := entries[i].Gap, first == len(entries); {
		case !leaves[i]:
			first--
			entries[first] = entries[i]
		case i == 0:
		case isLast && divides(entries[i-1].Gap):
			entries[i-1].endFile()
		case !isLast && (entries[i-1].Gap == "" || divides(gap)):
			entries[i-1].Gap = gap
		}
	}
	d.Entries = entries[first:]
	return d
}

// Insert returns a copy of d with the entries of raw before index i, in the file's line endings and spacing.
// An index out of range means the nearer end, and front matter stays first.
func (d Document) Insert(i int, raw string) Document {
	added := Parse([]byte(withEnding(raw, d.lineEnding()))).Entries
	if len(added) == 0 {
		return d
	}
	i = max(0, min(i, len(d.Entries)))
	if i == 0 && len(d.Entries) > 0 && d.Entries[0].Type == FrontMatter {
		i = 1
	}
	before, after := slices.Clone(d.Entries[:i]), d.Entries[i:]
	if d.HasSections() {
		return d.withSection(before, added, after)
	}
	first, last := &added[0], &added[len(added)-1]

	gap := "" // what stands at i now
	if i > 0 {
		gap = before[i-1].Gap
	}
	blank := d.lineEnding()
	joinsBefore := i > 0 && sameRun(before[i-1], *first)
	joinsAfter := len(after) > 0 && sameRun(*last, after[0])
	// Among lines that stand without blank ones, one more needs none either.
	isTight := i > 0 && len(after) > 0 && gap == "" && first.Type == Paragraph && after[0].Type == Paragraph

	switch {
	case isTight, joinsBefore && joinsAfter:
		last.Gap = gap
	case joinsBefore:
		before[i-1].Gap, last.Gap = runGap(before[max(0, i-2):]), gap
	case joinsAfter:
		last.Gap = runGap(after[:min(2, len(after))])
		if i > 0 && before[i-1].Type != Heading && before[i-1].Type != Paragraph {
			before[i-1].Gap = cmp.Or(gap, blank)
		}
	default:
		if i > 0 {
			before[i-1].Gap = cmp.Or(gap, blank)
		}
		if last.Gap = ""; len(after) > 0 {
			last.Gap = cmp.Or(gap, blank)
		}
	}
	d.Entries = slices.Concat(before, added, after)
	return d
}

// sameRun reports whether b can follow a in one list or table.
func sameRun(a, b Entry) bool {
	return a.Type == Item && b.Type == Item || (a.Type == TableHead || a.Type == Row) && b.Type == Row
}

// runGap returns the spacing that a list or table uses, judged by up to two neighbours.
func runGap(pair []Entry) string {
	if len(pair) == 2 && sameRun(pair[0], pair[1]) {
		return pair[0].Gap
	}
	return ""
}

func withEnding(text, ending string) string {
	var out strings.Builder
	for _, l := range splitLines(text) {
		out.WriteString(strings.TrimRight(text[l.start:l.end], "\r\n") + ending)
	}
	return out.String()
}

// Prefixed returns Raw with a label before its words, or on a line above where it has no such place.
func (e Entry) Prefixed(label string) string {
	if label == "" {
		return e.Raw
	}
	if e.Type == Code || e.Type == FrontMatter {
		return label + "\n" + e.Raw
	}
	words, _ := cutListMarker(strings.TrimLeft(e.Raw, " \t>|"))
	words = strings.TrimLeft(words[headingLevel(words):], " \t")
	return e.Raw[:len(e.Raw)-len(words)] + label + words
}
