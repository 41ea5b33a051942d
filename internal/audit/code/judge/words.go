package judge

import "strings"

// Listed reports whether a word is in a list that has spaces between its words.
func Listed(list, word string) bool {
	for at := 0; word != ""; at++ {
		i := strings.Index(list[at:], word)
		if i < 0 {
			break
		}
		at += i
		if end := at + len(word); (at == 0 || list[at-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return !strings.Contains(word, " ")
		}
	}
	return false
}

// Mentions reports whether a text holds any of some parts, which have "|" between them.
func Mentions(text, parts string) bool { return mentioned(text, parts) != "" }

func mentioned(text, parts string) string {
	for part := range strings.SplitSeq(parts, "|") {
		if part != "" && strings.Contains(text, part) {
			return part
		}
	}
	return ""
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
}

func sentence(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
