package syntax

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// quoted reads a string whose first quote is at start. One that is left open ends with its line.
func (l *lexer) quoted(s string, start int, prefix string) {
	quote := s[start : start+1]
	if l.python && start+2 < len(s) && s[start+1] == s[start] && s[start+2] == s[start] {
		quote = s[start : start+3]
	}
	from := start + len(quote)
	to := from
	for ; to < len(s) && (s[to] != quote[0] || !strings.HasPrefix(s[to:], quote)) && (s[to] != '\n' || len(quote) == 3); to++ {
		if s[to] == '\\' {
			to++
		}
	}
	to = min(to, len(s))
	kind, index, column := quoted, len(l.tokens), start-len(prefix)-l.lineStart
	if strings.Contains(prefix, "r") {
		kind = raw
	}
	if strings.ContainsAny(prefix, "ft") {
		l.formatted(s[:to], from, kind)
	} else {
		l.emit(kind, from, to)
	}
	l.tokens[index].column = uint16(min(max(column, 0), 1<<15))
	if l.at = to; strings.HasPrefix(s[to:], quote) {
		l.at += len(quote)
	}
}

// formatted reads the inside of an f-string, which is s[from:].
func (l *lexer) formatted(s string, from int, kind tokenKind) {
	l.emit(template, from, from)
	for l.at = from; l.at < len(s) && !l.full(); {
		brace := indexFrom(s, l.at, "{")
		if strings.HasPrefix(s[brace:], "{{") {
			l.emit(kind, l.at, brace+1)
			l.at = brace + 2
			continue
		}
		l.emit(kind, l.at, brace)
		if l.at = brace; brace < len(s) {
			l.embedded(s, brace)
		}
	}
	l.closeBracket(len(s))
}

// template reads a JavaScript template whose backtick is at start.
func (l *lexer) template(s string, start int) {
	l.emit(template, start, start)
	from := l.at
	for l.at < len(s) && s[l.at] != '`' && !l.full() {
		switch {
		case s[l.at] == '\\':
			l.at = min(len(s), l.at+2)
		case strings.HasPrefix(s[l.at:], "${"):
			l.emit(quoted, from, l.at)
			l.embedded(s, l.at+1)
			from = l.at
		default:
			l.at++
		}
	}
	l.emit(quoted, from, l.at)
	l.closeBracket(l.at)
	l.at = min(len(s), l.at+1)
}

// embedded reads the expression in a template that begins with a brace.
func (l *lexer) embedded(s string, brace int) {
	if l.at = brace + 1; l.depth >= maxDepth {
		l.tooDeep = true
		return
	}
	floor, outer := l.floor, len(l.open)
	l.emit(opening, brace, brace+1)
	l.floor = outer + 1
	l.depth++
	l.run(len(s), true)
	l.depth--
	l.closeDownTo(outer, l.at)
	l.floor = floor
}

// Unescape resolves the backslash escapes that Python, JavaScript and printf share.
func Unescape(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		if s[i] != '\\' || i+1 == len(s) {
			out = append(out, s[i])
			continue
		}
		i++
		if simple := strings.IndexByte("ntr\\'\"`$/", s[i]); simple >= 0 {
			out = append(out, "\n\t\r\\'\"`$/"[simple])
		} else if r, _, rest, err := strconv.UnquoteChar(s[i-1:], 0); err == nil && r <= 0xFFFF {
			out, i = utf8.AppendRune(out, r), len(s)-len(rest)-1
		} else if s[i] != '\n' {
			out = append(out, '\\', s[i])
		}
	}
	return string(out)
}
