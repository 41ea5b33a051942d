package syntax

import "strings"

const (
	maxDepth  = 120
	maxTokens = 400_000
)

type tokenKind uint8

const (
	endOfText tokenKind = iota
	word
	number
	quoted    // the inside of a string, with its escapes
	raw       // the same, where a backslash is itself
	template  // opens the parts of a template, as a bracket does
	opening   // ( [ {
	closing   // ) ] }, or the end of a template
	operation // all other punctuation
)

type token struct {
	kind tokenKind
	// first means that it begins a line, at this column.
	first      bool
	column     uint16
	start, end int32
	// partner is the index of the token that closes a bracket.
	partner int32
}

type lexer struct {
	source        string
	python        bool
	at, lineStart int
	newline       bool
	tokens        []token
	open          []int32
	// floor is the number of open brackets that belong to the code around a template.
	floor, depth int
	// noRegexpBefore keeps a line of slashes from being searched once for each.
	noRegexpBefore int
	tooDeep        bool
}

func (l *lexer) emit(kind tokenKind, start, end int) {
	first := l.newline && (!l.python || len(l.open) == 0)
	l.tokens = append(l.tokens, token{kind: kind, first: first, column: uint16(min(max(start-l.lineStart, 0), 1<<15)), start: int32(start), end: int32(end)})
	l.newline = false
	if kind == opening || kind == template {
		l.open = append(l.open, int32(len(l.tokens)-1))
	}
}

// full counts each open bracket, since it will get a token that closes it.
func (l *lexer) full() bool { return len(l.tokens)+len(l.open) >= maxTokens }

func (l *lexer) closeBracket(at int) {
	if n := len(l.open); n > 0 {
		l.emit(closing, at, at)
		l.tokens[l.open[n-1]].partner, l.open = int32(len(l.tokens)-1), l.open[:n-1]
	}
}

func (l *lexer) closeDownTo(n, at int) {
	for len(l.open) > n {
		l.closeBracket(at)
	}
}

func (l *lexer) finish() {
	l.closeDownTo(0, len(l.source))
	l.newline = true
	l.emit(endOfText, len(l.source), len(l.source))
}

func isWordByte(c byte) bool {
	return (c|0x20)-'a' < 26 || c-'0' < 10 || c == '_' || c == '$' || c >= 0x80
}

// run reads up to end, or in a template up to the brace that ends its expression.
func (l *lexer) run(end int, inTemplate bool) {
	s := l.source[:end]
	for l.at < end && !l.full() {
		start, c := l.at, s[l.at]
		l.at++
		switch {
		case c == ' ' || c == '\t' || c == '\r':
		case c == '\n':
			l.newline, l.lineStart = true, l.at
		case isWordByte(c) || c == '#' && !l.python && start > 0:
			l.word(s, start)
		case c == '#' || c == '/' && !l.python && strings.HasPrefix(s[l.at:], "/"):
			l.at = indexFrom(s, l.at, "\n")
		case c == '/' && !l.python && strings.HasPrefix(s[l.at:], "*"):
			l.at = min(end, indexFrom(s, l.at+1, "*/")+2)
		case c == '/' && !l.python && l.regexp(s):
		case c == '\\':
			l.at = min(end, l.at+1)
		case c == '"' || c == '\'':
			l.quoted(s, start, "")
		case c == '`' && !l.python:
			l.template(s, start)
		case c == '(' || c == '[' || c == '{':
			l.emit(opening, start, l.at)
		case c == ')' || c == ']' || c == '}':
			if len(l.open) > l.floor {
				l.closeBracket(start)
			} else if inTemplate && c == '}' {
				return
			}
		default:
			l.at = start + operatorWidth(s[start:])
			l.emit(operation, start, l.at)
		}
	}
}

func indexFrom(s string, from int, part string) int {
	if i := strings.Index(s[min(from, len(s)):], part); i >= 0 {
		return from + i
	}
	return len(s)
}

func (l *lexer) word(s string, start int) {
	at, isNumber := l.at, s[start]-'0' < 10
	for at < len(s) && (isWordByte(s[at]) || isNumber && s[at] == '.') {
		at++
	}
	l.at = at
	switch {
	case isNumber:
		l.emit(number, start, at)
	case l.python && at-start <= 2 && at < len(s) && (s[at] == '"' || s[at] == '\'') && strings.Trim(s[start:at], "rbfutRBFU") == "":
		l.quoted(s, at, strings.ToLower(s[start:at]))
	default:
		l.emit(word, start, at)
	}
}

// operatorWidth leaves ">>" as two, since it may close two lists of type arguments.
func operatorWidth(s string) int {
	if len(s) >= 3 {
		switch s[:3] {
		case "===", "!==", "...", "||=", "??=", "&&=":
			return 3
		}
	}
	if len(s) >= 2 {
		switch s[:2] {
		case "==", "!=", "<=", ">=", "=>", "->", "+=", "-=", "*=", "/=", "|=", "^=", ":=", "&&", "||", "??", "?.", "**", "++", "--":
			return 2
		}
	}
	return 1
}

// regexp reads a regular expression, where a slash cannot be a division.
func (l *lexer) regexp(s string) bool {
	if l.at < l.noRegexpBefore {
		return false
	}
	if n := len(l.tokens); n > 0 {
		last := l.tokens[n-1]
		text := s[last.start:last.end]
		if last.kind != opening && last.kind != operation && text != "return" || text == "<" {
			return false
		}
	}
	inClass, i := false, l.at
	for ; i < len(s) && s[i] != '\n'; i++ {
		switch s[i] {
		case '\\':
			i++
		case '[', ']':
			inClass = s[i] == '['
		case '/':
			if !inClass {
				l.emit(raw, l.at, i)
				for l.at = i + 1; l.at < len(s) && isWordByte(s[l.at]); {
					l.at++
				}
				return true
			}
		}
	}
	l.noRegexpBefore = i
	return false
}
