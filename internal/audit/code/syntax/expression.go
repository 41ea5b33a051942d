package syntax

// expression returns nil, and may pass nothing, where none begins.
func (p *parser) expression() *Node {
	if !p.descend() {
		return nil
	}
	n := p.binary(1)
	if n != nil {
		n = p.afterOperand(n)
	}
	p.depth--
	return n
}

func (p *parser) afterOperand(n *Node) *Node {
	switch op := p.text(); {
	case op == "?" && !p.python:
		p.at++
		yes := p.expression()
		p.accept(":")
		return p.node(Block, n.Offset, "", p.node(Test, n.Offset, "", n), p.node(Choice, n.Offset, "", yes, p.expression()))
	case op == "if" && p.python:
		p.at++
		test := p.node(Test, n.Offset, "", p.binary(1))
		p.accept("else")
		return p.node(Block, n.Offset, "", test, p.node(Choice, n.Offset, "", n, p.expression()))
	case op == ":=" || !p.python && (op == "=" || op == "||=" || op == "??="):
		p.at++
		return p.node(Assign, n.Offset, "=", n, p.expression())
	case op == "+=" || op == "|=" || op == "^=" || op == "/=":
		p.at++
		return p.node(Assign, n.Offset, "+=", n, p.expression())
	}
	return n
}

func (p *parser) precedence(op string) (int, Kind) {
	switch op {
	case "||", "??", "or":
		return 1, Choice
	case "&&", "and":
		return 2, Block
	case "==", "!=", "===", "!==", "<", ">", "<=", ">=", "in", "instanceof":
		return 3, Compare
	case "not", "is":
		if p.python {
			return 3, Compare
		}
	case "+":
		return 4, Join
	case "-", "|", "&", "^", "-=", "*=":
		return 4, Binary
	case "/", "%", "*", "**":
		return 5, Binary
	}
	return 0, Binary
}

// binary gathers a run of one operator under one node, so that a long sum is not a deep tree.
func (p *parser) binary(least int) *Node {
	left := p.unary()
	for left != nil {
		op := p.text()
		level, kind := p.precedence(op)
		if level < least {
			break
		}
		run := children{parent: p.node(kind, left.Offset, op)}
		run.add(left)
		for p.accept(op) {
			if op == "not" {
				p.accept("in")
			}
			run.add(p.binary(level + 1))
		}
		left = run.parent
	}
	return left
}

func (p *parser) unary() *Node {
	for {
		switch p.text() {
		case "!", "-", "+", "~", "++", "--", "await", "yield", "async":
		case "new", "typeof", "void", "delete":
			if p.python {
				return p.postfix(p.primary())
			}
		case "not":
			if !p.python {
				return p.postfix(p.primary())
			}
		case "...", "*", "**":
			p.at++
			return p.node(Spread, p.offset(), "", p.expression())
		default:
			return p.postfix(p.primary())
		}
		p.at++
	}
}

func (p *parser) postfix(n *Node) *Node {
	for n != nil {
		switch text := p.text(); {
		case text == "." || text == "?.":
			if p.at++; p.kind() == word {
				n = p.node(Member, n.Offset, p.take(), n)
			}
		case text == "(":
			call := children{parent: p.node(Call, n.Offset, "")}
			call.add(n)
			n = p.items(call)
		case text == "[":
			slice := p.sliceAhead()
			key := p.items(p.list(List))
			if key.First != nil && key.First.Next == nil {
				key = key.First
			}
			n = p.node(Index, n.Offset, slice, n, key)
		case p.python:
			return n
		case p.kind() == template && !p.tokens[p.at].first:
			n = p.node(Call, n.Offset, "tag", n, p.primary())
		case text == "as" || text == "satisfies":
			p.at++
			p.skipType()
		case (text == "!" || text == "++" || text == "--") && !p.tokens[p.at].first:
			p.at++
		case text != "<" || !p.skipTypeArguments("("):
			return n
		}
	}
	return n
}

func (p *parser) primary() *Node {
	offset := p.offset()
	switch p.kind() {
	case number:
		return p.node(Literal, offset, p.take())
	case quoted, raw, template:
		return p.strings()
	case opening:
		return p.bracket()
	case word:
		switch text := p.text(); {
		case p.python && text == "lambda":
			return p.lambda()
		case p.python && (text == "for" || text == "if" || text == "else" || text == "in" || text == "as"):
			return nil
		case !p.python && text == "function":
			_, function := p.function()
			return function
		case !p.python && text == "class":
			_, class := p.class()
			return class
		}
		name := p.node(Name, offset, p.take())
		if !p.python && p.accept("=>") {
			return p.node(Func, offset, "", p.node(List, offset, "", name), p.arrowBody())
		}
		return name
	}
	return nil
}

// strings reads a string or a template, and in Python those that follow it.
func (p *parser) strings() *Node {
	isString := func() bool { return p.kind() == quoted || p.kind() == raw || p.kind() == template }
	parts := p.list(Join)
	for more := true; more; more = p.python && isString() {
		if p.kind() != template {
			parts.add(p.node(Literal, p.offset(), p.take()))
			continue
		}
		p.inside(func() {
			if p.kind() != opening {
				parts.add(p.node(Literal, p.offset(), p.take()))
			} else if value := p.items(p.list(List)).First; value != nil {
				value.Next = nil // the rest is its format
				parts.add(value)
			}
		})
	}
	if only := parts.parent.First; only != nil && only.Next == nil && only.Kind == Literal {
		return only
	}
	return parts.parent
}

func (p *parser) bracket() *Node {
	switch p.text() {
	case "[":
		return p.items(p.list(List))
	case "{":
		return p.dict()
	}
	if !p.python && p.arrowAhead() {
		offset, parameters := p.offset(), p.parameters()
		if p.accept(":") {
			p.skipType()
		}
		p.accept("=>")
		return p.node(Func, offset, "", parameters, p.arrowBody())
	}
	isTuple := p.textAt(int(p.tokens[p.at].partner)-1) == ","
	group := p.items(p.list(List))
	if group.First != nil && group.First.Next == nil && !isTuple {
		return group.First
	}
	if !p.python {
		group.Kind = Block
	}
	return group
}

// items reads the arguments or items in a bracket.
func (p *parser) items(list children) *Node {
	p.inside(func() {
		if p.python && p.kind() == word && p.textAt(p.at+1) == "=" {
			offset, keyword := p.offset(), p.take()
			p.at++
			list.add(p.node(Pair, offset, keyword, p.expression()))
			return
		}
		item := p.comprehension(p.expression())
		if p.python && item != nil && p.accept("as") {
			item = p.node(Assign, item.Offset, "=", p.unary(), item)
		}
		list.add(item)
	})
	return list.parent
}

func (p *parser) dict() *Node {
	pairs := p.list(Dict)
	p.inside(func() {
		if p.python {
			pairs.add(p.comprehension(p.pythonPair()))
		} else {
			pairs.add(p.property())
		}
	})
	return pairs.parent
}
