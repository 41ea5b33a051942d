package classify

import (
	"embed"
	"slices"
	"strings"
	"sync"
	"unicode"
)

//go:embed words/*.txt
var wordFiles embed.FS

// A lexicon is one language's word list. words/README describes the format.
type lexicon struct {
	// phrases are keyed by the first bytes of their first word.
	phrases map[string][]phrase
	endings map[string]tag
}

// A phrase is a first word, then slots that each allow some alternatives.
type phrase struct {
	first string
	slots []string
	tags  tag
}

const keyLength = 3

type language struct {
	code string
	// script tells whether a text could be in the language at all. Nil means the Latin alphabet.
	script func(rune) bool
	// The two halves of a list are parsed apart, since few callers ask for topics.
	wordsOnce, topicsOnce sync.Once
	words, topics         *lexicon
}

var languages = [...]language{
	{code: "en"}, {code: "de"}, {code: "es"}, {code: "pt"},
	{code: "ru", script: isCyrillic}, {code: "zh", script: isUnspaced}, {code: "ja", script: isUnspaced},
}

func isCyrillic(r rune) bool { return unicode.Is(unicode.Cyrillic, r) }

func (l *language) lexicon() *lexicon {
	l.wordsOnce.Do(func() {
		words, _ := l.halves()
		l.words = parseLexicon(words, tagNames, l.code != "en")
	})
	return l.words
}

func (l *language) topicLexicon() *lexicon {
	l.topicsOnce.Do(func() {
		_, topics := l.halves()
		l.topics = parseLexicon(topics, topicNames, false)
	})
	return l.topics
}

func (l *language) halves() (words, topics string) {
	data, _ := wordFiles.ReadFile("words/" + l.code + ".txt") // a test reads every list
	words, topics, _ = strings.Cut(string(data), "\n[topics]\n")
	return words, topics
}

// lexiconsFor returns English, which notes in any language mix in, and the other languages that text shows.
func lexiconsFor(text string) []*lexicon {
	list := []*lexicon{languages[0].lexicon()}
	for i := 1; i < len(languages); i++ {
		l := &languages[i]
		if l.script != nil && strings.ContainsFunc(text, l.script) || l.script == nil && l.lexicon().isMarkedIn(text) {
			list = append(list, l.lexicon())
		}
	}
	return list
}

// isMarkedIn keeps a short word of one Latin-script language from being read into another.
func (x *lexicon) isMarkedIn(text string) bool {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isWordRune(r) }) {
		if _, tags := x.longest(word); tags&marker != 0 {
			return true
		}
	}
	return false
}

func parseLexicon(data, tagNames string, isFreeOrder bool) *lexicon {
	x := &lexicon{phrases: make(map[string][]phrase, len(data)/16), endings: map[string]tag{"": 0}}
	names := strings.Fields(tagNames)
	var tags tag
	inEndings := false
	for line := range strings.Lines(data) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		if line[0] == '[' {
			header := strings.Fields(strings.Trim(line, "[]"))
			tags, inEndings = tagsNamed(header, names), header[0] == "ending"
			if isFreeOrder && !inEndings {
				tags |= freeOrder
			}
			continue
		}
		if !isASCII(line) {
			line = foldPattern(line)
		}
		for pattern := range strings.SplitSeq(line, ", ") {
			if inEndings {
				x.endings[pattern] = tags
			} else {
				x.add(pattern, tags)
			}
		}
	}
	return x
}

func tagsNamed(header, names []string) (tags tag) {
	for _, word := range header {
		if i := slices.Index(names, word); i >= 0 {
			tags |= 1 << i
		}
	}
	return tags
}

func (x *lexicon) add(pattern string, tags tag) {
	firsts, rest, _ := strings.Cut(pattern, " ")
	slots := strings.Fields(rest)
	for first := range strings.SplitSeq(firsts, "|") {
		key := strings.TrimRight(first, "*~")
		key = key[:min(len(key), keyLength)]
		x.phrases[key] = append(x.phrases[key], phrase{first, slots, tags})
	}
}
