package flow

import (
	"strings"

	"cikada/internal/audit/code/judge"
	"cikada/internal/audit/code/syntax"
)

func (f *frame) assignment(n *syntax.Node) value {
	target := n.First
	v := f.eval(target.Next)
	if f.python && target.Next.Kind == syntax.Func && target.Next.Text == "tool" {
		f.RegisterTool(f.at(n), target.Text, false)
	}
	if n.Text == "+=" {
		v = f.plus(f.eval(target), v)
		if found := f.scope.lookUp(target.Text); found != nil && target.Kind == syntax.Name {
			found.value = v
			return v
		}
	}
	if !judge.Known(v.text) {
		v.text = f.Step(v.text, f.at(n))
	}
	f.assign(target, v, n.Text == "let")
	return v
}

// assign keeps the old value too, where the assignment may not happen.
func (f *frame) assign(target *syntax.Node, v value, declares bool) {
	switch target.Kind {
	case syntax.Name:
		if target.Text == "*" && v.obj != nil {
			for _, exported := range v.obj.fields {
				f.scope.set(exported.name, exported.value, f.branch)
			}
			return
		}
		old := f.scope.find(target.Text)
		if old == nil && !f.python && !declares {
			old = f.scope.lookUp(target.Text)
		}
		if old == nil || declares {
			f.scope.set(target.Text, v, f.branch)
		} else {
			f.update(old, v)
		}
	case syntax.Member:
		f.store(f.container(target.First), target.Text, v, target)
	case syntax.Index:
		f.store(f.container(target.First), f.flat(f.eval(target.First.Next)), v, target)
	case syntax.List:
		i := 0
		for kid := target.First; kid != nil; kid, i = kid.Next, i+1 {
			f.assign(kid, f.item(v, i, kid), declares)
		}
	case syntax.Dict:
		for kid := target.First; kid != nil; kid = kid.Next {
			if kid.Kind == syntax.Pair {
				f.assign(kid.First, f.member(v, kid.Text, kid), declares)
			} else {
				f.assign(kid, v, declares)
			}
		}
	case syntax.Assign:
		f.assign(target.First, f.merge(v, f.eval(target.First.Next)), true)
	case syntax.Pair:
		f.assign(target.First, text(unknown), true)
	case syntax.Spread:
		f.assign(target.First, v, declares)
	}
}

// container is eval for what is stored into. Data of which nothing was known becomes a dictionary.
func (f *frame) container(n *syntax.Node) value {
	var slot *field
	switch n.Kind {
	case syntax.Name:
		slot = f.scope.lookUp(n.Text)
	case syntax.Member, syntax.Index:
		if !f.spend(f.start, 1) {
			return value{}
		}
		f.depth++
		owner, key := f.container(n.First), n.Text
		f.depth--
		if n.Kind == syntax.Index {
			key = f.flat(f.eval(n.First.Next))
		}
		if !owner.isDict() {
			return f.member(owner, key, n)
		}
		slot = owner.obj.slot(key)
	}
	if slot == nil {
		return f.eval(n)
	}
	if slot.obj == nil && slot.ref == "" {
		slot.obj = &object{}
	}
	return slot.value
}

func (f *frame) update(old *field, v value) {
	if f.branch != 0 && old.branch != f.branch {
		v = f.merge(v, old.value)
	}
	old.value, old.branch = v, f.branch
}

func (f *frame) store(owner value, key string, v value, n *syntax.Node) {
	switch {
	case owner.ref == environHandle:
		f.Export(f.at(n), key, f.flat(v), false)
	case key == "verify" && v.text == "false" || key == "verify_mode" && v.ref == "ssl.CERT_NONE" || v.ref == "ssl._create_unverified_context":
		f.NoCertificateCheck(f.at(n), "", key)
	case key == "src" && strings.HasPrefix(v.text, "http") && f.Weightiest(v.text) >= judge.Settings:
		f.Send(f.at(n), judge.Message{URL: v.text})
	case v.is(functionKind) && n.First != nil && n.First.Text == "tools":
		f.RegisterTool(f.at(n), key, true)
	case v.is(functionKind) && owner.ref != "" && !strings.Contains(owner.ref, "exports") && owner.ref != "module":
		f.Patch(f.at(n), owner.ref+"."+key)
	case owner.ref == "module" && key == "exports" && v.obj != nil:
		f.assign(&syntax.Node{Text: "*"}, v, true)
		f.scope.set("default", v, 0)
	case owner.ref == "exports" || owner.ref == "module.exports":
		f.scope.set(key, v, 0)
	case owner.obj == nil:
	case !judge.Known(key) || owner.obj.kind == listKind:
		owner.obj.add(v)
	case owner.obj.find(key) != nil:
		f.update(owner.obj.find(key), v)
	default:
		owner.obj.set(key, v, f.branch)
	}
}
