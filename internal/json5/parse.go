package json5

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxDepth keeps a hostile document from exhausting the stack.
	maxDepth      = 1000
	endOfInput    = -1
	byteOrderMark = '\uFEFF'
)

// Parse reads a document. Its error is a [*SyntaxError].
func Parse(src []byte) (*Node, error) {
	p := parser{src: src}
	if len(src) >= 2 && (src[0] == 0 || src[1] == 0 || src[0] >= 0xFE && src[1] >= 0xFE) {
		return nil, p.errorAt(0, "the text looks like UTF-16; save it as UTF-8")
	}
	root, err := p.value(0)
	if err != nil {
		return nil, err
	}
	if err := p.skipBlanks(); err != nil {
		return nil, err
	}
	if p.peek() != endOfInput {
		return nil, p.expected("the end of the text")
	}
	return root, nil
}

type parser struct {
	src []byte
	pos int
}

func (p *parser) peek() rune {
	if p.pos >= len(p.src) {
		return endOfInput
	}
	r, _ := utf8.DecodeRune(p.src[p.pos:])
	return r
}

func (p *parser) next() rune {
	r := p.peek()
	_, size := utf8.DecodeRune(p.src[p.pos:])
	p.pos += size
	return r
}

func (p *parser) accept(text string) bool {
	if !bytes.HasPrefix(p.src[p.pos:], []byte(text)) {
		return false
	}
	p.pos += len(text)
	return true
}

// skipBlanks moves past white space and comments.
func (p *parser) skipBlanks() error {
	for {
		start := p.pos
		switch {
		case isSpace(p.peek()):
			p.next()
		case p.accept("//"):
			for r := p.peek(); r != endOfInput && !isLineBreak(r); r = p.peek() {
				p.next()
			}
		case p.accept("/*"):
			length := bytes.Index(p.src[p.pos:], []byte("*/"))
			if length < 0 {
				return p.errorAt(start, "this comment is never closed")
			}
			p.pos += length + len("*/")
		default:
			return nil
		}
	}
}

func (p *parser) value(depth int) (*Node, error) {
	if err := p.skipBlanks(); err != nil {
		return nil, err
	}
	node := &Node{Start: p.pos}
	var err error
	switch {
	case depth > maxDepth:
		err = p.errorAt(p.pos, "values are nested too deeply")
	case p.accept("{"):
		node.Kind = Object
		err = p.items(node, "}", depth)
	case p.accept("["):
		node.Kind = Array
		err = p.items(node, "]", depth)
	default:
		node.scalar, err = p.scalar()
	}
	node.End = p.pos
	return node, err
}

func (p *parser) items(container *Node, closer string, depth int) error {
	for separated := true; ; {
		if err := p.skipBlanks(); err != nil {
			return err
		}
		switch {
		case p.accept(closer):
			return nil
		case p.peek() == endOfInput:
			return p.errorAt(container.Start, fmt.Sprintf("this '%c' is never closed", p.src[container.Start]))
		case !separated:
			return p.expected("',' or '" + closer + "'")
		}
		item, err := p.item(container.Kind, depth)
		if err != nil {
			return err
		}
		container.Items = append(container.Items, item)
		separated = item.comma != 0
	}
}

func (p *parser) item(container Kind, depth int) (item Item, err error) {
	item.Start = p.pos
	if container == Object {
		if item.Key, err = p.key(); err != nil {
			return item, err
		}
		if err = p.skipBlanks(); err != nil {
			return item, err
		}
		if !p.accept(":") {
			return item, p.expected("':'")
		}
	}
	if item.Value, err = p.value(depth + 1); err != nil {
		return item, err
	}
	if err = p.skipBlanks(); err == nil && p.accept(",") {
		item.comma = p.pos - 1
	}
	return item, err
}

// expected quotes one character at most, since the document may hold secrets.
func (p *parser) expected(what string) error {
	found := fmt.Sprintf("%q", p.peek())
	switch p.peek() {
	case endOfInput:
		found = "the end of the text"
	case '“', '”', '‘', '’':
		found += "; use straight quotes"
	}
	return p.errorAt(p.pos, "expected "+what+", found "+found)
}

func (p *parser) errorAt(offset int, problem string) error {
	before := strings.TrimPrefix(string(p.src[:offset]), string(byteOrderMark))
	err := &SyntaxError{Line: 1, Column: 1, Problem: problem}
	for _, r := range strings.ReplaceAll(before, "\r\n", "\n") {
		err.Column++
		if isLineBreak(r) {
			err.Line, err.Column = err.Line+1, 1
		}
	}
	return err
}

func isLineBreak(r rune) bool {
	return r == '\n' || r == '\r' || r == '\u2028' || r == '\u2029'
}

func isSpace(r rune) bool {
	return isLineBreak(r) || r == '\t' || r == '\v' || r == '\f' || r == byteOrderMark || unicode.Is(unicode.Zs, r)
}
