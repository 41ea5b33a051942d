package entry

import (
	"cmp"
	"slices"
	"strings"
)

// Bytes returns the file in its own encoding. An unedited document gives the bytes that were parsed.
// After edits it adds the line endings and blank lines that keep each entry apart from the next,
// and closes a fence or comment that was left open if a later one would otherwise end it.
func (d Document) Bytes() []byte {
	d.Entries = slices.Clone(d.Entries)
	d.endLines()
	closed := map[int]bool{}
	for {
		text, starts := d.join()
		if !d.separate(text, starts, closed) {
			return d.encoding.encode(text)
		}
	}
}

func (d *Document) lineEnding() string { return cmp.Or(d.ending, "\n") }

func (d *Document) endLines() {
	end := func(text *string) {
		if *text != "" && !endsLine(*text) {
			*text += d.lineEnding()
		}
	}
	if len(d.Entries) > 0 {
		end(&d.lead)
	}
	for i := range d.Entries {
		e, isLast := &d.Entries[i], i == len(d.Entries)-1
		if !isLast || e.Gap != "" {
			end(&e.Raw)
		}
		if !isLast {
			end(&e.Gap)
		}
	}
}

// join returns the text and the offset of each entry in it.
func (d *Document) join() (text string, starts []int) {
	var joined strings.Builder
	size := len(d.lead)
	for _, e := range d.Entries {
		size += len(e.Raw) + len(e.Gap)
	}
	joined.Grow(size)
	joined.WriteString(d.lead)
	starts = make([]int, len(d.Entries))
	for i, e := range d.Entries {
		starts[i] = joined.Len()
		joined.WriteString(e.Raw)
		joined.WriteString(e.Gap)
	}
	return joined.String(), starts
}

// separate reads text back and parts the first two entries of each block that spans several.
// It reports whether it changed anything; each repair is made at most once, so repeating it ends.
func (d *Document) separate(text string, starts []int, closed map[int]bool) (changed bool) {
	lines := splitLines(text)
	for _, b := range splitBlocks(lines) {
		next, _ := slices.BinarySearch(starts, lines[b.first].start+1)
		if next == len(starts) || starts[next] >= lines[b.next-1].end {
			continue
		}
		e, head := &d.Entries[next-1], lines[b.first]
		switch closer := closerOf(head.body); {
		case b.typ == FrontMatter:
			d.lead = d.lineEnding()
			return true
		case closer != "" && !closed[next]:
			e.Raw += strings.Repeat(" ", head.indent) + closer + d.lineEnding()
			closed[next] = true
			return true // what it had swallowed reads differently now
		case e.Gap == "":
			e.Gap, changed = commonEnding(e.Raw[max(0, len(e.Raw)-2):]), true
		}
	}
	return changed
}

func closerOf(body string) string {
	if strings.HasPrefix(body, commentOpen) {
		return commentClose
	}
	return fenceOf(body)
}
