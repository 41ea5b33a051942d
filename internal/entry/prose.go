package entry

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// narrowestWrap is the least width at which people wrap prose. A shorter line was ended on purpose.
	narrowestWrap = 60
	// raggedness is how far the lines of one wrapped paragraph can fall short of its margin.
	raggedness = 12
)

// proseEnd returns the end of the item or paragraph that begins at line first.
func (s *splitter) proseEnd(first int) int {
	head := s.lines[first]
	margin := 0 // the widest line that was seen to wrap
	for i := first + 1; ; i++ {
		if s.endsProse(i) || isQuoted(s.body(i)) != isQuoted(head.body) {
			return i
		}
		above, below := unquote(s.body(i-1)), unquote(s.body(i))
		switch {
		case below == "": // a bare ">" closes the quoted paragraph above it
			continue
		case above == "", isItem(below), headingLevel(below) > 0, headingLevel(above) > 0:
			return i
		case isItem(head.body) && s.lines[i].indent > head.indent:
		case isItem(head.body) && startsStatement(below) && !breaksOff(above):
			return i
		case s.startsNewStatement(i, margin):
			return i
		}
		margin = max(margin, s.width(i-1))
	}
}

// startsNewStatement tells a line that stands by itself from one that continues hard-wrapped prose.
func (s *splitter) startsNewStatement(i, margin int) bool {
	above, below := unquote(s.body(i-1)), unquote(s.body(i))
	// reach is how wide the line above would be if it had taken the next word.
	reach := s.width(i-1) + 1 + firstWordWidth(below)
	if endsSentence(above) || endsInColon(above) {
		if margin == 0 && s.wrapsMidSentence(i) {
			margin = s.width(i)
		}
		return margin < narrowestWrap-raggedness || reach <= margin || s.width(i-1) > margin+raggedness
	}
	if !startsStatement(below) || breaksOff(above) {
		return false
	}
	return startsWithLabel(below) || margin == 0 && reach < narrowestWrap && !s.wrapsMidSentence(i)
}

func (s *splitter) wrapsMidSentence(i int) bool {
	body := unquote(s.body(i))
	return !s.endsProse(i+1) && !endsSentence(body) && !endsInColon(body) &&
		(breaksOff(body) || !startsStatement(unquote(s.body(i+1))))
}

func (s *splitter) width(i int) int { return s.lines[i].indent + widthOf(s.lines[i].body) }

func widthOf(text string) int {
	width := 0
	for _, r := range text {
		if width++; isWide(r) {
			width++
		}
	}
	return width
}

// isWide reports whether r belongs to Chinese or Japanese, which wrap anywhere and use no spaces.
func isWide(r rune) bool { return 0x2e80 <= r && r <= 0x9fff || 0xff00 <= r && r <= 0xff60 }

func firstWordWidth(text string) int {
	if r, _ := utf8.DecodeRuneInString(text); isWide(r) {
		return 2
	}
	word, _, _ := strings.Cut(text, " ")
	return widthOf(word)
}

// lastMark returns the last character that is not emphasis, a closing quote or a closing bracket.
func lastMark(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, "*_`\"')”’»」）"))
	return r
}

func lastWord(text string) string {
	return " " + strings.ToLower(strings.TrimLeft(text[strings.LastIndexByte(text, ' ')+1:], "(")) + " "
}

func endsSentence(text string) bool {
	const abbreviations = " e.g. i.e. vs. cf. mr. mrs. ms. dr. prof. st. approx. z.b. bzw. ca. sr. sra. т.е. "
	return strings.ContainsRune(".!?…。！？", lastMark(text)) && !strings.Contains(abbreviations, lastWord(text))
}

func endsInColon(text string) bool { return strings.ContainsRune(":：", lastMark(text)) }

// breaksOff reports whether a line ends where no statement can.
func breaksOff(text string) bool {
	const connectives = " a an the and or but to of in on at for from with by as is are was were that if when my her his their" +
		" our your has have me always never should must may can not e.g. i.e. mr. mrs. ms. dr." +
		" der die das und mit von zu el la de y en con o e em com и в на с "
	text, _ = cutListMarker(text)
	// One letter is a word only in lower case and after others, unlike that of "plan A".
	isLetter := len(lastWord(text)) == len(" a ") && (len(strings.TrimSpace(text)) == 1 || unicode.IsUpper(lastMark(text)))
	return strings.ContainsRune(",;—–-(\\，、；", lastMark(text)) || !isLetter && strings.Contains(connectives, lastWord(text))
}

func startsStatement(text string) bool {
	r, _ := utf8.DecodeRuneInString(strings.TrimLeft(text, "*_[\"“"))
	return unicode.IsLetter(r) && !unicode.IsLower(r) || unicode.IsDigit(r) || unicode.Is(unicode.So, r)
}

// startsWithLabel recognises "Timezone: CET" and "**Backup endpoint:** …".
func startsWithLabel(text string) bool {
	colon := strings.IndexAny(text, ":：")
	return colon > 0 && strings.Count(text[:colon], " ") <= 2 && widthOf(text[:colon]) <= 30 &&
		!strings.ContainsAny(text[:colon], ".,0123456789") && !strings.HasPrefix(text[colon:], "://")
}
