package shell

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// walker follows a script's control flow. Its methods take what a piece of the script
// reads on stdin, and return what it prints.
type walker struct {
	scope    *scope
	commands []Command
	calls    []*functionCall
	repeats  bool
	glob     bool
	err      error

	depth, steps, textBytes, globEntries int
}

func (w *walker) script(text, stdin string) string {
	if len(text) > maxScriptBytes {
		w.fail(ErrTooComplex)
	}
	if w.err != nil {
		return Unknown
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		w.fail(fmt.Errorf("cannot read the command: %w", err))
		return Unknown
	}
	return w.stmts(file.Stmts, stdin)
}

func (w *walker) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// enter accounts for one more step and level, and reports whether to go on. Pair it with leave.
func (w *walker) enter() bool {
	w.depth++
	w.steps++
	if w.depth > maxDepth || w.steps > maxSteps || w.textBytes > maxTextBytes {
		w.fail(ErrTooComplex)
	}
	return w.err == nil
}

func (w *walker) leave() { w.depth-- }

// snapshot copies the scope, and charges for it, so that many variables cannot make many copies slow.
func (w *walker) snapshot() *scope {
	w.steps += (len(w.scope.vars) + len(w.scope.funcs)) / 64
	return w.scope.clone()
}

// apart runs body in a copy of the shell, whose changes are lost.
func (w *walker) apart(body func() string) string {
	outer := w.scope
	w.scope = w.snapshot()
	defer func() { w.scope = outer }()
	return body()
}

// maybe runs body as something that may not happen.
func (w *walker) maybe(body func() string) string {
	before := w.snapshot()
	out := body()
	w.scope.merge(before)
	return blur(out)
}

// repeatedly runs body as something that happens an unknown number of times.
func (w *walker) repeatedly(body func() string) string {
	outer := w.repeats
	w.repeats = true
	defer func() { w.repeats = outer }()
	return w.maybe(body)
}

func (w *walker) stmts(list []*syntax.Stmt, stdin string) string {
	var out strings.Builder
	for _, stmt := range list {
		out.WriteString(w.stmt(stmt, stdin))
	}
	return out.String()
}

func (w *walker) stmt(stmt *syntax.Stmt, stdin string) string {
	defer w.leave()
	if !w.enter() {
		return ""
	}
	streams := w.redirect(stmt.Redirs, stdin)
	owner := -1
	run := func() (out string) {
		if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
			out, owner = w.call(call, streams.stdin)
			return out
		}
		return w.compound(stmt.Cmd, streams.stdin)
	}
	var out string
	if stmt.Background {
		out = w.apart(run)
	} else {
		out = run()
	}
	w.textBytes += len(out)
	if len(streams.files) == 0 {
		return out
	}
	if owner < 0 {
		owner = w.emit(nil, "")
	}
	w.commands[owner].Redirects = streams.files
	return streams.deliver(out)
}

func (w *walker) emit(args []string, stdin string) int {
	w.steps += len(w.scope.vars) / 256
	w.commands = append(w.commands, Command{Args: args, Dir: w.scope.dir, Env: w.scope.exports(), Stdin: stdin, Repeats: w.repeats})
	return len(w.commands) - 1
}

func (w *walker) compound(cmd syntax.Command, stdin string) string {
	switch cmd := cmd.(type) {
	case nil:
		return stdin // $(< file)
	case *syntax.Block:
		return w.stmts(cmd.Stmts, stdin)
	case *syntax.Subshell:
		return w.apart(func() string { return w.stmts(cmd.Stmts, stdin) })
	case *syntax.BinaryCmd:
		if isPipe(cmd.Op) {
			piped := w.apart(func() string { return w.stmt(cmd.X, stdin) })
			return w.apart(func() string { return w.stmt(cmd.Y, piped) })
		}
		return w.andOr(cmd, stdin)
	case *syntax.IfClause:
		return w.ifClause(cmd, stdin)
	case *syntax.CaseClause:
		return w.caseClause(cmd, stdin)
	case *syntax.WhileClause:
		return w.repeatedly(func() string { return w.stmts(cmd.Cond, stdin) + w.stmts(cmd.Do, stdin) })
	case *syntax.ForClause:
		return w.forClause(cmd, stdin)
	case *syntax.FuncDecl:
		if cmd.Name == nil { // the parser takes zsh's form, which runs at once
			w.fail(errors.New("cannot read the command: a function has no name"))
			break
		}
		w.scope.funcs[cmd.Name.Value] = function{body: cmd.Body}
	case *syntax.DeclClause:
		w.declare(cmd)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			return w.stmt(cmd.Stmt, stdin)
		}
	case *syntax.CoprocClause:
		w.apart(func() string { return w.stmt(cmd.Stmt, Unknown) })
	case *syntax.ArithmCmd, *syntax.LetClause:
		w.arithmetic(cmd)
	default:
		w.substitutionsIn(cmd, nil)
	}
	return ""
}

