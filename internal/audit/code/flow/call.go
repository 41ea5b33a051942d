package flow

import (
	"strings"

	"cikada/internal/audit/code/judge"
	"cikada/internal/audit/code/syntax"
)

const (
	// A function is visited once for each set of arguments, up to a limit, which is higher for weighty ones.
	maxVisits        = 4
	maxWeightyVisits = 24
	// A small function costs little, and is often one that builds a path or an address.
	smallFunction = 40
)

type function struct {
	node *syntax.Node
	*unit
	scope, class *object
	visits       []visit
	busy         bool
	// matters means that another visit, with other arguments, could show something new.
	matters bool
}

type visit struct {
	arguments string
	result    value
}

// A call is a call of anything, with its arguments worked out.
type call struct {
	at judge.Site
	// ref is the callee's dotted name, if it has one, and name the last part of it.
	ref, name string
	owner     value
	args      []value
	keywords  []field
}

func (c *call) arg(i int) value {
	if i < len(c.args) {
		return c.args[i]
	}
	return value{}
}

// option is a keyword argument, or a member of an object of options.
func (c *call) option(name string) value {
	for _, keyword := range c.keywords {
		if keyword.name == name {
			return keyword.value
		}
	}
	for _, arg := range c.args {
		if arg.isDict() {
			if found := arg.obj.find(name); found != nil {
				return found.value
			}
		}
	}
	return value{}
}

// either is an argument that is given by its place or its name.
func (c *call) either(i int, name string) value {
	if v := c.option(name); v != (value{}) {
		return v
	}
	return c.arg(i)
}

func (c *call) all() []value {
	all := c.args[:len(c.args):len(c.args)]
	for _, keyword := range c.keywords {
		all = append(all, keyword.value)
	}
	return all
}

func (f *frame) define(n *syntax.Node) value {
	fn := &function{node: n, unit: f.unit, scope: f.scope, class: f.class}
	if f.scope.kind == classKind {
		fn.scope = f.scope.parent
	}
	if !f.ran[n] {
		f.functions = append(f.functions, fn)
	}
	return value{obj: &object{kind: functionKind, fn: fn}}
}

// hoist defines JavaScript's functions before the code above them, which may call them.
func (f *frame) hoist(block *syntax.Node) {
	for n := block.First; n != nil && !f.python; n = n.Next {
		if n.Kind == syntax.Assign && n.Text == "let" && n.First.Next.Kind == syntax.Func {
			f.assignment(n)
		}
	}
}

func (f *frame) call(n *syntax.Node) value {
	c := call{at: f.at(n), name: n.First.Text}
	var callee value
	if n.First.Kind == syntax.Member {
		if c.name == "setdefault" || c.name == "update" || c.name == "append" || c.name == "push" {
			c.owner = f.container(n.First.First)
		} else {
			c.owner = f.eval(n.First.First)
		}
		if isNamespace := c.owner.ref != "" && c.owner.ref[0] != '<' && c.owner.text == ""; isNamespace || c.owner.obj != nil && (c.owner.is(scopeKind) || c.owner.obj.find(c.name) != nil) {
			callee = f.member(c.owner, c.name, n.First)
		}
	} else {
		callee = f.eval(n.First)
	}
	for kid := n.First.Next; kid != nil; kid = kid.Next {
		if v := f.eval(kid); kid.Kind == syntax.Pair {
			c.keywords = append(c.keywords, field{name: kid.Text, value: v})
		} else if kid.Kind == syntax.Spread && v.isDict() {
			c.keywords = append(c.keywords, v.obj.fields[:min(len(v.obj.fields), maxItems)]...)
		} else {
			c.args = append(c.args, v)
		}
	}
	if !callee.is(functionKind) && n.First.Kind == syntax.Member {
		f.hostCall(&c, n.First.First.Text)
	}
	if judge.Listed(consentCalls, c.name) {
		f.Asks(c.at)
	}
	if callee.is(scopeKind) && callee.obj.find("default") != nil {
		callee = callee.obj.find("default").value
	}
	switch {
	case callee.is(functionKind):
		return f.guarded(&c, f.invoke(callee.obj.fn, &c))
	case callee.is(classKind):
		if init := callee.obj.find(pick(f.python, "__init__", "constructor")); init != nil && init.is(functionKind) {
			f.invoke(init.obj.fn, &c)
		}
		return callee
	case callee.ref == resolveHandle:
		callee.obj.add(c.arg(0))
		return value{}
	case n.Text == "tag" && callee.ref != "String.raw":
		return f.tagged(&c, callee)
	}
	if c.ref = callee.ref; c.ref != "" {
		c.name = c.ref[strings.LastIndexByte(c.ref, '.')+1:]
	}
	return f.foreign(&c)
}

