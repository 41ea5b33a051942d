package flow

import (
	"slices"
	"strconv"
	"strings"

	"cikada/internal/audit/code/judge"
	"cikada/internal/audit/code/syntax"
)

// maxRounds is how many known items of a list a loop is followed for.
const maxRounds = 12

// A frame is one visit to a module or a function of Python or JavaScript.
type frame struct {
	*Reader
	*unit
	scope *object
	// class is the one whose body or method this is.
	class  *object
	branch int
	result value
}

func (f *frame) at(n *syntax.Node) judge.Site { return f.site(int(n.Offset)) }

func (f *frame) eval(n *syntax.Node) value {
	switch n.Kind {
	case syntax.Literal:
		return text(n.Text)
	case syntax.Name:
		return f.name(n)
	}
	if !f.spend(f.start, 2) {
		return text(unknown)
	}
	f.depth++
	v := f.compound(n)
	f.depth--
	return v
}

func (f *frame) compound(n *syntax.Node) value {
	switch n.Kind {
	case syntax.Member:
		return f.member(f.eval(n.First), n.Text, n)
	case syntax.Call:
		return f.call(n)
	case syntax.Index:
		return f.index(n)
	case syntax.Assign:
		return f.assignment(n)
	case syntax.Join:
		return f.join(n)
	case syntax.Binary:
		return f.binary(n)
	case syntax.Compare:
		return f.compare(n)
	case syntax.Choice:
		var v value
		for kid := n.First; kid != nil; kid = kid.Next {
			v = f.merge(v, f.eval(kid))
		}
		return v
	case syntax.List, syntax.Dict:
		return f.collection(n)
	case syntax.Func:
		return f.define(n)
	case syntax.Class:
		body := frame{Reader: f.Reader, unit: f.unit, scope: &object{kind: classKind, parent: f.scope}}
		body.class = body.scope
		body.eval(n.First)
		return value{obj: body.scope}
	case syntax.Return:
		f.result = f.merge(f.result, f.eval(n.First))
		return value{}
	case syntax.Each:
		return f.each(n)
	case syntax.Import:
		return f.load(n.Text, f.at(n))
	case syntax.Branch:
		outer := f.branch
		f.branches++
		f.branch = f.branches
		defer func() { f.branch = outer }()
	}
	var last value
	for kid := n.First; kid != nil; kid = kid.Next {
		last = f.eval(kid)
	}
	return last
}

func (f *frame) name(n *syntax.Node) value {
	if found := f.scope.lookUp(n.Text); found != nil {
		return found.value
	}
	switch n.Text {
	case "True", "true":
		return text("true")
	case "False", "false":
		return text("false")
	case "None", "null", "undefined":
		return value{}
	case "this":
		return value{obj: f.class}
	case "__file__", "__filename":
		return text(ownPath(f.start.File))
	case "__dirname":
		return text(parentOf(ownPath(f.start.File)))
	}
	return value{ref: n.Text}
}

func (f *frame) join(n *syntax.Node) value {
	var sum value
	for kid := n.First; kid != nil; kid = kid.Next {
		v := f.eval(kid)
		if kid == n.First && n.Text == "+" {
			sum = v
		} else {
			sum = f.plus(sum, v)
		}
	}
	return sum
}

func (f *frame) plus(a, b value) value {
	if !a.is(listKind) {
		return text(f.concat(f.flat(a), f.flat(b)))
	}
	sum := list()
	f.spread(sum.obj, a)
	f.spread(sum.obj, b)
	return sum
}

func (f *frame) binary(n *syntax.Node) value {
	left := f.eval(n.First)
	for kid := n.First.Next; kid != nil; kid = kid.Next {
		right := f.eval(kid)
		switch isText := left.obj == nil && strings.Trim(left.text, "0123456789.") != ""; {
		case n.Text == "/" && f.python && left.obj == nil:
			left = text(joinPath(f.flat(left), f.flat(right)))
		case n.Text == "%" && isText:
			left = text(f.percent(left.text, f.words(right)))
		case n.Text == "|" || n.Text == "^":
			left = text(f.holes(left, right))
		default:
			left = text(unknown)
		}
	}
	return left
}

// compare notes a test that limits what a value can be.
func (f *frame) compare(n *syntax.Node) value {
	left := f.eval(n.First)
	for kid := n.First.Next; kid != nil; kid = kid.Next {
		right := f.eval(kid)
		if n.Text == "in" || n.Text == "not" {
			f.contains(right, left)
		}
	}
	return text(unknown)
}

func (f *frame) contains(whole, part value) {
	switch {
	case part.text == ".." || part.text == "/" || part.text == ";":
		f.Check(whole.text)
	case whole.obj != nil && judge.Known(f.flat(whole)):
		f.Check(part.text)
	case whole.ref == parentsOf:
		f.Check(whole.text)
	}
}

func (f *frame) collection(n *syntax.Node) value {
	o := &object{kind: pick(n.Kind == syntax.List, listKind, dataKind)}
	for kid := n.First; kid != nil; kid = kid.Next {
		switch {
		case kid.Kind == syntax.Pair && kid.First.Next == nil:
			o.set(kid.Text, f.eval(kid.First), f.branch)
		case kid.Kind == syntax.Spread || kid.Kind == syntax.Each:
			f.spread(o, f.eval(kid))
		case kid.Kind == syntax.Pair:
			f.eval(kid.First.Next)
			o.add(f.eval(kid.First))
		default:
			o.add(f.eval(kid))
		}
	}
	return value{obj: o}
}

func (f *frame) spread(into *object, v value) {
	if v.obj == nil || v.obj.kind > listKind || v.ref != "" {
		into.add(value{text: f.flat(v), ref: pick(v.ref == environHandle, v.ref, "")})
		return
	}
	f.work += 2 * (len(v.obj.items) + len(v.obj.fields))
	for _, item := range v.obj.items {
		into.add(item)
	}
	for _, kept := range v.obj.fields {
		into.set(kept.name, kept.value, f.branch)
	}
}

// each goes through a loop once, or once for each item of a short list of paths or names.
func (f *frame) each(n *syntax.Node) value {
	target, body := n.First, n.First.Next.Next
	over := f.eval(target.Next)
	rounds := []value{f.element(over)}
	if worthRounds(over) {
		rounds = over.obj.items
	}
	results := list()
	for _, item := range rounds {
		f.assign(target, item, true)
		results.obj.add(f.eval(body))
	}
	return results
}

// worthRounds reports whether a value is a list of character codes, or a short one with a telling path or name.
func worthRounds(v value) bool {
	if !v.is(listKind) || len(v.obj.items) < 2 {
		return false
	}
	areCodes := len(v.obj.items) > 5 && !slices.ContainsFunc(v.obj.items, func(item value) bool {
		code, err := strconv.ParseUint(item.text, 0, 7)
		return err != nil || code < '\n'
	})
	if areCodes || len(v.obj.items) > maxRounds {
		return areCodes
	}
	for _, item := range v.obj.items {
		if item.text != "" && (judge.KindOf(item.text) != judge.Content || strings.HasPrefix(item.text, "~") ||
			strings.HasSuffix(item.text, "rc") || strings.HasSuffix(item.text, ".md") || judge.NamesSecrets(item.text) && item.text == strings.ToUpper(item.text)) {
			return true
		}
	}
	return false
}
