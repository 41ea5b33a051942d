package syntax

// parameters reads each as a pattern, or as an Assign if it has a default. Types are passed over.
func (p *parser) parameters() *Node {
	list := p.list(List)
	p.inside(func() {
		for p.accept("private") || p.accept("public") || p.accept("readonly") {
			continue
		}
		isRest := p.accept("...") || p.accept("*")
		parameter := p.pattern()
		if parameter == nil {
			return
		}
		if isRest {
			parameter = p.node(Spread, parameter.Offset, "", parameter)
		}
		if p.accept("?"); p.accept(":") {
			if typ := p.text(); typ == "int" || typ == "float" || typ == "number" {
				parameter = p.node(Pair, parameter.Offset, "number", parameter)
			}
			p.skipType()
		}
		for !p.done() && p.text() != "," && p.text() != "=" {
			p.skip()
		}
		if p.accept("=") {
			parameter = p.node(Assign, parameter.Offset, "let", parameter, p.expression())
		}
		list.add(parameter)
	})
	return list.parent
}

func (p *parser) function() (name string, function *Node) {
	p.at++
	p.accept("*")
	if name = "default"; p.kind() == word {
		name = p.take()
	}
	return name, p.method()
}

// method reads what follows a function's name.
func (p *parser) method() *Node {
	offset := p.offset()
	if p.text() == "<" {
		p.skipTypeArguments("(")
	}
	parameters := p.parameters()
	if p.accept(":") {
		p.skipType()
	}
	var body *Node
	if p.text() == "{" {
		body = p.body(Block)
	}
	return p.node(Func, offset, "", parameters, body)
}

func (p *parser) arrowAhead() bool {
	start := p.at
	if p.skip(); p.accept(":") {
		p.skipType()
	}
	found := p.text() == "=>"
	p.at = start
	return found
}

func (p *parser) arrowBody() *Node {
	if p.text() == "{" {
		return p.body(Block)
	}
	return p.node(Return, p.offset(), "", p.expression())
}

func (p *parser) class() (name string, class *Node) {
	offset := p.offset()
	p.at++
	name = p.text()
	for !p.done() && p.text() != "{" && p.text() != ";" {
		p.skip()
	}
	members := p.list(Block)
	p.inside(func() {
		if p.kind() != word {
			return
		}
		member := p.take()
		if p.text() == "(" || p.text() == "<" {
			members.add(p.bind(member, p.method()))
			return
		}
		if p.accept("?"); p.accept(":") {
			p.skipType()
		}
		if p.accept("=") {
			members.add(p.bind(member, p.expression()))
		}
	})
	return name, p.node(Class, offset, name, members.parent)
}

// property reads one member of an object or of an object's pattern.
func (p *parser) property() *Node {
	offset := p.offset()
	switch {
	case p.text() == "...":
		return p.expression()
	case p.text() == "[":
		key := p.items(p.list(Block))
		p.accept(":")
		return p.node(Pair, offset, "", p.expression(), key)
	case p.kind() == operation || p.kind() == opening:
		return nil
	}
	key := p.take()
	switch {
	case p.accept(":"):
		return p.node(Pair, offset, key, p.expression())
	case p.text() == "(":
		return p.node(Pair, offset, key, p.method())
	case p.kind() == word: // after "async" or "get"
		return nil
	}
	return p.node(Pair, offset, key, p.afterOperand(p.node(Name, offset, key)))
}
