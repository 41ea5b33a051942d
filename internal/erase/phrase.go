package erase

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"cikada/internal/entry"
)

// Phrase matches text whatever its case, spacing, emphasis, invisible characters and Unicode form.
type Phrase struct {
	// Typed is the phrase as the owner gave it.
	Typed  string
	folded string
}

// NewPhrase refuses a phrase so short that it would erase nearly everything.
func NewPhrase(typed string) (Phrase, error) {
	phrase := Phrase{Typed: typed, folded: strings.TrimSpace(fold(typed))}
	if len(phrase.folded) < 3 || utf8.RuneCountInString(phrase.folded) < 2 {
		return Phrase{}, errors.New("that text is too short to tell one memory from another; give a whole word or more")
	}
	return phrase, nil
}

func fold(text string) string {
	var folded strings.Builder
	folded.Grow(len(text))
	spaced, last := false, rune(0)
	for _, r := range norm.NFKC.String(text) {
		switch {
		case unicode.IsSpace(r):
			spaced = true
		case r == '*' || r == '_' || r == '~' || r == '`' || r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Variation_Selector):
		default:
			// Chinese and Japanese lines are wrapped between any two characters.
			if spaced && (!isUnspaced(last) || !isUnspaced(r)) {
				folded.WriteByte(' ')
			}
			writeFolded(&folded, r)
			spaced, last = false, r
		}
	}
	return folded.String()
}

func writeFolded(to *strings.Builder, r rune) {
	switch r {
	case 'ß', 'ẞ':
		to.WriteString("ss")
	case '‘', '’': // Phones type these.
		to.WriteByte('\'')
	case '“', '”':
		to.WriteByte('"')
	default:
		// By way of the capital, since some have two small forms, as Σ does.
		to.WriteRune(unicode.ToLower(unicode.ToUpper(r)))
	}
}

func isUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// In reports whether text holds the phrase. The zero Phrase is in nothing.
func (p Phrase) In(text string) bool { return p.folded != "" && strings.Contains(fold(text), p.folded) }

// InData is In for the content of any file: text in UTF-8 or UTF-16, Markdown, JSON or JSON lines.
func (p Phrase) InData(data []byte) bool {
	return p.inEscaped(string(data)) || slices.Contains(p.holders(entry.Parse(data).Entries), true)
}

// inEscaped also reads JSON's escapes, whether or not the JSON is whole, and those of JSON in a JSON string.
func (p Phrase) inEscaped(text string) bool {
	const maxNesting = 4
	for range maxNesting {
		if p.In(text) {
			return true
		}
		plain := unescape(text)
		if len(plain) == len(text) {
			return false
		}
		text = plain
	}
	return p.In(text)
}

func unescape(text string) string {
	var plain strings.Builder
	for {
		before, after, _ := strings.Cut(text, `\`)
		if after == "" {
			return plain.String() + text
		}
		plain.WriteString(before)
		text = text[len(before):]
		if i := strings.IndexByte(`"\/nrtf`, after[0]); i >= 0 {
			plain.WriteByte("\"\\/\n\r\t\f"[i])
			text = after[1:]
		} else if r := codeUnit(text); r < 0 {
			plain.WriteByte('\\')
			text = after
		} else if pair := utf16.DecodeRune(r, codeUnit(text[6:])); pair != utf8.RuneError {
			plain.WriteRune(pair)
			text = text[12:]
		} else {
			plain.WriteRune(r)
			text = text[6:]
		}
	}
}

// codeUnit reads the \uXXXX that text begins with, or returns -1.
func codeUnit(text string) rune {
	if len(text) >= 6 && strings.HasPrefix(text, `\u`) {
		if unit, err := strconv.ParseUint(text[2:6], 16, 16); err == nil {
			return rune(unit)
		}
	}
	return -1
}

// holders says which entries hold the phrase, or a part of it where it runs on into the next.
func (p Phrase) holders(entries []entry.Entry) []bool {
	holds := make([]bool, len(entries))
	lines := make([]string, len(entries))
	for i, e := range entries {
		holds[i] = p.In(e.Text) || p.inEscaped(e.Raw)
		// A phrase runs on past a quotation's marks, but not past an item's.
		if lines[i] = e.Raw; e.Type == entry.Paragraph {
			lines[i] = e.Text + "\n"
		}
	}
	if !p.In(strings.Join(lines, "")) {
		return holds
	}
	for first, line := range lines {
		following := ""
		for last := first + 1; last < len(lines) && len(fold(following)) <= len(p.folded) && !p.In(line); last++ {
			if following += lines[last]; p.In(following) {
				break
			}
			if p.In(line + following) {
				for i := first; i <= last; i++ {
					holds[i] = true
				}
				break
			}
		}
	}
	return holds
}

// Without returns Markdown without the entries that hold the phrase, and how many those were.
// No other byte changes.
func (p Phrase) Without(content []byte) (rest []byte, removed int) {
	document := entry.Parse(content)
	var indices []int
	for i, holds := range p.holders(document.Entries) {
		if holds {
			indices = append(indices, i)
		}
	}
	if len(indices) == 0 {
		return content, 0
	}
	return append([]byte{}, document.Without(indices...).Bytes()...), len(indices)
}
