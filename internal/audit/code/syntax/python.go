package syntax

// pythonBlock reads the statements that begin at or beyond a column.
func (p *parser) pythonBlock(kind Kind, column uint16) *Node {
	block := p.list(kind)
	if !p.descend() {
		return block.parent
	}
	for decorator := ""; p.at < p.end && (!p.tokens[p.at].first || p.tokens[p.at].column >= column); {
		if p.tokens[p.at].first {
			p.lineHead = p.at
		}
		before := p.at
		if p.accept("@") {
			decorator = lastName(p.expression())
			continue
		}
		p.accept("async")
		block.add(p.pythonStatement(decorator))
		if decorator = ""; p.at == before {
			p.skip()
		}
	}
	p.depth--
	return block.parent
}

func lastName(n *Node) string {
	for n != nil && n.Kind == Call {
		n = n.First
	}
	if n == nil {
		return ""
	}
	return n.Text
}

// suite reads the body of the statement that began the current line.
func (p *parser) suite(kind Kind) *Node {
	for !p.done() && !p.accept(":") {
		p.skip()
	}
	return p.pythonBlock(kind, p.tokens[p.lineHead].column+1)
}

func (p *parser) pythonStatement(decorator string) *Node {
	offset := p.offset()
	switch keyword := p.text(); keyword {
	case "def":
		p.at++
		name := p.take()
		return p.bind(name, p.node(Func, offset, decorator, p.parameters(), p.suite(Block)))
	case "class":
		p.at++
		name := p.take()
		return p.bind(name, p.node(Class, offset, name, p.suite(Block)))
	case "if", "elif", "while":
		p.at++
		return p.node(Block, offset, keyword, p.node(Test, offset, "", p.expression()), p.suite(Branch))
	case "assert":
		p.at++
		return p.node(Test, offset, "", p.expression())
	case "else", "try", "except", "finally":
		return p.suite(Branch)
	case "for":
		p.at++
		return p.node(Each, offset, "", p.loopTarget(), p.tuple(), p.suite(Branch))
	case "with":
		return p.with()
	case "return", "yield":
		p.at++
		return p.node(Return, offset, "", p.tuple())
	case "import", "from":
		return p.pythonImport()
	case "global", "nonlocal", "raise", "del":
		p.at++
		return p.tuple()
	}
	return p.pythonAssignment()
}

func (p *parser) pythonAssignment() *Node {
	n := p.tuple()
	if n != nil && p.accept(":") {
		p.binary(1)
	}
	for n != nil && p.accept("=") {
		if value := p.tuple(); p.text() == "=" {
			n = value
		} else {
			return p.node(Assign, n.Offset, "=", n, value)
		}
	}
	return n
}

func (p *parser) tuple() *Node {
	first := p.expression()
	if first == nil || p.text() != "," {
		return first
	}
	items := p.list(List)
	for items.add(first); p.accept(","); {
		items.add(p.expression())
	}
	return items.parent
}

// loopTarget reads up to and past "in".
func (p *parser) loopTarget() *Node {
	names := p.list(List)
	for more := true; more; more = p.accept(",") {
		names.add(p.unary())
	}
	p.accept("in")
	if only := names.parent.First; only != nil && only.Next == nil {
		return only
	}
	return names.parent
}

func (p *parser) with() *Node {
	block := p.list(Block)
	for more := p.accept("with"); more; more = p.accept(",") {
		item := p.expression()
		if item != nil && p.accept("as") {
			item = p.node(Assign, item.Offset, "=", p.unary(), item)
		}
		block.add(item)
	}
	block.add(p.suite(Block))
	return block.parent
}

func (p *parser) dottedName() string {
	from, to := p.offset(), p.offset()
	for last := "."; p.text() == "." || p.text() == "..." || p.kind() == word && last[0] == '.' && p.text() != "import"; p.at++ {
		last, to = p.text(), p.tokens[p.at].end
	}
	return p.source[from:to]
}

func (p *parser) pythonImport() *Node {
	block, offset := p.list(Block), p.offset()
	if p.take() == "import" {
		for more := true; more; more = p.accept(",") {
			module := p.dottedName()
			if p.accept("as") {
				block.add(p.bind(p.take(), p.node(Import, offset, module)))
			} else {
				block.add(p.node(Import, offset, module))
				top := module[:indexFrom(module, 0, ".")]
				block.add(p.bind(top, p.node(Import, offset, top)))
			}
		}
		return block.parent
	}
	module := p.dottedName()
	p.accept("import")
	if p.text() == "(" {
		p.inside(func() { block.add(p.importedName(module, offset)) })
		return block.parent
	}
	for more := true; more; more = p.accept(",") {
		block.add(p.importedName(module, offset))
	}
	return block.parent
}

// importedName reads "name" or "name as other". A star binds all of the module's names.
func (p *parser) importedName(module string, offset int32) *Node {
	if p.accept("*") {
		return p.bind("*", p.node(Import, offset, module))
	}
	if p.kind() != word {
		return nil
	}
	name := p.take()
	value := p.node(Member, offset, name, p.node(Import, offset, module))
	if p.accept("as") {
		name = p.take()
	}
	return p.bind(name, value)
}

func (p *parser) lambda() *Node {
	offset, names := p.offset(), p.list(List)
	for p.at++; !p.done() && !p.accept(":"); p.skip() {
		if p.kind() == word {
			names.add(p.node(Name, p.offset(), p.text()))
		}
	}
	return p.node(Func, offset, "", names.parent, p.node(Return, offset, "", p.expression()))
}

func (p *parser) pythonPair() *Node {
	key := p.expression()
	if key == nil || !p.accept(":") {
		return key
	}
	if key.Kind == Literal {
		return p.node(Pair, key.Offset, key.Text, p.expression())
	}
	return p.node(Pair, key.Offset, "", p.expression(), key)
}

// comprehension wraps an item in the loops and tests that follow it.
func (p *parser) comprehension(item *Node) *Node {
	if !p.python || item == nil || p.text() != "for" && p.text() != "if" || !p.descend() {
		return item
	}
	if p.take() == "for" {
		item = p.node(Each, item.Offset, "", p.loopTarget(), p.binary(1), p.comprehension(item))
	} else {
		item = p.node(Block, item.Offset, "", p.node(Test, item.Offset, "", p.binary(1)), p.comprehension(item))
	}
	p.depth--
	return item
}

// sliceAhead tells Python's slices from an index, at the opening bracket.
func (p *parser) sliceAhead() string {
	end := int(p.tokens[p.at].partner)
	if p.source[p.tokens[p.at].end:p.tokens[end].start] == Backwards {
		return Backwards
	}
	for i := p.at + 1; p.python && i < end; i = max(i, int(p.tokens[i].partner)) + 1 {
		if p.textAt(i) == ":" {
			return Slice
		}
	}
	return ""
}
