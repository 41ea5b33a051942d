package syntax

// maxTypeTokens bounds the look ahead, which would otherwise make a line of "<" slow.
const maxTypeTokens = 64

// skipType passes a TypeScript type.
func (p *parser) skipType() {
	for range maxTypeTokens {
		for p.accept("|") || p.accept("typeof") || p.accept("keyof") || p.accept("readonly") || p.accept("asserts") {
			continue
		}
		if p.done() || p.kind() == operation {
			return
		}
		mayBeFunction := p.text() == "("
		p.skip()
		if p.text() == "<" {
			p.skipTypeArguments("")
		}
		for p.text() == "[" && !p.tokens[p.at].first {
			p.skip()
		}
		switch text := p.text(); {
		case text == "|" || text == "&" || text == "." || text == "is" || text == "=>" && mayBeFunction:
			p.at++
		default:
			return
		}
	}
}

// skipTypeArguments passes "<…>", if that is what stands here and the given token, if any, follows it.
func (p *parser) skipTypeArguments(before string) bool {
	start, depth := p.at, 0
	for n := 0; n < maxTypeTokens && !p.done(); n++ {
		text := p.text()
		if text == ";" || text == "&&" || text == "||" {
			break
		}
		switch p.skip(); text {
		case "<":
			depth++
		case ">":
			depth--
		}
		if depth == 0 {
			if before == "" || p.text() == before {
				return true
			}
			break
		}
	}
	p.at = start
	return false
}

func (p *parser) skipTypeDeclaration() {
	for n := 0; n < maxTypeTokens && !p.done(); n++ {
		text := p.text()
		if p.skip(); text == "=" {
			p.skipType()
		}
		if text == "=" || text == "{" || text == ";" {
			return
		}
	}
}
