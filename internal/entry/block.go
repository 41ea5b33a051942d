package entry

import "strings"

// A block is the lines [first, next) of one entry.
type block struct {
	typ         Type
	first, next int
}

type splitter struct {
	lines []line
	// unclosed holds the openers for which the rest of the text has no closer, so that it is searched once.
	unclosed map[opener]bool
}

type opener struct {
	marker string
	indent int
}

func splitBlocks(lines []line) []block {
	s := splitter{lines: lines, unclosed: map[opener]bool{}}
	blocks := make([]block, 0, len(lines))
	inTable := false
	for i := 0; i < len(lines); {
		if lines[i].body == "" {
			i, inTable = i+1, false
			continue
		}
		typ, next := s.blockAt(i, inTable)
		blocks = append(blocks, block{typ, i, next})
		i, inTable = next, typ == TableHead || typ == Row
	}
	return blocks
}

func (s *splitter) blockAt(i int, inTable bool) (typ Type, next int) {
	body := s.lines[i].body
	if i == 0 {
		if next := s.frontMatterEnd(); next > 0 {
			return FrontMatter, next
		}
	}
	switch {
	case fenceOf(body) != "":
		return Code, s.codeEnd(i)
	case strings.HasPrefix(body, commentOpen):
		return Paragraph, s.commentEnd(i)
	case headingLevel(body) > 0:
		return Heading, i + 1
	case isBreak(body):
		return Break, i + 1
	case isItem(body):
		return Item, s.proseEnd(i)
	case s.isTableHead(i):
		return TableHead, i + 2
	case body[0] == '|', inTable && strings.Contains(body, "|"):
		return Row, i + 1
	case s.isUnderlined(i):
		return Heading, i + 2
	}
	return Paragraph, s.proseEnd(i)
}

// body is blank beyond both ends of the text.
func (s *splitter) body(i int) string {
	if i < 0 || i >= len(s.lines) {
		return ""
	}
	return s.lines[i].body
}

func (s *splitter) isTableHead(i int) bool {
	return strings.Contains(s.body(i), "|") && isTableDelimiter(s.body(i+1))
}

// isUnderlined is wary of dashes, which agents more often mean as a rule below their notes.
func (s *splitter) isUnderlined(i int) bool {
	body, below := s.body(i), s.body(i+1)
	return isUnderline(below) && !isQuoted(body) && (below[0] == '=' || s.body(i-1) == "" && !endsSentence(body))
}

// endsProse reports whether line i is blank or begins something other than a paragraph.
func (s *splitter) endsProse(i int) bool {
	body := s.body(i)
	return body == "" || body[0] == '|' || fenceOf(body) != "" || strings.HasPrefix(body, commentOpen) ||
		headingLevel(body) > 0 || isBreak(body) || isItem(body) || s.isTableHead(i)
}

// frontMatterEnd returns 0 unless the first line opens front matter, as opposed to being a rule above notes.
func (s *splitter) frontMatterEnd() int {
	fence := s.body(0)
	if fence != "---" && fence != "+++" {
		return 0
	}
	sawKey := false
	for i := 1; i < len(s.lines); i++ {
		switch body := s.body(i); {
		case s.lines[i].indent == 0 && (body == fence || body == "..."):
			if !sawKey && i > 1 {
				return 0
			}
			return i + 1
		case sawKey, strings.HasPrefix(body, "#"):
		case strings.ContainsAny(body, ":=") && !isItem(body):
			sawKey = true
		default:
			return 0
		}
	}
	return 0
}

func (s *splitter) codeEnd(i int) int {
	fence, indent := fenceOf(s.lines[i].body), s.lines[i].indent
	return s.closedAt(opener{fence, indent}, i, i+1, func(l line) bool {
		return strings.HasPrefix(l.body, fence) && strings.Trim(l.body, fence[:1]) == "" && l.indent <= indent+3
	})
}

func (s *splitter) commentEnd(i int) int {
	return s.closedAt(opener{marker: commentOpen}, i, i, func(l line) bool { return strings.Contains(l.body, commentClose) })
}

// closedAt returns the end of the block that opens at line i. One that is never closed is that line alone.
func (s *splitter) closedAt(o opener, i, from int, closes func(line) bool) int {
	for j := from; j < len(s.lines) && !s.unclosed[o]; j++ {
		if closes(s.lines[j]) {
			return j + 1
		}
	}
	s.unclosed[o] = true
	return i + 1
}
