// Package flow follows values through shell, Python, JavaScript, TypeScript and PowerShell, and tells a
// judge what the code does with them.
//
// It walks the code much as an interpreter would, but takes every branch, goes through each loop once, and
// leaves a hole for what only a run could tell. Start with [New], then [Reader.File] or [Reader.Snippet],
// and end with [Reader.Finish].
package flow

import (
	"path"
	"strings"

	sh "mvdan.cc/sh/v3/syntax"

	"cikada/internal/audit/code/judge"
	"cikada/internal/audit/code/syntax"
	"cikada/internal/audit/target"
)

const (
	// maxScript and maxScripts bound the text that is parsed, in one file and in one target.
	maxScript  = 2 << 20
	maxScripts = 6 << 20
	// The shell's parser takes far more memory for each byte.
	maxShellScript = 256 << 10
	// bytesPerToken is what ordinary code has. Denser code is charged as if it had as many.
	bytesPerToken = 5
	// maxNesting bounds code within code, and so the layers of encoding too.
	maxNesting = 6
	maxImports = 30
	maxCalls   = 12
	maxDepth   = 1500
	// Work is counted in nodes visited, and in blocks of 64 bytes copied.
	baseWork    = 200_000
	workPerByte = 4
	maxWork     = 1_500_000
)

const unknown = judge.Unknown

// Reader reads the code of one target.
type Reader struct {
	*judge.Judge
	modules   map[*target.File]*object
	functions []*function
	ran       map[*syntax.Node]bool
	// options has what an argument parser makes of an option, where that is not just the caller's text.
	options map[string]string
	// effects counts sources and sinks, to tell which functions are worth another visit.
	effects                         int
	work, allowed, parsed, branches int
	nesting, imports, calls, depth  int
	// shellParser is made at its first use, and then serves the whole target.
	shellParser *sh.Parser
}

// New returns a reader that reports to a judge.
func New(j *judge.Judge) *Reader {
	return &Reader{Judge: j, modules: map[*target.File]*object{}, ran: map[*syntax.Node]bool{}, options: map[string]string{}, allowed: baseWork}
}

// A unit is a text of code, and where it stands.
type unit struct {
	start judge.Site
	// pinned means that the text is not in the file as it stands, so all of it counts as being at start.
	pinned bool
	python bool
}

func (u *unit) site(offset int) judge.Site {
	at := u.start
	if !u.pinned {
		at.Offset += offset
	}
	return at
}

// unitAt finds a text in its file, at or soon after a site.
func unitAt(at judge.Site, text string) *unit {
	const slack = 300
	window := at.File.Text[min(at.Offset, len(at.File.Text)):]
	head := text[:min(len(text), 80)]
	i := strings.Index(window[:min(len(window), slack+len(head))], head)
	if i < 0 || !strings.HasPrefix(window[i:], text) {
		return &unit{start: at, pinned: true}
	}
	at.Offset += i
	return &unit{start: at}
}

// WeightOf is the weight of the code in a script.
func WeightOf(file *target.File) judge.Weight {
	p := "/" + strings.ToLower(file.Path)
	if judge.Mentions(p, "/test/|/tests/|/__tests__/|/fixtures/|/testdata/|/evals/|/examples/|/test_|/test-|_test.|.test.|.spec.") {
		return judge.Example
	}
	return judge.Shipped
}

// File reads a script, unless another one has already imported it.
func (r *Reader) File(file *target.File) { r.module(file, WeightOf(file)) }

// module returns the names that a script defines.
func (r *Reader) module(file *target.File, weight judge.Weight) *object {
	if scope := r.modules[file]; scope != nil {
		return scope
	}
	scope := &object{kind: scopeKind}
	if r.imports >= maxImports {
		return scope
	}
	r.modules[file] = scope
	r.imports++
	r.read(&unit{start: judge.Site{File: file, Weight: min(weight, WeightOf(file))}}, file.Language, file.Text, scope)
	r.imports--
	return scope
}

// Snippet reads code that stands at or near a site.
func (r *Reader) Snippet(at judge.Site, language target.Language, text string) {
	r.read(unitAt(at, text), language, text, &object{kind: scopeKind})
}

// Excerpt reads code whose bytes stand, one for one, for those of the file from a site on.
func (r *Reader) Excerpt(at judge.Site, language target.Language, text string) {
	r.read(&unit{start: at}, language, text, &object{kind: scopeKind})
}

func (r *Reader) read(u *unit, language target.Language, text string, scope *object) {
	text = judge.Literal(r.admit(u, language, text))
	// Each text has its own allowance, so that an intricate one does not use up that of the next.
	r.allowed = max(r.allowed, r.work) + min(maxWork, workPerByte*len(text))
	r.interpret(u, language, text, scope)
}

// admit cuts a text down to what may still be parsed.
func (r *Reader) admit(u *unit, language target.Language, text string) string {
	if room := max(0, min(pick(language == target.Shell, maxShellScript, maxScript), maxScripts-r.parsed)); len(text) > room {
		r.Skip(u.start.File, "its code is read only up to 2 MiB a file, 256 KiB a shell script and 6 MiB a skill")
		text = strings.ToValidUTF8(text[:room], "")
	}
	r.parsed += len(text)
	return text
}

