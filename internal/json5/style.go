package json5

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

var plainKey = regexp.MustCompile(`^[A-Za-z_$][A-Za-z0-9_$]*$`)

// style is how a document is written. What it shows no example of is written as in plain JSON.
type style struct {
	newline string
	// indent is one level of indentation.
	indent        string
	multiline     bool
	quote         rune
	bareKeys      bool
	trailingComma bool
}

func styleOf(src []byte, root *Node) style {
	s := style{newline: "\n", indent: "  ", quote: '"'}
	if i := bytes.IndexAny(src, "\r\n"); i >= 0 && src[i] == '\r' {
		s.newline = "\r"
		if bytes.HasPrefix(src[i:], []byte("\r\n")) {
			s.newline = "\r\n"
		}
	}
	s.multiline = len(root.Items) == 0 || bytes.ContainsAny(src[root.Start:root.End], "\r\n")
	for _, item := range root.Items {
		s.trailingComma = item.comma != 0
		s.bareKeys = s.bareKeys || root.Kind == Object && !isQuote(rune(src[item.Start]))
		if startsLine(src, item.Start) {
			s.indent = strings.TrimPrefix(indentAt(src, item.Start), indentAt(src, root.Start))
		}
	}
	if text := firstString(root); text != nil {
		s.quote = rune(src[text.Start])
	}
	return s
}

func firstString(n *Node) *Node {
	if _, ok := n.scalar.(string); ok {
		return n
	}
	for _, item := range n.Items {
		if text := firstString(item.Value); text != nil {
			return text
		}
	}
	return nil
}

// inline returns the style for text that must stay on one line.
func (s style) inline() style {
	s.multiline = false
	return s
}

// item writes an item of a container whose line is indented by margin. json is the source of the item.
func (s style) item(container Kind, item Item, json []byte, margin string) string {
	value := s.value(item.Value, json, margin)
	switch {
	case container == Array:
		return value
	case s.bareKeys && plainKey.MatchString(item.Key):
		return item.Key + ": " + value
	default:
		return s.quoted(item.Key) + ": " + value
	}
}

func (s style) value(n *Node, json []byte, margin string) string {
	if text, ok := n.scalar.(string); ok {
		return s.quoted(text)
	}
	if len(n.Items) == 0 {
		return string(json[n.Start:n.End])
	}
	if n.Kind == Array {
		s = s.inline()
	}
	items := make([]string, len(n.Items))
	for i, item := range n.Items {
		items[i] = s.item(n.Kind, item, json, margin+s.indent)
	}
	switch {
	case n.Kind == Array:
		return "[" + strings.Join(items, ", ") + "]"
	case !s.multiline:
		return "{ " + strings.Join(items, ", ") + " }"
	}
	lineStart := s.newline + margin + s.indent
	return "{" + lineStart + strings.Join(items, ","+lineStart) + commaIf(s.trailingComma) + s.newline + margin + "}"
}

func (s style) quoted(text string) string {
	var out strings.Builder
	out.WriteRune(s.quote)
	for _, r := range text {
		switch {
		case r == s.quote || r == '\\':
			out.WriteString(`\` + string(r))
		case unicode.IsControl(r) || isLineBreak(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	out.WriteRune(s.quote)
	return out.String()
}

func commaIf(wanted bool) string {
	if wanted {
		return ","
	}
	return ""
}
