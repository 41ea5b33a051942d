package filetool

import (
	"strings"
	"unicode"
)

const byteOrderMark = "\uFEFF"

// line is a line of a file, with the ending that it has: CRLF, LF, CR or none.
type line struct{ text, ending string }

func splitLines(text string) (lines []line) {
	for text != "" {
		at := strings.IndexAny(text, "\r\n")
		if at < 0 {
			return append(lines, line{text: text})
		}
		ending := endingAt(text[at:])
		lines, text = append(lines, line{text[:at], ending}), text[at+len(ending):]
	}
	return lines
}

func endingAt(text string) string {
	if strings.HasPrefix(text, "\r\n") {
		return "\r\n"
	}
	return text[:1]
}

func toLF(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// isBlank is white space as JavaScript has it.
func isBlank(r rune) bool { return unicode.IsSpace(r) && r != '\u0085' || r == '\uFEFF' }

func trim(text string) string { return strings.TrimFunc(text, isBlank) }
