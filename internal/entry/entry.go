// Package entry splits a Markdown state file into entries and joins them again.
//
// Parse(x).Bytes() is x for any bytes, so that holding one entry never reformats the others.
// The reading follows how agents write more than CommonMark: a line that is appended
// to a list or a paragraph is an entry of its own, and a fence left open swallows nothing.
package entry

// Type is the Markdown construct that an entry is.
type Type int

// The types of entry.
const (
	Heading   Type = iota
	Item           // without its nested items, which are entries of their own
	Paragraph      // also a quotation or an HTML comment
	TableHead      // the header and delimiter rows
	Row
	Code
	FrontMatter
	Break
)

// Entry is one unit of a state file.
type Entry struct {
	Type Type
	// Raw is its lines with their line endings. UTF-16 is converted to UTF-8; invalid bytes are kept.
	Raw string
	// Gap is the blank lines and dividers after it.
	Gap string
	// Text is valid UTF-8 without list, heading, quote or fence markers and with whitespace collapsed,
	// so that reflowing or re-indenting keeps it.
	Text string
	// Context is the Text of what it is read with, outermost first:
	// enclosing headings, a lead-in line, parent items and the table's head.
	Context []string
	// Line is where it begins, counted from 1.
	Line int
}

// Document is a parsed file. Callers may remove, replace and insert Entries; only Raw and Gap are written.
// Edits do not update Context and Line: parse the result of Bytes for that.
type Document struct {
	Entries []Entry

	encoding encoding
	lead     string // blank lines before the first entry
	ending   string // the commonest line ending

	inSections bool
}

// Parse splits data into entries. Any bytes are a valid document.
func Parse(data []byte) Document {
	text, encoding := decode(data)
	lines := splitLines(text)
	d := Document{encoding: encoding, lead: text, ending: commonEnding(text)}
	blocks := splitBlocks(lines)
	if len(blocks) == 0 {
		return d
	}
	d.lead = text[:lines[blocks[0].first].start]
	d.Entries = make([]Entry, len(blocks))
	for i, b := range blocks {
		own := lines[b.first:b.next]
		end, gapEnd := own[len(own)-1].end, len(text)
		if i+1 < len(blocks) {
			gapEnd = lines[blocks[i+1].first].start
		}
		d.Entries[i] = Entry{Type: b.typ, Raw: text[own[0].start:end], Gap: text[end:gapEnd], Text: textOf(b.typ, own), Line: b.first + 1}
	}
	setContexts(d.Entries)
	return d
}
