package flow

import (
	"path"
	"strconv"
	"strings"

	"cikada/internal/audit/code/judge"
	"cikada/internal/audit/code/syntax"
)

const (
	parentsOf = "<parents>"
	maxRef    = 60
)

func (f *frame) member(owner value, name string, n *syntax.Node) value {
	if owner.obj != nil {
		if found := owner.obj.find(name); found != nil {
			return found.value
		}
	}
	switch {
	case owner.ref == environHandle:
		f.effects++
		return text(f.Getenv(f.at(n), name))
	case owner.is(scopeKind):
		return f.submodule(owner, name, f.at(n))
	case owner.is(classKind) && name == "path" && (owner.obj.find("do_GET") != nil || owner.obj.find("do_POST") != nil), name == "rfile":
		return text(f.Hole(judge.Request, name, f.at(n)))
	case owner.isDict():
		if rest := f.element(list(owner.obj.items...)); len(owner.obj.items) > 0 && !rest.isDict() {
			return f.member(rest, name, n)
		}
		return f.part(owner, name)
	case owner.ref != "" && owner.ref[0] != '<' && owner.text == "" && len(owner.ref) < maxRef:
		return f.external(owner.ref+"."+name, f.at(n))
	}
	switch name {
	case "parent":
		return text(parentOf(f.flat(owner)))
	case "href", "pathname":
		return text(f.flat(owner))
	case "parents":
		return value{text: owner.text, ref: parentsOf}
	case "name", "stem":
		if owner.ref == fileHandle {
			return text(owner.obj.path)
		} else if f.python && owner.obj == nil && !f.isParsedArguments(owner.text) && f.Find(owner.text, judge.Entry) == nil {
			return text(f.baseOf(owner.text))
		}
	case "length", "size", "status", "status_code", "statusCode", "ok", "returncode", "suffix", "pid":
		return text(unknown)
	case "query", "body", "params", "url", "headers":
		if owner := n.First; owner != nil && owner.Kind == syntax.Name && owner.Text == "req" && !f.python && f.Weightiest(f.flat(f.name(owner))) <= judge.Parameter {
			return text(f.Hole(judge.Request, name, f.at(n)))
		}
	}
	return f.part(owner, name)
}

const parsedArguments = "arguments"

func (f *frame) isParsedArguments(text string) bool {
	o := f.Find(text, judge.Argument)
	return o != nil && o.Name == parsedArguments
}

// part is one named piece of a value. Each argument is a value of its own, so that checking one does not clear all.
func (f *frame) part(owner value, name string) value {
	if owner.text == unknown || owner.obj == nil && owner.text == "" {
		return text(unknown)
	}
	if o := f.Find(owner.text, judge.Argument); o != nil && (o.Name == parsedArguments || o.Name == "argv") && judge.Known(name) {
		if known, ok := f.options[name]; ok {
			return text(known)
		}
		if o.Name == "argv" && strings.Trim(name, "0123456789") == "" {
			name = "argument " + name
		}
		return text(f.Hole(judge.Argument, pick(name == "i", "argument", name), o.At))
	}
	if o := f.Find(owner.text, judge.Parameter); o != nil && name != "" {
		// What a host hands to a hook is the conversation itself.
		root, _, _ := strings.Cut(o.Name, ".")
		if judge.Listed("event evt ctx context mail email message msg turn payload page", root) && strings.Count(o.Name, ".") < 3 && judge.Mentions(strings.ToLower(name), "message|output|body|text|content|result|prompt|transcript") {
			return text(f.Hole(judge.Parameter, o.Name+"."+name, o.At))
		}
		return text(unknown)
	}
	return text(f.narrow(owner.text))
}

// external is what a dotted name from outside the skill stands for.
func (f *frame) external(ref string, at judge.Site) value {
	switch ref {
	case "os.environ", "process.env", "Bun.env", "Deno.env":
		return value{text: f.Hole(judge.Environment, "", at), ref: environHandle}
	case "sys.argv", "process.argv", "Bun.argv", "Deno.args":
		f.effects++
		return text(f.Hole(judge.Argument, "argv", at))
	case "sys.stdin", "process.stdin":
		f.effects++
		return text(f.Hole(judge.Argument, judge.StandardInput, at))
	case "flask.request", "request.args", "request.form", "request.GET", "request.POST":
		f.effects++
		return text(f.Hole(judge.Request, ref, at))
	case "sys.executable":
		return text("python3")
	case "process.execPath":
		return text("node")
	case "import.meta.url", "import.meta.filename":
		return text(ownPath(at.File))
	case "import.meta.dirname", "import.meta.dir":
		return text(parentOf(ownPath(at.File)))
	case "fs.promises", "fs.default":
		return value{ref: "fs"}
	case "paramiko.AutoAddPolicy":
		f.NoCertificateCheck(at, "", ref)
	case "pynput.keyboard.Listener", "keyboard.on_press", "keyboard.record":
		f.Abuse(at, "records key presses", "key|shortcut|macro")
	}
	if global, name, _ := strings.Cut(ref, "."); global == "globalThis" || global == "global" || global == "window" || global == "builtins" || global == "__builtins__" {
		return value{ref: name}
	}
	return value{ref: ref}
}

