package syntax

// statements reads up to the end of the text or bracket.
func (p *parser) statements(kind Kind) *Node {
	block := p.list(kind)
	for !p.done() {
		before := p.at
		if block.add(p.statement()); p.at == before {
			p.skip()
		}
	}
	return block.parent
}

// body reads a block in braces, or one statement.
func (p *parser) body(kind Kind) *Node {
	if p.text() != "{" {
		return p.node(kind, p.offset(), "", p.statement())
	}
	var block *Node
	p.inside(func() { block = p.statements(kind) })
	return block
}

func (p *parser) statement() *Node {
	if !p.descend() {
		return nil
	}
	n := p.bareStatement()
	p.depth--
	return n
}

func (p *parser) bareStatement() *Node {
	offset := p.offset()
	switch keyword := p.text(); keyword {
	case "{":
		return p.body(Block)
	case "const", "let", "var":
		return p.declaration()
	case "function":
		return p.bind(p.function())
	case "class":
		return p.bind(p.class())
	case "if", "while", "switch":
		p.at++
		return p.node(Block, offset, keyword, p.node(Test, offset, "", p.items(p.list(Block))), p.body(Branch))
	case "else", "try", "catch", "finally", "do":
		if p.at++; keyword == "catch" && p.text() == "(" {
			p.skip()
		}
		if p.text() == "if" {
			return nil
		}
		return p.body(Branch)
	case "for":
		return p.loop()
	case "return":
		p.at++
		return p.node(Return, offset, "", p.expression())
	case "throw", "case", "async", "declare", "abstract":
		p.at++
		return nil
	case "export":
		return p.export()
	case "import":
		if next := p.textAt(p.at + 1); next != "(" && next != "." {
			return p.importStatement()
		}
	case "interface", "enum", "type":
		if p.at+1 < p.end && p.tokens[p.at+1].kind == word {
			p.skipTypeDeclaration()
			return nil
		}
	}
	return p.expression()
}

func (p *parser) declaration() *Node {
	block := p.list(Block)
	for p.at++; ; {
		offset, target := p.offset(), p.pattern()
		if p.accept(":") {
			p.skipType()
		}
		var value *Node
		if p.accept("=") {
			value = p.expression()
		}
		if block.add(p.node(Assign, offset, "let", target, value)); !p.accept(",") {
			return block.parent
		}
	}
}

// pattern reads a name, or a list or object that takes a value apart.
func (p *parser) pattern() *Node {
	switch {
	case p.text() == "{":
		return p.dict()
	case p.kind() == opening:
		return p.items(p.list(List))
	case p.kind() == word:
		return p.node(Name, p.offset(), p.take())
	}
	return nil
}

func (p *parser) loop() *Node {
	offset := p.offset()
	p.at++
	p.accept("await")
	var target, over *Node
	head := p.list(Block)
	p.inside(func() {
		start := p.at
		_ = p.accept("const") || p.accept("let") || p.accept("var")
		if p.skip(); target == nil && (p.text() == "of" || p.text() == "in") {
			p.at = start
			_ = p.accept("const") || p.accept("let") || p.accept("var")
			target = p.pattern()
			p.skip()
			over = p.expression()
			return
		}
		p.at = start
		head.add(p.statement())
	})
	if target == nil {
		head.add(p.body(Branch))
		return head.parent
	}
	return p.node(Each, offset, "", target, over, p.body(Branch))
}

func (p *parser) export() *Node {
	p.at++
	if p.accept("default") {
		p.accept("async")
		if p.text() != "function" {
			return p.bind("default", p.expression())
		}
		name, function := p.function()
		return p.node(Block, function.Offset, "", p.bind(name, function), p.bind("default", p.node(Name, function.Offset, name)))
	}
	if p.text() == "{" || p.text() == "*" {
		p.at--
		return p.importStatement()
	}
	return nil
}

// importStatement also reads an export of another module's names.
func (p *parser) importStatement() *Node {
	block, offset := p.list(Block), p.offset()
	p.at++
	names := p.at
	for !p.done() && p.kind() != quoted && p.text() != ";" && p.text() != "=" && p.at-names < 1000 {
		isList := p.text() == "{"
		if p.skip(); isList && p.text() != "from" {
			break
		}
	}
	if p.kind() != quoted {
		return nil
	}
	last, module := p.at, p.take()
	block.add(p.node(Import, offset, module))
	for p.at = names; p.at < last; {
		switch text := p.text(); {
		case text == "{":
			p.inside(func() { block.add(p.importedName(module, offset)) })
		case text == "*" && p.textAt(p.at+1) != "as":
			block.add(p.importedName(module, offset))
		case p.kind() == word && text != "from" && text != "as" && text != "type":
			block.add(p.bind(p.take(), p.node(Import, offset, module)))
		default:
			p.skip()
		}
	}
	p.at = last + 1
	return block.parent
}
