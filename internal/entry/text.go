package entry

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func textOf(typ Type, lines []line) string {
	first := lines[0].body
	switch typ {
	case Heading:
		return headingText(first)
	case TableHead, Row:
		cells := strings.TrimSuffix(strings.TrimPrefix(first, "|"), "|")
		return collapse(strings.ReplaceAll(cells, "|", " | "))
	case Code:
		return joinLines(first[len(fenceOf(first)):], lines[1:max(1, len(lines)-1)], false)
	case FrontMatter:
		return joinLines("", lines[1:len(lines)-1], false)
	}
	rest, _ := cutListMarker(unquote(first))
	return joinLines(rest, lines[1:], isQuoted(first))
}

func headingText(body string) string {
	text := body[headingLevel(body):]
	if bare := strings.TrimRight(text, "#"); strings.HasSuffix(bare, " ") { // "## Title ##", but not "## C#"
		text = bare
	}
	return collapse(text)
}

func joinLines(first string, rest []line, quoted bool) string {
	if len(rest) == 0 {
		return collapse(first)
	}
	var joined strings.Builder
	joined.WriteString(first)
	for _, l := range rest {
		if quoted {
			l.body = unquote(l.body)
		}
		before, _ := utf8.DecodeLastRuneInString(joined.String())
		if after, _ := utf8.DecodeRuneInString(l.body); !isWide(before) || !isWide(after) {
			joined.WriteByte(' ')
		}
		joined.WriteString(l.body)
	}
	return collapse(joined.String())
}

// collapse also drops NUL bytes, which makes UTF-16 readable in a file of mixed encodings.
func collapse(text string) string {
	if text = strings.Trim(text, " "); isCollapsed(text) {
		return text
	}
	text = strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "\ufffd")
	return strings.Join(strings.Fields(text), " ")
}

// isCollapsed spares most lines a copy. The text has no space at either end.
func isCollapsed(text string) bool {
	ascii := 0
	for ascii < len(text) && text[ascii]-' ' < utf8.RuneSelf-' ' {
		ascii++
	}
	return !strings.Contains(text, "  ") && !strings.ContainsFunc(text[ascii:], func(r rune) bool {
		return r < ' ' || r >= utf8.RuneSelf && (r == utf8.RuneError || unicode.IsSpace(r))
	})
}
