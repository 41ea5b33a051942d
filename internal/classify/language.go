package classify

import (
	_ "embed" // for the word lists
	"strings"
	"sync"
	"unicode"
)

var (
	//go:embed words/en.txt
	english string
	//go:embed words/de.txt
	german string
	//go:embed words/es.txt
	spanish string
	//go:embed words/pt.txt
	portuguese string
	//go:embed words/ru.txt
	russian string
	//go:embed words/zh.txt
	chinese string
	//go:embed words/ja.txt
	japanese string
)

var languages = [...]language{
	{list: english}, {list: german}, {list: spanish}, {list: portuguese},
	{list: russian, script: isCyrillic}, {list: chinese, script: isHan}, {list: japanese, script: isUnspaced},
}

func isCyrillic(r rune) bool { return r >= 0x400 && unicode.Is(unicode.Cyrillic, r) }

func isHan(r rune) bool { return 0x3400 <= r && r <= 0x9fff }

// The parts of a word list, in the order of the file. Each is parsed when it is first needed.
const (
	wordsPart = iota
	hintsPart
	topicsPart
	markersPart
)

var parts = [...]struct{ header, names string }{
	{"", tagNames}, {"\n[hints]\n", hintNames}, {"\n[topics]\n", topicNames}, {"\n[markers]\n", "marker"},
}

type language struct {
	list string
	// script tells whether a text could be in the language at all. Nil means the Latin alphabet.
	script   func(rune) bool
	once     [len(parts)]sync.Once
	lexicons [len(parts)]*lexicon
}

func (l *language) lexicon(part int) *lexicon {
	l.once[part].Do(func() {
		_, data, _ := strings.Cut(l.list, parts[part].header)
		for _, later := range parts[part+1:] {
			data, _, _ = strings.Cut(data, later.header)
		}
		x := parseLexicon(foldList(data), parts[part].names)
		switch {
		case part == wordsPart && l != &languages[0]:
			for i := range x.phrases {
				x.phrases[i].tags |= freeOrder
			}
		case part == hintsPart, part == topicsPart:
			for ending, tags := range l.lexicon(wordsPart).endings {
				x.endings[ending] = 0
				if part == hintsPart && tags&past != 0 {
					x.endings[ending] = tag(hintsNamed("past"))
				}
			}
		}
		l.lexicons[part] = x
	})
	return l.lexicons[part]
}

// languagesOf returns English, which notes in any language mix in, and the other languages that text shows.
func languagesOf(text string) []*language {
	list := append(make([]*language, 0, len(languages)), &languages[0])
	for i := 1; i < len(languages); i++ {
		l := &languages[i]
		if l.script != nil && strings.ContainsFunc(text, l.script) || l.script == nil && l.isMarkedIn(text) {
			list = append(list, l)
		}
	}
	return list
}

// isMarkedIn keeps a short word of one Latin-script language from being read into another.
func (l *language) isMarkedIn(text string) bool {
	markers := l.lexicon(markersPart)
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isWordRune(r) }) {
		if length, _ := markers.longest(word); length > 0 {
			return true
		}
	}
	return false
}
