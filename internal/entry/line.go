package entry

import "strings"

// A line covers the bytes [start, end) of a text, its ending included.
type line struct {
	start, end int
	indent     int
	body       string // without the whitespace around it
}

func splitLines(text string) []line {
	lines := make([]line, 0, strings.Count(text, "\n")+1)
	// Each ending is searched for only once it has been passed, so that a text without it is read once.
	feed, carriage := -1, -1
	for start := 0; start < len(text); {
		if feed < start {
			feed = indexFrom(text, start, '\n')
		}
		if carriage < start {
			carriage = indexFrom(text, start, '\r')
		}
		end := min(feed, carriage)
		content := text[start:end]
		if content == divider {
			content = ""
		}
		if strings.HasPrefix(text[end:], "\r\n") {
			end++
		}
		end = min(end+1, len(text))
		lines = append(lines, line{start, end, indentOf(content), strings.Trim(content, " \t")})
		start = end
	}
	return lines
}

// indexFrom gives the text's length for a byte that does not come again.
func indexFrom(text string, from int, c byte) int {
	if i := strings.IndexByte(text[from:], c); i >= 0 {
		return from + i
	}
	return len(text)
}

func indentOf(text string) int {
	columns := 0
	for i := 0; i < len(text) && (text[i] == ' ' || text[i] == '\t'); i++ {
		if columns++; text[i] == '\t' {
			columns = (columns + 3) / 4 * 4
		}
	}
	return columns
}

func commonEnding(text string) string {
	if !strings.Contains(text, "\r") {
		return "\n"
	}
	both := strings.Count(text, "\r\n")
	feeds, returns := strings.Count(text, "\n")-both, strings.Count(text, "\r")-both
	switch {
	case both > feeds && both >= returns:
		return "\r\n"
	case returns > feeds:
		return "\r"
	}
	return "\n"
}

func endsLine(text string) bool {
	return strings.HasSuffix(text, "\n") || strings.HasSuffix(text, "\r")
}
