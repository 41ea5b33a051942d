package json5

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

const (
	decimalDigits = "0123456789"
	hexDigits     = decimalDigits + "abcdefABCDEF"
)

func (p *parser) scalar() (any, error) {
	switch r := p.peek(); {
	case isQuote(r):
		return p.quoted()
	case p.accept("true"):
		return true, nil
	case p.accept("false"):
		return false, nil
	case p.accept("null"):
		return nil, nil
	case p.accept("-"):
		magnitude, err := p.magnitude()
		return -magnitude, err
	default:
		p.accept("+")
		return p.magnitude()
	}
}

// magnitude reads a number without its sign. One that is too large is infinite, as in JavaScript.
func (p *parser) magnitude() (float64, error) {
	start := p.pos
	switch {
	case p.accept("Infinity"):
		return math.Inf(1), nil
	case p.accept("NaN"):
		return math.NaN(), nil
	case p.accept("0x") || p.accept("0X"):
		if p.digits(hexDigits) == 0 {
			return 0, p.expected("a hexadecimal digit")
		}
		number, _ := strconv.ParseFloat(string(p.src[start:p.pos])+"p0", 64)
		return number, nil
	}
	count := p.digits(decimalDigits)
	if count > 1 && p.src[start] == '0' {
		return 0, p.errorAt(start, "a number cannot start with 0")
	}
	if p.accept(".") {
		count += p.digits(decimalDigits)
	}
	if count == 0 {
		p.pos = start
		return 0, p.expected("a value")
	}
	if p.accept("e") || p.accept("E") {
		if !p.accept("+") {
			p.accept("-")
		}
		if p.digits(decimalDigits) == 0 {
			return 0, p.expected("a digit")
		}
	}
	number, _ := strconv.ParseFloat(string(p.src[start:p.pos]), 64)
	return number, nil
}

func (p *parser) digits(alphabet string) int {
	start := p.pos
	for strings.ContainsRune(alphabet, p.peek()) {
		p.next()
	}
	return p.pos - start
}

func (p *parser) key() (string, error) {
	if isQuote(p.peek()) {
		return p.quoted()
	}
	var name strings.Builder
	for {
		start := p.pos
		r := p.next()
		if r == '\\' && p.accept("u") {
			r, _ = p.hex(4)
		}
		if !isNameCharacter(r, name.Len() == 0) {
			p.pos = start
			break
		}
		name.WriteRune(r)
	}
	if name.Len() == 0 {
		return "", p.expected("a key")
	}
	return name.String(), nil
}

func (p *parser) quoted() (string, error) {
	start := p.pos
	quote := p.next()
	var text strings.Builder
	for {
		switch r := p.next(); r {
		case quote:
			return text.String(), nil
		case endOfInput, '\n', '\r':
			return "", p.errorAt(start, "this string is not closed on its line")
		case '\\':
			if err := p.escape(&text); err != nil {
				return "", err
			}
		default:
			text.WriteRune(r)
		}
	}
}

// escape reads what follows a backslash.
func (p *parser) escape(text *strings.Builder) error {
	backslash := p.pos - 1
	r, valid := p.next(), true
	switch control := strings.IndexRune("bfnrtv", r); {
	case control >= 0:
		r = rune("\b\f\n\r\t\v"[control])
	case isLineBreak(r):
		if r == '\r' {
			p.accept("\n")
		}
		return nil
	case r == 'x':
		r, valid = p.hex(2)
	case r == 'u':
		r, valid = p.hex(4)
		r = p.withLowSurrogate(r)
	case strings.ContainsRune(decimalDigits, r):
		r, valid = 0, r == '0' && p.digits(decimalDigits) == 0
	}
	if !valid {
		return p.errorAt(backslash, `this escape is not valid; write \\ for a backslash`)
	}
	text.WriteRune(r)
	return nil
}

func (p *parser) withLowSurrogate(high rune) rune {
	start := p.pos
	if utf16.IsSurrogate(high) && p.accept(`\u`) {
		low, _ := p.hex(4)
		if r := utf16.DecodeRune(high, low); r != unicode.ReplacementChar {
			return r
		}
	}
	p.pos = start
	return high
}

func (p *parser) hex(length int) (rune, bool) {
	if p.pos+length > len(p.src) {
		return 0, false
	}
	code, err := strconv.ParseUint(string(p.src[p.pos:p.pos+length]), 16, 16)
	if err != nil {
		return 0, false
	}
	p.pos += length
	return rune(code), true
}

func isQuote(r rune) bool {
	return r == '"' || r == '\''
}

func isNameCharacter(r rune, first bool) bool {
	if r == '$' || r == '_' || unicode.IsLetter(r) || unicode.Is(unicode.Nl, r) {
		return true
	}
	return !first && (r == '\u200C' || r == '\u200D' || unicode.In(r, unicode.Nd, unicode.Mn, unicode.Mc, unicode.Pc))
}