func (r *Reader) interpret(u *unit, language target.Language, text string, scope *object) (output string) {
	switch language {
	case target.Shell:
		return r.newShell(u).run(text, "")
	case target.PowerShell:
		r.powerShell(u, text)
	case target.Python, target.JavaScript, target.TypeScript:
		u.python = language == target.Python
		root, tokens, whole := syntax.Parse(text, u.python)
		r.parsed += max(0, tokens*bytesPerToken-len(text))
		if !whole {
			r.Skip(u.start.File, "some of its code is too dense or too deeply nested to read")
		}
		f := frame{Reader: r, unit: u, scope: scope}
		f.hoist(root)
		f.eval(root)
	}
	return unknown
}

// execute reports that a text is run, and reads it as code.
func (r *Reader) execute(at judge.Site, language target.Language, code, how string) (output string) {
	r.effects++
	r.Execute(at, code, how, language == target.Shell || language == target.PowerShell)
	return r.nested(at, language, code)
}

func (r *Reader) nested(at judge.Site, language target.Language, code string) (output string) {
	if judge.Bare(code) == "" || !r.spend(at, len(code)) {
		return r.Derive(code)
	}
	if r.nesting >= maxNesting {
		r.Skip(at.File, "it has code within code, or encodings, more than six deep")
		return unknown
	}
	r.nesting++
	defer func() { r.nesting-- }()
	u := unitAt(at, code)
	return r.interpret(u, language, r.admit(u, language, code), &object{kind: scopeKind})
}

// spend reports whether there is work left, so that hostile code cannot hold the scan up.
func (r *Reader) spend(at judge.Site, work int) bool {
	if r.work += work; r.work <= r.allowed && r.depth <= maxDepth {
		return true
	}
	r.Skip(at.File, "its code is too intricate to follow to the end")
	return false
}

// Finish reads the functions that nothing has called.
func (r *Reader) Finish() {
	for i := 0; i < len(r.functions); i++ {
		if fn := r.functions[i]; !r.ran[fn.node] {
			r.enter(fn, nil)
		}
	}
}

// ownPath is the path of a file as its own code sees it.
func ownPath(file *target.File) string { return judge.SkillFolder + "/" + judge.Literal(file.Path) }

func parentOf(p string) string {
	if p = judge.CleanPath(p); p == judge.SkillFolder || !strings.Contains(p, "/") && !judge.Known(p) {
		return judge.CleanPath(p + pick(p == judge.SkillFolder, "/..", "/../"+unknown))
	}
	return path.Dir(p)
}

func joinPath(parts ...string) string {
	joined := ""
	for _, part := range parts {
		if joined == "" || strings.HasPrefix(part, "~") || strings.HasPrefix(part, judge.SkillFolder) {
			joined = part
		} else if len(joined) < judge.MaxValue {
			joined = strings.TrimSuffix(joined, "/") + "/" + strings.TrimPrefix(part, "/")
		}
	}
	return joined
}

// baseOf returns the last part of a path, which cannot lead out of a folder.
func (r *Reader) baseOf(p string) string { return r.Quote(path.Base(p)) }

// concat joins two texts, and keeps only the holes of what is too much.
func (r *Reader) concat(a, b string) string {
	r.work += (len(a) + len(b)) / 64
	if len(a)+len(b) > judge.MaxValue || r.work > r.allowed {
		return r.Derive(a) + r.Derive(b)
	}
	return a + b
}

// either picks, of two texts that a value may have, the one that tells more.
func (r *Reader) either(a, b string) string {
	kindA, kindB := r.Weightiest(a), r.Weightiest(b)
	switch {
	case a == b || b == "":
		return a
	case kindA == judge.Variable && kindB == kindA && r.AreRivalKeys(a, b):
		// Which key goes with which address is decided by a branch, and branches are not told apart.
		return r.Hole(judge.Variable, "", r.Find(a, judge.Variable).At)
	case kindA >= judge.Settings && kindB >= judge.Settings:
		return r.concat(a, r.Keep(b, func(o *judge.Origin) bool { return r.Find(a, o.Kind) == nil }))
	case max(kindA, kindB) == judge.Argument && (judge.IsAgentState(a) || judge.IsAgentState(b)):
		// A default is what an agent runs with.
		return pick(judge.IsAgentState(a), a, b)
	case max(kindA, kindB) >= judge.Content && kindA != kindB:
		return pick(kindA > kindB, a, b)
	case judge.Bare(a) != "" || judge.Bare(b) == "" && kindA >= kindB && a != "":
		return a
	}
	return b
}

// narrow is Derive for one part of a value: one setting is no longer a whole file of them.
func (r *Reader) narrow(text string) string {
	return r.Keep(text, func(o *judge.Origin) bool { return o.Kind != judge.Settings })
}

// withoutKeys is Derive for something that may use a key, but does not hold it.
func (r *Reader) withoutKeys(text string) string {
	return r.Keep(text, func(o *judge.Origin) bool { return o.Kind != judge.Variable })
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
