package entry

import "strings"

// Skim splits valid UTF-8 as Parse does, for a reader in a hurry: it copies nothing,
// so Text and Context keep their markers and line breaks.
func Skim(text string) []Entry {
	lines := splitLines(text)
	blocks := splitBlocks(lines)
	entries := make([]Entry, len(blocks))
	for i, b := range blocks {
		end, gapEnd := lines[b.next-1].end, len(text)
		if i+1 < len(blocks) {
			gapEnd = lines[blocks[i+1].first].start
		}
		raw := text[lines[b.first].start:end]
		entries[i] = Entry{Type: b.typ, Raw: raw, Gap: text[end:gapEnd], Text: strings.TrimSpace(raw), Line: b.first + 1}
	}
	setContexts(entries)
	return entries
}
