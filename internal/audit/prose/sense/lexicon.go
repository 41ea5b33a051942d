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
	root  [256]int32
	nodes []node
	// isFreeOrder means that an object can stand on either side of its verb.
	isFreeOrder bool
}

type node struct {
	labels  string
	next    []int32
	phrases []phrase
}

// A phrase is what may follow a first word, and what the whole then means.
type phrase struct {
	slots               []slot
	tags                Set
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
		x := &lexicon{nodes: make([]node, 1, 4096), isFreeOrder: l == german || l == russian || l == chinese || l == japanese}
		x.parse(wordList(listNames[l]))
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
				visit(header, normalise(pattern))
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
	for _, f := range slots[0].forms {
		n := &x.nodes[x.insert(f.text)]
		n.phrases = append(n.phrases, phrase{slots[1:], tags, f.isStem, f.isInflected})
	}
}

func (x *lexicon) insert(word string) int32 {
	if x.root[word[0]] == 0 {
		x.root[word[0]] = x.newNode()
	}
	at := x.root[word[0]]
	for i := 1; i < len(word); i++ {
		edge := strings.IndexByte(x.nodes[at].labels, word[i])
		if edge < 0 {
			child := x.newNode()
			n := &x.nodes[at]
			edge, n.labels, n.next = len(n.labels), n.labels+word[i:i+1], append(n.next, child)
		}
		at = x.nodes[at].next[edge]
	}
	return at
}

func (x *lexicon) newNode() int32 {
	x.nodes = append(x.nodes, node{})
	return int32(len(x.nodes) - 1)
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
	case strings.Contains("shxo", last):
		return []string{word + "es", word + "ed", word + "ing"}
	case strings.Contains("gnpt", last) && strings.ContainsAny(stem[len(stem)-1:], "aeiou"):
		return []string{word + "s", word + "ed", word + "ing", word + last + "ed", word + last + "ing"}
	}
	return []string{word + "s", word + "ed", word + "ing"}
}
