package sense

import (
	"embed"
	"slices"
	"strings"
	"sync"
)

//go:embed words/*.txt
var wordFiles embed.FS

// A lexicon is one word list as a trie of its phrases' first words. words/README describes the format.
type lexicon struct {
	// columns number the bytes that occur, so that a node's edges are one short row of next.
	columns [256]uint8
	width   int
	next    []uint16
	// phrases are those whose first word ends at a node.
	phrases [][]phrase
	// isFreeOrder means that an object can stand on either side of its verb.
	isFreeOrder bool
}

// A phrase is what may follow a first word, and what the whole then means.
type phrase struct {
	slots []slot
	tags  Set
	// seconds has a bit for each byte that its second word can begin with, modulo 32.
	seconds             uint32
	isStem, isInflected bool
}

// A slot without forms is a gap.
type slot struct {
	forms      []form
	isOptional bool
}

type form struct {
	text                string
	isStem, isInflected bool
}

type language uint8

const (
	english language = iota
	german
	spanish
	portuguese
	russian
	chinese
	japanese
	fileNames
)

var (
	listNames = [...]string{"en", "de", "es", "pt", "ru", "zh", "ja", "names"}
	lexicons  [len(listNames)]struct {
		once sync.Once
		*lexicon
	}
)

// lexicon parses a list when a text first needs it.
func (l language) lexicon() *lexicon {
	loaded := &lexicons[l]
	loaded.once.Do(func() {
		list := normalise(wordList(listNames[l]))
		x := newLexicon(list)
		x.isFreeOrder = l == german || l == russian || l == chinese || l == japanese
		x.parse(list)
		if l == english {
			for word, l := range markers() {
				if l != english {
					x.add(word, SetOf(Foreign))
				}
			}
		}
		loaded.lexicon = x
	})
	return loaded.lexicon
}

func newLexicon(list string) *lexicon {
	x := &lexicon{width: 1, phrases: make([][]phrase, 1, len(list)/3)}
	for i := range len(list) {
		if b := lower(list[i]); x.columns[b] == 0 && (isASCIIWordByte(b) || b >= 0x80 || strings.IndexByte("'.-_/~", b) >= 0) {
			x.columns[b] = uint8(x.width)
			x.width++
		}
	}
	for b := 'A'; b <= 'Z'; b++ {
		x.columns[b] = x.columns[b|0x20]
	}
	x.next = make([]uint16, x.width, x.width*cap(x.phrases))
	return x
}

func wordList(name string) string {
	data, _ := wordFiles.ReadFile("words/" + name + ".txt") // a test reads every list
	return string(data)
}

// eachPattern visits the patterns of a list, each with the words of the header above it.
func eachPattern(list string, visit func(header []string, pattern string)) {
	var header []string
	for line := range strings.Lines(list) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			header = strings.Fields(strings.Trim(line, "[]"))
		default:
			for pattern := range strings.SplitSeq(line, ", ") {
				visit(header, pattern)
			}
		}
	}
}

func (x *lexicon) parse(list string) {
	names := strings.Fields(tagNames)
	eachPattern(list, func(header []string, pattern string) {
		var tags Set
		for _, name := range header {
			tags = tags.With(SetOf(Tag(slices.Index(names, name))))
		}
		x.add(pattern, tags)
	})
}

func (x *lexicon) add(pattern string, tags Set) {
	var slots []slot
	for _, field := range strings.Fields(pattern) {
		alternatives, isOptional := strings.CutSuffix(field, "?")
		slots = append(slots, slot{formsOf(alternatives), isOptional})
	}
	seconds := ^uint32(0)
	if len(slots) > 1 && slots[1].forms != nil && !slots[1].isOptional {
		seconds = 0
		for _, f := range slots[1].forms {
			seconds |= 1 << (f.text[0] & 31)
		}
	}
	for _, f := range slots[0].forms {
		n := x.insert(f.text)
		x.phrases[n] = append(x.phrases[n], phrase{slots[1:], tags, seconds, f.isStem, f.isInflected})
		if all := x.phrases[n]; f.isStem {
			all[0], all[len(all)-1] = all[len(all)-1], all[0]
		}
	}
}

func (x *lexicon) insert(word string) (node int) {
	for i := range len(word) {
		edge := node*x.width + int(x.columns[word[i]])
		if x.next[edge] == 0 {
			x.next[edge] = uint16(len(x.phrases))
			x.next, x.phrases = append(x.next, make([]uint16, x.width)...), append(x.phrases, nil)
		}
		node = int(x.next[edge])
	}
	return node
}

func formsOf(alternatives string) (forms []form) {
	if alternatives == "_" {
		return nil
	}
	for word := range strings.SplitSeq(alternatives, "|") {
		bare := strings.TrimRight(word, "*~")
		forms = append(forms, form{text: bare, isStem: strings.HasSuffix(word, "*")})
		if strings.HasSuffix(word, "~") {
			for _, inflected := range inflections(bare) {
				forms = append(forms, form{text: inflected, isInflected: true})
			}
		}
	}
	return forms
}

// inflections returns an English word's regular forms, and some that no text has.
func inflections(word string) []string {
	stem, last := word[:len(word)-1], word[len(word)-1:]
	switch {
	case last == "e":
		return []string{word + "s", word + "d", stem + "ing"}
	case last == "y" && !strings.ContainsAny(stem[len(stem)-1:], "aeou"):
		return []string{stem + "ies", stem + "ied", word + "ing"}
	case strings.ContainsAny(last, "shxo"):
		return []string{word + "es", word + "ed", word + "ing"}
	case strings.ContainsAny(last, "gnpt") && strings.ContainsAny(stem[len(stem)-1:], "aeiou"):
		return []string{word + "s", word + "ed", word + "ing", word + last + "ed", word + last + "ing"}
	}
	return []string{word + "s", word + "ed", word + "ing"}
}