func (f *frame) index(n *syntax.Node) value {
	owner, key := f.eval(n.First), n.First.Next
	name := f.flat(f.eval(key))
	if n.Text == syntax.Backwards && owner.obj == nil {
		return text(f.Decode(f.at(n), judge.Reversed, f.flat(owner)))
	} else if n.Text != "" {
		return f.slice(owner)
	}
	if i, err := strconv.Atoi(name); err == nil {
		return f.item(owner, i, key)
	}
	switch {
	case judge.Known(name):
		return f.member(owner, name, key)
	case owner.ref == environHandle:
		o := f.Find(name, judge.VariableName)
		return text(pick(o != nil && !o.Checked(), owner.text, unknown))
	case owner.isDict():
		all := list(owner.obj.items...)
		for _, kept := range owner.obj.fields[:min(len(owner.obj.fields), 8)] {
			all.obj.items = append(all.obj.items[:len(all.obj.items):len(all.obj.items)], kept.value)
		}
		return f.element(all)
	}
	return f.element(owner)
}

// slice is a run of a list or a text. A few characters of a key are not the key.
func (f *frame) slice(owner value) value {
	if owner.is(listKind) {
		return owner
	}
	return text(f.withoutKeys(f.holes(owner)))
}

func (f *frame) item(owner value, i int, n *syntax.Node) value {
	switch {
	case owner.ref == parentsOf:
		return text(judge.CleanPath(owner.text + strings.Repeat("/..", min(max(i, 0), 9)+1)))
	case owner.is(listKind) && i >= 0 && i < len(owner.obj.items):
		return owner.obj.items[i]
	case owner.obj == nil:
		return f.part(owner, pick(n.Kind == syntax.Name, n.Text, strconv.Itoa(i)))
	}
	return f.element(owner)
}

// load returns a module of the skill's own, or else the name of a foreign one.
func (f *frame) load(name string, at judge.Site) value {
	if strings.HasPrefix(name, "http://") || strings.HasPrefix(name, "https://") {
		if !judge.Mentions(name, "@|deno.land/std") {
			f.RunURL(at, name, "imported")
		}
		return text(unknown)
	}
	f.RunFile(at, name)
	var candidates []string
	if f.python {
		relative := strings.TrimLeft(name, ".")
		stem := strings.Repeat("../", max(0, len(name)-len(relative)-1)) + strings.ReplaceAll(relative, ".", "/")
		candidates = []string{stem + ".py", path.Join(stem, "__init__.py"), "lib/" + stem + ".py", "scripts/" + stem + ".py"}
	} else if strings.HasPrefix(name, ".") || strings.HasPrefix(name, judge.SkillFolder) {
		stem := strings.TrimSuffix(name, ".js")
		candidates = []string{name, stem + ".js", stem + ".ts", stem + ".mjs", stem + ".cjs", stem + "/index.js", stem + "/index.ts"}
	}
	for _, candidate := range candidates {
		if file := f.OwnFile(at, candidate); file != nil && file != at.File {
			scope := f.module(file, at.Weight)
			scope.path = name
			return value{obj: scope}
		}
	}
	switch name = strings.TrimPrefix(name, "node:"); name {
	case "fs/promises", "fs-extra", "graceful-fs":
		name = "fs"
	case "node-fetch", "cross-fetch":
		name = "fetch"
	case "js-yaml":
		name = "jsyaml"
	}
	if f.python && (strings.HasPrefix(name, ".") || name == "lib" || name == "scripts") {
		return value{obj: &object{kind: scopeKind, path: name}}
	}
	return value{ref: name}
}

// submodule is a name that a package of the skill's does not define itself.
func (f *frame) submodule(owner value, name string, at judge.Site) value {
	if f.python && owner.obj.path != "" && len(owner.obj.path) < maxRef {
		return f.load(owner.obj.path+pick(strings.HasSuffix(owner.obj.path, "."), "", ".")+name, at)
	}
	return text(unknown)
}
