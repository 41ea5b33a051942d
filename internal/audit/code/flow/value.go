package flow

import (
	"strings"

	"cikada/internal/audit/code/judge"
)

// A value is what an expression of Python or JavaScript comes to.
type value struct {
	// text has holes for what is not known.
	text string
	// ref is the dotted name of something from outside the skill, or one of the handles below.
	ref string
	obj *object
}

// The handles, which no dotted name can spell.
const (
	fileHandle    = "<file>"    // text is the content, obj.path the file
	archiveHandle = "<archive>" // the same
	clientHandle  = "<client>"  // text is the base address
	uploadHandle  = "<upload>"  // text is the answer, obj.path the address
	socketHandle  = "<socket>"
	environHandle = "<environ>"
	hashHandle    = "<hash>"
	resultHandle  = "<result>"  // of a program; text is its output
	processHandle = "<process>" // the input of a program; obj.items are its arguments
	resolveHandle = "<resolve>" // of a promise
)

type objectKind uint8

const (
	dataKind objectKind = iota
	listKind
	scopeKind
	// A class stands for all its instances too.
	classKind
	functionKind
)

const (
	maxItems   = 200
	maxVisited = 300
	maxKey     = 200
)

type object struct {
	kind   objectKind
	fields []field
	index  map[string]int
	items  []value
	parent *object
	fn     *function
	path   string
}

type field struct {
	name string
	value
	// branch is the one in which it was last set.
	branch int
}

func text(s string) value { return value{text: s} }

func list(items ...value) value { return value{obj: &object{kind: listKind, items: items}} }

func (v value) is(kind objectKind) bool { return v.obj != nil && v.obj.kind == kind }

func (v value) isDict() bool { return v.is(dataKind) && v.ref == "" }

func (o *object) find(name string) *field {
	if o.index != nil {
		if i, ok := o.index[name]; ok {
			return &o.fields[i]
		}
		return nil
	}
	for i := range o.fields {
		if o.fields[i].name == name {
			return &o.fields[i]
		}
	}
	return nil
}

func (o *object) set(name string, v value, branch int) {
	if old := o.find(name); old != nil {
		old.value, old.branch = v, branch
		return
	}
	if o.fields == nil {
		o.fields = make([]field, 0, 4)
	}
	o.fields = append(o.fields, field{name, v, branch})
	if o.index != nil {
		o.index[name] = len(o.fields) - 1
	} else if len(o.fields) > 24 {
		o.index = make(map[string]int, 64)
		for i := range o.fields {
			o.index[o.fields[i].name] = i
		}
	}
}

// slot returns a field, which it makes if there is none.
func (o *object) slot(name string) *field {
	if o.find(name) == nil {
		o.set(name, value{}, 0)
	}
	return o.find(name)
}

// add keeps, past the limit, only items that have holes.
func (o *object) add(v value) {
	if len(o.items) < maxItems || len(o.items) < 2*maxItems && !judge.Known(v.text) {
		o.items = append(o.items, v)
	}
}

func (o *object) lookUp(name string) *field {
	for ; o != nil; o = o.parent {
		if found := o.find(name); found != nil {
			return found
		}
	}
	return nil
}

// visit yields the keys and texts in a value, up to a limit.
func (r *Reader) visit(v value, left *int, yield func(key, text string), key string) {
	r.work++
	if *left--; v.text != "" || key != "" {
		yield(key, v.text)
	}
	if v.obj == nil || v.obj.kind > listKind {
		return
	}
	for i := 0; i < len(v.obj.items) && *left > 0; i++ {
		r.visit(v.obj.items[i], left, yield, "")
	}
	for i := 0; i < len(v.obj.fields) && *left > 0; i++ {
		r.visit(v.obj.fields[i].value, left, yield, v.obj.fields[i].name)
	}
}

// flat is a value as text: a list or a dictionary has a line for each thing in it.
func (r *Reader) flat(v value) string {
	if v.obj == nil || v.obj.kind > listKind || v.ref != "" {
		return pick(v.text == "" && (v.ref != "" || v.obj != nil), unknown, v.text)
	}
	var out strings.Builder
	left := maxVisited
	r.visit(v, &left, func(key, text string) {
		if key != "" {
			out.WriteString(key[:min(len(key), maxKey)])
			out.WriteString(": ")
		}
		if r.work += (len(key) + len(text)) / 64; out.Len()+len(text) > judge.MaxValue {
			text = r.Derive(text)
		}
		out.WriteString(text)
		out.WriteByte('\n')
	}, "")
	return out.String()
}

// holes is Derive for all that some values hold.
func (r *Reader) holes(values ...value) string {
	all, left := "", maxVisited
	for _, v := range values {
		r.visit(v, &left, func(_, text string) {
			if r.work += len(text) / 64; text != unknown && !judge.Known(text) {
				all += r.Derive(text)
			}
		}, "")
	}
	return r.Derive(all)
}

// merge is either for values.
func (r *Reader) merge(a, b value) value {
	switch {
	case a.obj == nil && b.obj == nil && a.ref == "" && b.ref == "":
		return text(r.either(a.text, b.text))
	case a.obj == b.obj && a.obj != nil:
		return a
	}
	kindA, kindB := r.Weightiest(r.holes(a)), r.Weightiest(r.holes(b))
	if kindA != kindB && max(kindA, kindB) >= judge.Content {
		return pick(kindA > kindB, a, b)
	}
	return pick(a.obj != nil || a.ref != "" && b.obj == nil && judge.Bare(b.text) == "", a, b)
}

// element stands for any one item of a value.
func (r *Reader) element(v value) value {
	if o := r.Find(v.text, judge.Environment); o != nil && v.ref == environHandle {
		return text(r.Hole(judge.VariableName, "", o.At))
	}
	if !v.is(listKind) {
		return text(r.narrow(r.holes(v)))
	}
	var one value
	for _, item := range v.obj.items[:min(len(v.obj.items), 16)] {
		one = r.merge(one, item)
	}
	return pick(one == value{}, text(unknown), one)
}

// words is a value as the arguments of a program.
func (r *Reader) words(v value) []string {
	if !v.is(listKind) {
		return []string{r.flat(v)}
	}
	words := make([]string, len(v.obj.items))
	for i, item := range v.obj.items {
		words[i] = r.flat(item)
	}
	return words
}
