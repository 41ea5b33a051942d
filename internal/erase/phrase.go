package erase

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"unicode"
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
		return phrase, errors.New("that text is too short to tell one memory from another; give a whole word or more")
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
		case r == '*' || r == '`' || r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r):
		default:
			// Chinese and Japanese lines are wrapped between any two characters.
			if spaced && (!isUnspaced(last) || !isUnspaced(r)) {
				folded.WriteByte(' ')
			}
			folded.WriteRune(unicode.ToLower(r))
			spaced, last = false, r
		}
	}
	return folded.String()
}

func isUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// In reports whether text holds the phrase.
func (p Phrase) In(text string) bool { return strings.Contains(fold(text), p.folded) }

// InData is In for the content of any file: text in UTF-8 or UTF-16, Markdown, JSON or JSON lines.
func (p Phrase) InData(data []byte) bool {
	if p.In(string(data)) {
		return true
	}
	if bytes.ContainsRune(data, '\\') && p.inJSON(data) {
		return true
	}
	_, removed := p.Without(data)
	return removed > 0
}

func (p Phrase) inJSON(data []byte) bool {
	for decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\uFEFF")))); ; {
		token, err := decoder.Token()
		if err != nil {
			return false
		}
		if said, isString := token.(string); isString && (p.In(said) || strings.ContainsRune(said, '\\') && p.inJSON([]byte(said))) {
			return true
		}
	}
}

// Without returns Markdown without the entries that hold the phrase, and how many those were.
// No other byte changes.
func (p Phrase) Without(content []byte) (rest []byte, removed int) {
	document := entry.Parse(content)
	for i := len(document.Entries) - 1; i >= 0; i-- {
		if e := document.Entries[i]; p.In(e.Text) || p.In(e.Raw) {
			document = document.Without(i)
			removed++
		}
	}
	if removed == 0 {
		return content, 0
	}
	return append([]byte{}, document.Bytes()...), removed
}
