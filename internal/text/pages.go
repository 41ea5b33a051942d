package text

import (
	"strings"
	"unicode/utf8"
)

// Pages joins items into as few texts of at most size bytes as their order allows.
// An item that is too long is parted between its lines, and a line inside itself.
func Pages(items []string, separator string, size int) (pages []string) {
	for _, item := range items {
		switch last := len(pages) - 1; {
		case len(item) > size && strings.Contains(item, "\n"):
			pages = append(pages, Pages(strings.Split(item, "\n"), "\n", size)...)
		case len(item) > size:
			pages = append(pages, cutLine(item, size)...)
		case last >= 0 && len(pages[last])+len(separator)+len(item) <= size:
			pages[last] += separator + item
		default:
			pages = append(pages, item)
		}
	}
	return pages
}

// cutLine closes and reopens a quote at each cut, so that what was quoted stays so.
func cutLine(line string, size int) (pieces []string) {
	for len(line) > size {
		at := size - len("`")
		for at > size-utf8.UTFMax && !utf8.RuneStart(line[at]) {
			at--
		}
		quote := strings.Repeat("`", strings.Count(line[:at], "`")%2)
		pieces, line = append(pieces, line[:at]+quote), quote+line[at:]
	}
	return append(pieces, line)
}
