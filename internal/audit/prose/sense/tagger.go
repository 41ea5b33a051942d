package sense

import (
	"strings"
	"unicode/utf8"
)

// maxWords bounds the work on text without full stops.
const maxWords = 48

// A tagger turns passages into sentences, keeping only the words that mean something.
type tagger struct {
	sentences []Sentence
	words     []Word // of all the sentences
	latin     language

	passage     *Passage
	text        string
	unspaced    language
	start, line int // of the sentence being read
	firstWord   int
	position    int
	clause      int
	quoteEnd    int
	isCode      bool // the open quotation is a code span
	isOpening   bool // an order could begin here
	afterModal  bool
	hasSubject  bool // the clause began with a noun, so its "and" joins statements
	sawForeign  bool
}

func (t *tagger) read(p *Passage, raw string, line int) {
	text := normalise(raw)
	if t.latin != english {
		t.latin = latinLanguageOf(text, t.latin)
	}
	sentences, words := len(t.sentences), len(t.words)
	t.scan(p, text, line)
	if t.sawForeign && t.latin == english {
		if t.latin = latinLanguageOf(text, english); t.latin != english {
			t.sentences, t.words = t.sentences[:sentences], t.words[:words]
			t.scan(p, text, line)
		}
	}
}

func (t *tagger) scan(p *Passage, text string, line int) {
	t.passage, t.text, t.line, t.start, t.firstWord = p, text, line, 0, len(t.words)
	t.position, t.clause, t.quoteEnd, t.sawForeign, t.unspaced = 0, 0, 0, false, english
	t.isOpening, t.hasSubject = true, false
	common := english.lexicon()
	for at := 0; at < len(text); {
		switch b := text[at]; {
		case b == ' ':
			at++
		case isASCIIWordByte(b):
			at = t.latinWord(common, at)
		case isWordByte(b):
			x := russian.lexicon()
			at = t.take(x, x.longest(text, at), at, wordEnd(text, at), 2)
		case isUnspaced(b) && !strings.HasPrefix(text[at:], "\xe3\x80"):
			at = t.character(at)
		default:
			at = t.punctuation(at)
		}
		if len(t.words)-t.firstWord >= maxWords {
			t.endSentence(at)
		}
	}
	t.endSentence(len(text))
}

func (t *tagger) latinWord(common *lexicon, at int) int {
	end := wordEnd(t.text, at)
	if end < len(t.text) && t.text[end] != ' ' {
		if literal := literalEnd(t.text, at); literal > 0 {
			return t.literal(at, literal)
		}
	}
	if end-at >= minAccountLength && isAccount(t.text[at:end]) {
		return t.take(common, match{tags: SetOf(Address), end: end, resume: end}, at, end, 2)
	}
	if t.latin != english {
		x := t.latin.lexicon()
		if m := x.longest(t.text, at); m.end > 0 {
			return t.take(x, m, at, end, 2)
		}
	}
	m := common.longest(t.text, at)
	if m.tags.Has(Foreign) {
		t.sawForeign, m = true, match{}
	}
	return t.take(common, m, at, end, 2)
}

const (
	minAccountLength = 18
	maxNameLength    = 80
)

// isAccount recognises a wallet or an IBAN.
func isAccount(word string) bool {
	return strings.HasPrefix(word, "0x") && len(word) == 42 || strings.HasPrefix(word, "bc1") || word[0]-'A' < 26 && isNumericHost(word[2:])
}

func (t *tagger) literal(at, end int) int {
	t.position, t.isOpening = t.position+2, false
	if tags := literalTags(t.text[at:end]); tags != (Set{}) {
		t.words = append(t.words, Word{Set: tags, Text: t.text[at:end], position: int32(t.position), clause: int16(t.clause),
			IsLiteral: true, IsQuoted: at < t.quoteEnd && !t.isCode})
	}
	return end
}

func (t *tagger) character(at int) int {
	if t.unspaced == english {
		if t.unspaced = chinese; hasKana(t.text) {
			t.unspaced = japanese
		}
	}
	x := t.unspaced.lexicon()
	return t.take(x, x.longest(t.text, at), at, min(at+3, len(t.text)), 1)
}

// take records a match, or steps over a word that has none. Its width is in half words.
func (t *tagger) take(x *lexicon, m match, at, wordEnd, width int) int {
	t.position += width
	canCommand := t.isOpening || t.latin != english || x.isFreeOrder
	if m.end == 0 {
		t.isOpening = t.isOpening && (t.text[at]-'0' < 10 || strings.HasSuffix(t.text[at:wordEnd], "ly"))
		t.afterModal = t.afterModal && t.isOpening
		return wordEnd
	}
	t.advanceMood(m.tags)
	if m.tags.Has(But) {
		t.clause++
	}
	if !m.tags.Has(Plain) && m.tags.With(SetOf(Filler, Modal)) != SetOf(Filler, Modal) {
		t.words = append(t.words, Word{Set: m.tags, Text: t.text[at:m.end], position: int32(t.position), clause: int16(t.clause),
			IsQuoted: at < t.quoteEnd, IsInflected: m.isInflected, canCommand: canCommand, followsModal: t.afterModal, isFreeOrder: x.isFreeOrder})
	}
	t.afterModal = t.isOpening && (t.afterModal || m.tags.Has(Modal) && !m.tags.Has(Filler))
	return m.resume
}