// tagged is a template that a library fills in safely, such as zx's commands.
func (f *frame) tagged(c *call, tag value) value {
	if strings.HasSuffix(tag.ref, "$") {
		return f.shellCall(c, f.Quote(f.flat(c.arg(0))))
	}
	return text(f.Quote(f.holes(c.args...)))
}

// guarded takes a function at its word when its name says that it checks or cleans its arguments.
func (f *frame) guarded(c *call, result value) value {
	if name := strings.ToLower(c.name); len(c.args) > 0 && judge.Mentions(name, "valid|sanit|safe|escape|quote|slug|allowed|within|verify|confine") && !strings.Contains(name, "unquote") {
		if strings.Contains(name, "verify") {
			f.Verify(f.holes(c.args...))
		}
		f.Check(f.holes(c.args...))
		result.text = f.Quote(result.text)
	}
	return result
}

func (f *frame) invoke(fn *function, c *call) value {
	holes := f.holes(c.all()...)
	limit := pick(f.Weightiest(holes) >= judge.Variable, maxWeightyVisits, maxVisits)
	if fn.busy || f.calls >= maxCalls || len(fn.visits) > 0 && !fn.matters {
		return text(f.withoutKeys(holes))
	}
	arguments := holes
	for _, arg := range c.args {
		arguments += "," + arg.text[:min(len(arg.text), 100)]
		if arg.is(listKind) && len(arg.obj.items) > 0 {
			arguments += arg.obj.items[0].text[:min(len(arg.obj.items[0].text), 20)]
		}
	}
	for _, earlier := range fn.visits {
		if earlier.arguments == arguments {
			return earlier.result
		}
	}
	if len(fn.visits) >= limit && !f.namesPlace(c) || len(fn.visits) >= 2*maxWeightyVisits {
		return text(f.withoutKeys(holes))
	}
	for i := range c.args {
		c.args[i].text = f.Step(c.args[i].text, c.at)
	}
	effects, work := f.effects, f.work
	result := f.enter(fn, c)
	fn.matters = fn.matters || f.effects != effects || f.work-work < smallFunction
	fn.visits = append(fn.visits, visit{arguments, result})
	return result
}

// namesPlace reports whether an argument is an address, or a path in the home folder.
func (f *frame) namesPlace(c *call) bool {
	for _, arg := range c.args {
		if strings.Contains(arg.text, "~/") || strings.Contains(arg.text, "://") {
			return true
		}
	}
	return false
}

// enter visits a function's body. With no call, its parameters come from outside.
func (r *Reader) enter(fn *function, c *call) value {
	r.ran[fn.node], fn.busy = true, true
	r.calls++
	f := frame{Reader: r, unit: fn.unit, scope: &object{kind: scopeKind, parent: fn.scope}, class: fn.class}
	parameter := fn.node.First.First
	if parameter != nil && fn.class != nil && fn.python && (parameter.Text == "self" || parameter.Text == "cls") {
		f.scope.set(parameter.Text, value{obj: fn.class}, 0)
		parameter = parameter.Next
	}
	for i := 0; parameter != nil; parameter, i = parameter.Next, i+1 {
		f.assign(parameter, f.argument(fn, c, parameter, i), true)
	}
	f.hoist(fn.node.First.Next)
	f.eval(fn.node.First.Next)
	r.calls--
	fn.busy = false
	return f.result
}

func (f *frame) argument(fn *function, c *call, parameter *syntax.Node, i int) value {
	name := parameter.Text
	if parameter.Kind == syntax.Assign {
		name = parameter.First.Text
	}
	switch {
	case c != nil && parameter.Kind == syntax.Spread:
		return list(c.args[min(i, len(c.args)):]...)
	case c != nil && i < len(c.args):
		return c.args[i]
	case c != nil:
		return (&call{keywords: c.keywords}).option(name)
	case judge.Listed("route get post put delete patch", fn.node.Text):
		return text(f.Hole(judge.Request, name, f.at(parameter)))
	case fn.node.Text == "tool":
		return text(f.Hole(judge.Argument, name+judge.ToolArgument, f.at(parameter)))
	case judge.Listed("command argument option", fn.node.Text):
		return text(f.Hole(judge.Argument, name, f.at(parameter)))
	case name == "args" && f.python:
		// A subcommand's handler, which the parser of arguments calls.
		return text(f.Hole(judge.Argument, parsedArguments, f.at(parameter)))
	}
	return text(f.Hole(judge.Parameter, name, f.at(parameter)))
}

// callBack visits the functions that are handed to a foreign one, which gives them what it has.
func (f *frame) callBack(c *call, given value) (result value) {
	for _, arg := range c.args {
		if arg.is(functionKind) {
			result = f.merge(result, f.invoke(arg.obj.fn, &call{at: c.at, args: []value{given, pick(c.ref == "", text(unknown), given)}}))
		}
	}
	return result
}