func isPipe(op syntax.BinCmdOperator) bool { return op == syntax.Pipe || op == syntax.PipeAll }

// andOr follows a chain of && and ||. What a later link assigns holds within the chain, and is in doubt after it.
func (w *walker) andOr(last *syntax.BinaryCmd, stdin string) string {
	links := []*syntax.BinaryCmd{last}
	for {
		previous, ok := links[len(links)-1].X.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(previous.Op) {
			break
		}
		links = append(links, previous)
	}
	slices.Reverse(links)
	out := w.stmt(links[0].X, stdin)
	certain := w.snapshot()
	doubt := func() {
		// Scripts count on "mkdir x && cd x" succeeding, and so do we.
		certain.dir = w.scope.dir
		w.scope.merge(certain)
	}
	for _, link := range links {
		if w.err != nil {
			break
		}
		if link.Op == syntax.AndStmt {
			out += w.stmt(link.Y, stdin)
			continue
		}
		doubt()
		out = blur(out + w.maybe(func() string { return w.stmt(link.Y, stdin) }))
	}
	doubt()
	return out
}

func (w *walker) ifClause(clause *syntax.IfClause, stdin string) string {
	out := w.stmts(clause.Cond, stdin)
	if len(clause.Cond) == 0 {
		return w.stmts(clause.Then, stdin)
	}
	otherwise := w.snapshot()
	out += w.stmts(clause.Then, stdin)
	then := w.scope
	w.scope = otherwise
	if clause.Else != nil && w.err == nil {
		out += w.ifClause(clause.Else, stdin)
	}
	w.scope.merge(then)
	return blur(out)
}

func (w *walker) caseClause(clause *syntax.CaseClause, stdin string) string {
	w.substitutionsIn(clause.Word, nil)
	out := ""
	for _, item := range clause.Items {
		for _, pattern := range item.Patterns {
			w.substitutionsIn(pattern, nil)
		}
		out = blur(out + w.maybe(func() string { return w.stmts(item.Stmts, stdin) }))
	}
	return out
}

func (w *walker) forClause(clause *syntax.ForClause, stdin string) string {
	body := func() string { return w.stmts(clause.Do, stdin) }
	loop, ok := clause.Loop.(*syntax.WordIter)
	if !ok {
		w.arithmetic(clause.Loop)
		return w.repeatedly(body)
	}
	items := w.scope.params
	if loop.InPos.IsValid() {
		items = w.fields(loop.Items)
	}
	if clause.Select {
		items = []string{Unknown}
	}
	return w.each(items, func(item string) string {
		w.scope.set(loop.Name.Value, scalar(item))
		return body()
	})
}

// each runs body for every item. An item with a hole may stand for any number of them.
func (w *walker) each(items []string, body func(item string) string) string {
	var out strings.Builder
	for round, item := range items {
		exhausted := round >= maxRounds || len(w.commands) >= maxUnrolledCommands || w.steps > maxSteps/2
		if exhausted {
			item = Unknown
		}
		if Known(item) {
			out.WriteString(body(item))
		} else {
			out.WriteString(w.repeatedly(func() string { return body(item) }))
		}
		if exhausted {
			break
		}
	}
	return out.String()
}

// arithmetic forgets every variable that node mentions, since it may assign to any.
func (w *walker) arithmetic(node syntax.Node) {
	w.substitutionsIn(node, nil)
	syntax.Walk(node, func(n syntax.Node) bool {
		if word, ok := n.(*syntax.Word); ok {
			if name, _, _ := strings.Cut(word.Lit(), "="); syntax.ValidName(name) {
				w.scope.forget(name)
			}
			return false
		}
		return true
	})
}
