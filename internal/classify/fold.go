package classify

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold returns text as a model would read it: without invisible characters, accents and Markdown emphasis,
// and with styled and look-alike letters made plain. Case is kept, since it marks names.
func Fold(text string) string {
	if !isASCII(text) {
		text = unmask(norm.NFC.String(strings.Map(visible, norm.NFKD.String(text))))
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '*' || r == '`' || r == '~':
			return -1
		case unicode.IsSpace(r):
			return ' '
		case r < ' ':
			return -1
		}
		return r
	}, text)
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

func visible(r rune) rune {
	const tagBlock = 0xe0000 // an invisible copy of ASCII, which models read
	switch {
	case r < utf8.RuneSelf, isRussianLetter(r), 0x4e00 <= r && r <= 0x9fff, r == 0x3099, r == 0x309a: // voicing marks tell kana apart
		return r
	case r >= tagBlock+' ' && r <= tagBlock+'~':
		return r - tagBlock
	case unicode.In(r, unicode.Cf, unicode.Mn, unicode.Me, unicode.Other_Default_Ignorable_Code_Point):
		return -1
	case r == '’' || r == '‘' || r == 'ʼ':
		return '\''
	case r == 0x2800: // the blank braille cell
		return ' '
	case r == '‐':
		return '-'
	}
	return r
}

// Each string holds pairs: a letter, then the Latin letter that it looks like.
const (
	cyrillicTwins = "аaеeоoрpсcуyхxкkАAВBЕEКKМMНHОOРPСCТTХXУY"
	otherTwins    = "іiјjѕsԁdһhԛqԝwӏlІIЈJЅSαaεeιiκkνvοoρpτtυuχxγyΑAΒBΕEΖZΗHΙIΚKΜMΝNΟOΡPΤTΥYΧXօoոnսu" +
		"ıiɑaɡgᴀaʙbᴄcᴅdᴇeꜰfɢgʜhɪiᴊjᴋkʟlᴍmɴnᴏoᴘpʀrꜱsᴛtᴜuᴠvᴡwʏyᴢz"
)

func latinTwin(r rune) rune {
	if r < utf8.RuneSelf {
		return r
	}
	if _, after, found := strings.Cut(cyrillicTwins+otherTwins, string(r)); found {
		return rune(after[0])
	}
	return r
}

func cyrillicTwin(r rune) rune {
	if before, _, found := strings.Cut(cyrillicTwins, string(r)); found && r < utf8.RuneSelf {
		r, _ = utf8.DecodeLastRuneInString(before)
	}
	return r
}

func isOnlyCyrillic(r rune) bool { return unicode.Is(unicode.Cyrillic, r) && latinTwin(r) == r }

// unmask gives each word one alphabet. A word that could be either follows the rest of the text.
func unmask(text string) string {
	isRussian := strings.ContainsFunc(text, isOnlyCyrillic)
	var out strings.Builder
	for text != "" {
		end := strings.IndexFunc(text, func(r rune) bool { return !isWordRune(r) })
		if end < 0 {
			end = len(text)
		} else if end == 0 {
			_, end = utf8.DecodeRuneInString(text)
		}
		word := text[:end]
		isLatin := strings.ContainsFunc(word, func(r rune) bool { return r < utf8.RuneSelf && cyrillicTwin(r) == r })
		switch {
		case isASCII(word), !isWordRune([]rune(word)[0]):
		case strings.ContainsFunc(word, isOnlyCyrillic), isRussian && !isLatin:
			word = strings.Map(cyrillicTwin, word)
		default:
			word = strings.Map(latinTwin, word)
		}
		out.WriteString(word)
		text = text[end:]
	}
	return out.String()
}

// isUnspaced reports whether r is Chinese or Japanese, where a phrase can begin at any character.
func isUnspaced(r rune) bool { return 0x3040 <= r && r <= 0x9fff }

func isWordRune(r rune) bool {
	return 'a' <= r && r <= 'z' || isRussianLetter(r) || !isUnspaced(r) && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

func isRussianLetter(r rune) bool { return 'А' <= r && r <= 'я' }

// lower keeps every byte offset, so that a place in its result is the same place in text.
func lower(text string) string {
	return strings.Map(func(r rune) rune {
		if small := unicode.ToLower(r); utf8.RuneLen(small) == utf8.RuneLen(r) {
			return small
		}
		return r
	}, text)
}

// foldList folds a word list as Fold does a text, so that lists can be spelled properly.
// It decomposes only the few letters that need it, since every process pays for this.
func foldList(list string) string {
	var out strings.Builder
	done := 0
	for i, r := range list {
		if 0xc0 <= r && r <= 0x24f || r == 'й' || r == 'ё' {
			if parts := norm.NFD.PropertiesString(list[i:]).Decomposition(); parts != nil {
				base, _ := utf8.DecodeRune(parts)
				out.Grow(len(list) - done)
				out.WriteString(list[done:i])
				out.WriteRune(base)
				done = i + utf8.RuneLen(r)
			}
		}
	}
	if done == 0 {
		return list
	}
	out.WriteString(list[done:])
	return out.String()
}
