package effect

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// source is a program's text with its strings taken out, so that prose in them is never taken for code.
type source struct {
	// code has no comments, and "«7»" in place of strings[7].
	code    string
	strings []string
	// opened are the files that it reads, once they are known.
	opened []string
}

var stringMark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`«(\d+)»`) })

// readSource is given what starts a comment, and the characters that quote a string.
func readSource(text, comment, quotes string) source {
	var s source
	var code strings.Builder
	for text != "" {
		switch {
		case comment != "" && strings.HasPrefix(text, comment):
			_, text, _ = strings.Cut(text, "\n")
			code.WriteByte('\n')
		case strings.IndexByte(quotes, text[0]) >= 0:
			var value string
			value, text = cutString(text, comment == "#")
			code.WriteString("«" + strconv.Itoa(len(s.strings)) + "»")
			s.strings = append(s.strings, value)
		default:
			code.WriteByte(text[0])
			text = text[1:]
		}
	}
	s.code = code.String()
	return s
}

func cutString(text string, mayBeTripled bool) (value, rest string) {
	quote := text[:1]
	if tripled := strings.Repeat(quote, 3); mayBeTripled && strings.HasPrefix(text, tripled) {
		quote = tripled
	}
	var out strings.Builder
	for text = text[len(quote):]; text != "" && !strings.HasPrefix(text, quote); text = text[1:] {
		if text[0] == '\\' && len(text) > 1 {
			if text = text[1:]; text[0] == 'n' {
				out.WriteByte('\n')
				continue
			}
		}
		out.WriteByte(text[0])
	}
	return out.String(), strings.TrimPrefix(text, quote)
}

// stringsIn returns the strings in a piece of the code.
func (s source) stringsIn(code string) []string {
	var values []string
	for _, mark := range stringMark().FindAllStringSubmatch(code, -1) {
		if i, err := strconv.Atoi(mark[1]); err == nil && i < len(s.strings) {
			values = append(values, s.strings[i])
		}
	}
	return values
}

// invocation is a call in the code, such as "os.remove" with its arguments.
type invocation struct {
	// name is in lower case. It starts with a dot if it is called on the result of another call.
	name string
	args []string
	// receiver is the expression before the name's last dot.
	receiver string
}

func (s source) invocations() []invocation {
	const most = 500
	var all []invocation
	for at := 0; at < len(s.code) && len(all) < most; at++ {
		if s.code[at] != '(' {
			continue
		}
		start := strings.LastIndexFunc(s.code[:at], func(r rune) bool { return r < 0x80 && !isNameByte(byte(r)) && r != '.' && r != ':' }) + 1
		if name := strings.ToLower(strings.ReplaceAll(s.code[start:at], "::", ".")); name != "" {
			all = append(all, invocation{name[strings.LastIndexByte(name, ':')+1:], splitArguments(s.code[at+1:]), receiverIn(s.code[:at])})
		}
	}
	return all
}

func receiverIn(callee string) string {
	callee = callee[:max(strings.LastIndexByte(callee, '.'), 0)]
	depth := 0
	for i := len(callee) - 1; i >= 0; i-- {
		switch b := callee[i]; {
		case b == ')':
			depth++
		case b == '(' && depth > 0:
			depth--
		case depth == 0 && !isNameByte(b) && b != '.':
			return callee[i+1:]
		}
	}
	return callee
}

func isNameByte(b byte) bool {
	return b == '_' || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

// splitArguments reads up to the bracket that closes a call.
func splitArguments(code string) (args []string) {
	depth, start := 0, 0
	for i := range len(code) {
		switch code[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth < 0 {
				return append(args, code[start:i])
			}
		case ',':
			if depth == 0 {
				args, start = append(args, code[start:i]), i+1
			}
		}
	}
	return append(args, code[start:])
}

// resolve returns what was first assigned to a variable, and any other expression as it is.
func (s source) resolve(expression string) string {
	name := strings.TrimSpace(expression)
	if name == "" || strings.ContainsFunc(name, func(r rune) bool { return r >= 0x80 || !isNameByte(byte(r)) }) {
		return expression
	}
	for statement := range strings.FieldsFuncSeq(s.code, func(r rune) bool { return r == '\n' || r == ';' }) {
		left, right, assigns := strings.Cut(statement, "=")
		if words := strings.Fields(left); assigns && len(words) > 0 && len(words) <= 2 && words[len(words)-1] == name {
			return right
		}
	}
	return expression
}

var pairPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(«\d+»|\w+)\]?\s*(?::|=>?)\s*(\[[«»\d,\s]*\]|f?«\d+»|-?\d+|[\w$]+)`)
})

// pairs returns the keys and keyword arguments in a piece of the code that are given a plain value.
func (s source) pairs(code string) fields {
	var fs fields
	for _, pair := range pairPattern().FindAllStringSubmatch(code, maxPaths) {
		name, values := append(s.stringsIn(pair[1]), pair[1])[0], s.stringsIn(s.resolve(pair[2]))
		if _, err := strconv.Atoi(pair[2]); err == nil {
			values = []string{pair[2]}
		}
		fs.addValue(name, values)
	}
	return fs
}