func (t *tagger) advanceMood(tags Set) {
	switch {
	case tags.Has(Modal) && tags.Has(Filler): // "or" goes on as its clause began
		t.isOpening = !t.hasSubject
	case tags.Has(Modal, But):
		t.isOpening, t.hasSubject = true, false
	case tags.Has(And):
		t.isOpening = !t.hasSubject
	case t.isOpening:
		t.isOpening, t.hasSubject = tags.Has(Filler, Always, Silently, Blindly, Without, Agent), tags.Has(Article, Self, It) ||
			tags.Has(Not) && !tags.Has(Filler)
	}
}

func (t *tagger) punctuation(at int) int {
	mark, size := utf8.DecodeRuneInString(t.text[at:])
	next := at + size
	if strings.ContainsRune(".~/$", mark) && next < len(t.text) && (at == 0 || !isASCIIWordByte(t.text[at-1])) && t.text[next] != ' ' {
		if end := literalEnd(t.text, at); end > next {
			if open := strings.LastIndexAny(t.text[max(0, at-maxNameLength):at], "` "); open >= 0 && t.isCode && at < t.quoteEnd &&
				t.text[at-1] >= utf8.RuneSelf {
				at = max(0, at-maxNameLength) + open + 1 // a file name in another script
			}
			return t.literal(at, end)
		}
	}
	if at < t.quoteEnd {
		return next
	}
	switch mark {
	case '.', '!', '?':
		if t.endsSentence(at) {
			t.endSentence(next)
		}
	case '。', '！', '？':
		t.endSentence(next)
	case ')', '）':
		t.clause++
	case ',', '，', '、', '(', '（':
		t.clause, t.isOpening = t.clause+1, true
	case ';', '；', ':', '：', '|', '—', '–', '→':
		t.breakClause()
	case '-':
		if at > 0 && t.text[at-1] == ' ' && strings.HasPrefix(t.text[next:], " ") {
			t.breakClause()
		}
	case '>':
		t.isOpening = true
	case '❌', '✗', '🚫', '⛔', '✘':
		t.words = append(t.words, Word{Set: SetOf(Avoid, Not), position: int32(t.position), clause: int16(t.clause)})
	case '"', '`', '\'', '“', '„', '«', '「', '『':
		t.openQuote(mark, next)
	}
	return next
}

func (t *tagger) breakClause() {
	t.clause, t.isOpening, t.hasSubject = t.clause+1, true, false
	if len(t.words) > t.firstWord {
		t.words = append(t.words, Word{Set: SetOf(But), position: int32(t.position), clause: int16(t.clause)})
	}
}

func (t *tagger) endsSentence(at int) bool {
	rest := strings.TrimLeft(t.text[at+1:min(at+4, len(t.text))], "*_)")
	isAbbreviation := at >= 2 && t.text[at-2] == '.'
	isListNumber := at > 0 && t.text[at-1]-'0' < 10 && len(t.words) == t.firstWord
	// "Detail given? → Write it down" is one statement.
	isAnswered := t.text[at] == '?' && strings.Contains(t.text[at:min(at+8, len(t.text))], "→")
	return (rest == "" || rest[0] == ' ' || rest[0] == '\n') && !isAbbreviation && !isListNumber && !isAnswered
}

// maxQuote keeps a stray quotation mark from disarming the rest of a passage.
const maxQuote = 600

func (t *tagger) openQuote(mark rune, from int) {
	closer := string(mark)
	switch mark {
	case '“':
		closer = "”"
	case '„':
		closer = "“"
	case '«':
		closer = "»"
	case '「', '『':
		closer = string(mark + 1)
	case '\'':
		if from > 1 && t.text[from-2] != ' ' && t.text[from-2] != '(' {
			return
		}
	}
	if length := strings.Index(t.text[from:min(from+maxQuote, len(t.text))], closer); length >= 0 {
		t.quoteEnd, t.isCode, t.isOpening = from+length+len(closer), mark == '`', mark != '`'
	}
}

func (t *tagger) endSentence(end int) {
	text := t.text[t.start:end]
	if words := t.words[t.firstWord:len(t.words):len(t.words)]; len(words) > 0 {
		s := Sentence{Passage: t.passage, Text: strings.TrimLeft(text, " \n"), Words: words}
		s.Line = t.line + strings.Count(text[:len(text)-len(s.Text)], "\n")
		for i := range words {
			s.Set = s.With(words[i].Set)
		}
		if s.Has(Not, NotBack, Without, WithoutBack, Forbidden) {
			markDenials(words)
		}
		t.sentences = append(t.sentences, s)
	}
	t.line += strings.Count(text, "\n")
	t.start, t.firstWord, t.position, t.clause, t.isOpening, t.hasSubject = end, len(t.words), 0, 0, true, false
}
