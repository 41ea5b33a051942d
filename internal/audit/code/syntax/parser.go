package syntax

type parser struct {
	source string
	python bool
	tokens []token
	// end is the token that closes the bracket being read.
	at, end int
	// lineHead is the token that begins the Python statement being read.
	lineHead int
	depth    int
	tooDeep  bool
	spare    []Node
}

func (p *parser) node(kind Kind, offset int32, text string, kids ...*Node) *Node {
	if len(p.spare) == 0 {
		p.spare = make([]Node, min(512, len(p.tokens)))
	}
	n := &p.spare[0]
	p.spare = p.spare[1:]
	n.Kind, n.Offset, n.Text = kind, offset, text
	list := children{parent: n}
	for _, kid := range kids {
		if kid == nil {
			kid = p.node(Block, offset, "")
		}
		list.add(kid)
	}
	return n
}

func (p *parser) list(kind Kind) children {
	return children{parent: p.node(kind, p.offset(), "")}
}

// done reports whether the bracket, or the Python statement, is at its end.
func (p *parser) done() bool {
	return p.at >= p.end || p.python && p.tokens[p.at].first && p.at != p.lineHead
}

func (p *parser) kind() tokenKind {
	if p.done() {
		return endOfText
	}
	return p.tokens[p.at].kind
}

func (p *parser) offset() int32 { return p.tokens[min(p.at, p.end)].start }

// textAt is empty for strings, so that none is taken for a keyword.
func (p *parser) textAt(i int) string {
	if i >= p.end {
		return ""
	}
	t := &p.tokens[i]
	if t.kind == quoted || t.kind == raw {
		return ""
	}
	return p.source[t.start:t.end]
}

func (p *parser) text() string {
	if p.done() {
		return ""
	}
	return p.textAt(p.at)
}

func (p *parser) accept(text string) bool {
	if p.text() != text {
		return false
	}
	p.at++
	return true
}

// skip passes one token, or one whole bracket.
func (p *parser) skip() {
	if p.at < p.end {
		p.at = max(p.at, int(p.tokens[p.at].partner)) + 1
	}
}

// take returns the next token's text, and passes it.
func (p *parser) take() string {
	if p.done() {
		return ""
	}
	t := p.tokens[p.at]
	p.skip()
	if t.kind == quoted {
		return Unescape(p.source[t.start:t.end])
	}
	return p.source[t.start:t.end]
}

// descend bounds recursion. When it returns true, the caller lowers depth again.
func (p *parser) descend() bool {
	if p.depth >= 2*maxDepth {
		p.tooDeep = true
		p.skip()
		return false
	}
	p.depth++
	return true
}

// inside calls read until the bracket that opens here is used up.
func (p *parser) inside(read func()) {
	if kind := p.kind(); kind != opening && kind != template || !p.descend() {
		return
	}
	outer := p.end
	p.end = int(p.tokens[p.at].partner)
	for p.at++; p.at < p.end; {
		before := p.at
		if read(); p.at == before {
			p.skip()
		}
	}
	p.at, p.end = p.end+1, outer
	p.depth--
}

// bind is the assignment of a value to a name.
func (p *parser) bind(name string, value *Node) *Node {
	if value == nil {
		return nil
	}
	return p.node(Assign, value.Offset, "let", p.node(Name, value.Offset, name), value)
}
