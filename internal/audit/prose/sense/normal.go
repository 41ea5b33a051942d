package sense

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"cikada/internal/classify"
)

// normalise undoes accents, styled and look-alike letters and invisible characters, and puts Cyrillic in lower case.
// It keeps ASCII as it is, and so the lines. Folding is slow, so only the words that need it are folded.
func normalise(text string) string {
	var out strings.Builder
	done := 0
	for i := 0; i < len(text); {
		if text[i] < utf8.RuneSelf {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if !isFoldable(r) {
			i += size
			continue
		}
		start, end := i, i
		for start > done && isASCIIWordByte(text[start-1]) {
			start--
		}
		for end < len(text) {
			if r, size = utf8.DecodeRuneInString(text[end:]); !isASCIIWordByte(text[end]) && !isFoldable(r) {
				break
			}
			end += size
		}
		if done == 0 {
			out.Grow(len(text))
		}
		out.WriteString(text[done:start])
		out.WriteString(foldWord(text[start:end]))
		i, done = end, end
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

func isFoldable(r rune) bool {
	switch {
	case r < utf8.RuneSelf, 0x3000 <= r && r <= 0x9fff, 0x2500 <= r && r <= 0x27ff, 0xac00 <= r && r <= 0xd7a3:
		return false
	case 0x400 <= r && r <= 0x52f, r == '’', r == 0xa0:
		return true
	case 0x530 <= r && r < 0x1d00: // scripts for which there is no list
		return false
	}
	return unicode.IsLetter(r) || unicode.In(r, unicode.Cf, unicode.Mn) && r != 0xfe0f
}

func foldWord(word string) string {
	if strings.ContainsFunc(word, func(r rune) bool { return r < 0x410 || r > 0x451 }) {
		word = classify.Fold(word)
	}
	return strings.Map(func(r rune) rune {
		switch r {
		case 'ё', 'Ё':
			return 'е'
		case 'й', 'Й':
			return 'и'
		}
		if r < utf8.RuneSelf {
			return r
		}
		return unicode.ToLower(r)
	}, word)
}

func isASCIIWordByte(b byte) bool { return b|0x20-'a' < 26 || b-'0' < 10 }

// isWordByte holds within words of normalised text, whose letters beyond ASCII take two bytes.
func isWordByte(b byte) bool { return isASCIIWordByte(b) || 0xc3 <= b && b <= 0xd4 }

// isUnspaced reports whether b begins a Chinese or Japanese character, where a phrase can begin at any one.
func isUnspaced(b byte) bool { return 0xe3 <= b && b <= 0xe9 }

func lower(b byte) byte {
	if b-'A' < 26 {
		return b | 0x20
	}
	return b
}

func wordEnd(text string, i int) int {
	for i < len(text) {
		switch b := text[i]; {
		case isASCIIWordByte(b), b == '\'' && i+1 < len(text) && i > 0 && isASCIIWordByte(text[i+1]):
			i++
		case 0xc3 <= b && b <= 0xd4:
			i += 2
		default:
			return i
		}
	}
	return len(text)
}
