package secret

import (
	"cmp"
	"strings"
)

// A field is a setting with a secret's name.
type field struct {
	name, value string
	// service is the one that the enclosing objects or section mention.
	service string
}

// fields reads .env, JSON, JSON5, YAML, TOML and INI alike. It needs no valid syntax,
// since a file with a mistake in it, or a line that is commented out, still holds real secrets.
func fields(text string) []field {
	var found []field
	nesting := nesting{text: text}
	done := 0
	for a := range assignments(text) {
		if a.rest < done {
			continue
		}
		nesting.enter(a)
		if roleOf(a.name) == plain || strings.HasPrefix(text[a.rest:], "{") {
			continue
		}
		start, end, quoted := a.value(text)
		if !quoted && len(nesting.objects) == 0 {
			end = lineValueEnd(text, start)
		}
		value := text[start:end]
		if quoted && text[end] == '"' {
			value = unescape(value)
		}
		done = end
		found = append(found, field{a.name, value, nesting.service()})
	}
	return found
}

func lineValueEnd(text string, start int) int {
	value, _, _ := strings.Cut(text[start:tokenEnd(text, start, func(c byte) bool { return c != '\n' })], " #")
	return start + len(strings.TrimRight(value, " \t\r"))
}

// nesting follows which services the braces, indentation and section around a place mention.
type nesting struct {
	text          string
	at, lineStart int
	inString      bool

	lastName string
	objects  []string
	blocks   []block
	section  string
}

type block struct {
	indent  int
	service string
}

func (n *nesting) enter(a assignment) {
	n.advance(a.rest)
	n.lastName = a.name
	if len(n.objects) > 0 {
		return
	}
	indent := skip(n.text, n.lineStart, isBlank) - n.lineStart
	for len(n.blocks) > 0 && n.blocks[len(n.blocks)-1].indent >= indent {
		n.blocks = n.blocks[:len(n.blocks)-1]
	}
	n.blocks = append(n.blocks, block{indent, cmp.Or(serviceIn(a.name), n.service())})
}

func (n *nesting) advance(to int) {
	for ; n.at < to; n.at++ {
		switch c := n.text[n.at]; {
		case c == '\n':
			n.lineStart, n.inString = n.at+1, false
		case c == '"':
			n.inString = !n.inString
		case n.inString && c == '\\':
			n.at++
		case n.inString:
		case c == '{':
			n.objects = append(n.objects, cmp.Or(serviceIn(n.lastName), n.service()))
			n.lastName = ""
		case c == '}' && len(n.objects) > 0:
			n.objects, n.lastName = n.objects[:len(n.objects)-1], ""
		case c == '[' && n.at == n.lineStart:
			n.section, n.blocks = serviceIn(n.text[n.at:skip(n.text, n.at+1, isDotted)]), nil
		}
	}
}

func (n *nesting) service() string {
	switch {
	case len(n.objects) > 0:
		return n.objects[len(n.objects)-1]
	case len(n.blocks) > 0:
		return n.blocks[len(n.blocks)-1].service
	}
	return n.section
}
