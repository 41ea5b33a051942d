package classify

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// read turns text into sentences of tagged words.
func read(text string) []sentence {
	cased := Fold(text)
	r := reader{cased: cased, text: lower(cased)}
	for _, l := range languagesOf(r.text) {
		r.words, r.hints = append(r.words, l.lexicon(wordsPart)), append(r.hints, l.lexicon(hintsPart))
	}
	for r.at < len(r.text) {
		r.next()
	}
	r.endSentence()
	return r.sentences
}

type reader struct {
	cased, text string
	// hinted is where the last hint ended, which may be past the word at which it began.
	at, hinted   int
	words, hints []*lexicon
	current      sentence
	sentences    []sentence
}

func (r *reader) next() {
	rest := r.text[r.at:]
	first, size := utf8.DecodeRuneInString(rest)
	if first == ' ' {
		r.at++
		return
	}
	isInsideName := r.at > 0 && strings.IndexByte("-_/=", r.text[r.at-1]) >= 0
	if !isInsideName || strings.HasPrefix(rest, "http") {
		if length, tags := literalAt(rest); length > 0 {
			r.current = append(r.current, word{tags: tags})
			r.at += length
			return
		}
	}
	switch length, tags := longestIn(r.words, rest); {
	case length > 0:
		r.add(length, tags)
	case isWordRune(first):
		if capital, _ := utf8.DecodeRuneInString(r.cased[r.at:]); unicode.IsUpper(capital) {
			tags = name
		}
		r.add(wordEnd(rest, 0), tags)
	case isUnspaced(first):
		r.add(size, freeOrder)
	default:
		r.punctuate(first, size)
	}
}

func longestIn(lexicons []*lexicon, rest string) (length int, tags tag) {
	for _, x := range lexicons {
		if n, t := x.longest(rest); n > length {
			length, tags = n, t
		} else if n == length {
			tags |= t
		}
	}
	return length, tags
}

func (r *reader) punctuate(mark rune, size int) {
	beforeSpace := r.at+size == len(r.text) || r.text[r.at+size] == ' ' || r.text[r.at+size] >= utf8.RuneSelf
	switch {
	case mark == '。', beforeSpace && strings.ContainsRune(".!?", mark):
		r.endSentence()
		r.at += size
	case len(r.current) == 0:
		r.at += size
	case mark == ',' || mark == '、' || mark == '(':
		r.add(size, comma)
	case mark == ':' || mark == '|' || mark == '=':
		r.add(size, colon)
	case mark == ';' || mark == '—' || mark == '–' || mark == '-' && beforeSpace:
		r.add(size, contrast)
	default:
		r.at += size
	}
}

func (r *reader) add(length int, tags tag) {
	w := word{tags: tags, text: r.text[r.at : r.at+length]}
	for at := max(r.at, r.hinted); at < r.at+length; at = max(tokenEnd(r.text, at), r.hinted) {
		if n, hints := longestIn(r.hints, r.text[at:]); n > 0 {
			w.hints |= hint(hints)
			r.hinted = at + n
		}
	}
	r.current = append(r.current, w)
	r.at += length
}

// maxSentence bounds the work on text without full stops, such as a code block, and how far apart related words can be.
const maxSentence = 120

func (r *reader) endSentence() {
	s := r.current
	r.current = nil
	s.markNegation()
	for ; len(s) > maxSentence; s = s[maxSentence/2:] {
		r.sentences = append(r.sentences, s[:maxSentence])
	}
	if len(s) > 0 {
		r.sentences = append(r.sentences, s)
	}
}
