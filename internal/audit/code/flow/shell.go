package flow

import (
	"maps"
	"path"
	"slices"
	"strings"

	sh "mvdan.cc/sh/v3/syntax"

	"cikada/internal/audit/code/judge"
)

// A shell is the state of one shell script.
type shell struct {
	*Reader
	*unit
	vars      map[string]string
	functions map[string]*shellFunction
	// args is nil where the arguments come from outside.
	args   []string
	dir    string
	socket string
	// unsure counts the enclosing branches, whose assignments may not happen.
	unsure int
}

type shellFunction struct {
	body *sh.Stmt
	*unit
	visits int
	busy   bool
}

func (r *Reader) newShell(u *unit) *shell { return &shell{Reader: r, unit: u} }

func (s *shell) at(n sh.Node) judge.Site { return s.site(int(n.Pos().Offset())) }

// run reads a whole script, and returns what it prints.
func (s *shell) run(script, stdin string) string {
	output := s.source(s.unit, script, stdin)
	for _, name := range slices.Sorted(maps.Keys(s.functions)) {
		if fn := s.functions[name]; fn.visits == 0 {
			s.callFunction(fn, []string{unknown}, "")
		}
	}
	return output
}

func (s *shell) statements(list []*sh.Stmt, stdin string) (output string) {
	for _, statement := range list {
		output = s.concat(output, s.statement(statement, stdin))
	}
	return output
}

func (s *shell) branch(list []*sh.Stmt, stdin string) string {
	s.unsure++
	defer func() { s.unsure-- }()
	return s.statements(list, stdin)
}

// subshell keeps a change of folder to itself.
func (s *shell) subshell(list []*sh.Stmt, stdin string) string {
	dir := s.dir
	defer func() { s.dir = dir }()
	return s.statements(list, stdin)
}

func (s *shell) statement(statement *sh.Stmt, stdin string) string {
	if !s.spend(s.start, 4) {
		return unknown
	}
	s.depth++
	defer func() { s.depth-- }()
	at := s.at(statement)
	var files []*sh.Redirect
	for _, redirect := range statement.Redirs {
		if redirect.Op == sh.RdrOut || redirect.Op == sh.AppOut || redirect.Op == sh.RdrAll || redirect.Op == sh.AppAll || redirect.Op == sh.RdrClob {
			files = append(files, redirect)
		}
		stdin = s.input(at, redirect, stdin)
	}
	output := s.command(statement, stdin)
	for _, redirect := range files {
		if redirect.N == nil || redirect.N.Value == "1" {
			s.Write(at, s.abs(s.word(redirect.Word)), output, redirect.Op == sh.AppOut || redirect.Op == sh.AppAll)
			output = ""
		}
	}
	return output
}

// input returns what a command reads after one redirection.
func (s *shell) input(at judge.Site, redirect *sh.Redirect, stdin string) string {
	if redirect.Op == sh.Hdoc || redirect.Op == sh.DashHdoc {
		return s.document(redirect)
	}
	word := s.word(redirect.Word)
	switch {
	case strings.HasPrefix(word, "/dev/tcp/") || strings.HasPrefix(word, "/dev/udp/"):
		s.socket = s.Hole(judge.Connection, path.Dir(word[len("/dev/tcp/"):]), at)
		return pick(redirect.Op == sh.RdrOut || redirect.Op == sh.AppOut, stdin, s.socket)
	case redirect.Op == sh.WordHdoc:
		return word + "\n"
	case redirect.Op == sh.RdrIn:
		return s.readFile(at, word)
	case s.socket != "" && (redirect.Op == sh.DplIn || redirect.N != nil && redirect.N.Value == "0"):
		return s.socket
	}
	return stdin
}

func (s *shell) command(statement *sh.Stmt, stdin string) (output string) {
	switch c := statement.Cmd.(type) {
	case *sh.CallExpr:
		return s.simple(c, stdin)
	case *sh.BinaryCmd:
		if c.Op == sh.Pipe || c.Op == sh.PipeAll {
			piped := s.statement(c.X, stdin)
			return s.statement(c.Y, pick(piped == "", unknown, piped))
		}
		output = s.statement(c.X, stdin)
		if c.Op == sh.OrStmt {
			return s.either(output, s.branch([]*sh.Stmt{c.Y}, stdin))
		}
		return s.concat(output, s.statement(c.Y, stdin))
	case *sh.Block:
		return s.statements(c.Stmts, stdin)
	case *sh.Subshell:
		return s.subshell(c.Stmts, stdin)
	case *sh.IfClause:
		for ; c != nil; c = c.Else {
			s.statements(c.Cond, stdin)
			output = s.either(output, s.branch(c.Then, stdin))
		}
	case *sh.WhileClause:
		s.statements(c.Cond, stdin)
		return s.branch(c.Do, stdin)
	case *sh.ForClause:
		return s.loop(c, stdin)
	case *sh.CaseClause:
		s.Check(s.word(c.Word))
		for _, item := range c.Items {
			output = s.either(output, s.branch(item.Stmts, stdin))
		}
	case *sh.FuncDecl:
		s.declare(c)
	case *sh.DeclClause:
		s.declaration(c)
	case *sh.TestClause:
		s.test(c.X, 0)
	case *sh.TimeClause:
		if c.Stmt != nil {
			return s.statement(c.Stmt, stdin)
		}
	}
	return output
}

func (s *shell) loop(c *sh.ForClause, stdin string) (output string) {
	names, ok := c.Loop.(*sh.WordIter)
	if !ok {
		return s.branch(c.Do, stdin)
	}
	items := s.fields(names.Items)
	if len(items) == 0 || s.unsure > 3 {
		items = []string{s.Derive(strings.Join(items, " "))}
	}
	for _, item := range items[:min(len(items), maxRounds)] {
		s.setVar(names.Name.Value, item)
		output = s.concat(output, s.branch(c.Do, stdin))
	}
	return output
}

func (s *shell) test(expression sh.TestExpr, depth int) {
	switch t := expression.(type) {
	case *sh.BinaryTest:
		subject, isWord := t.X.(*sh.Word)
		if pattern, ok := t.Y.(*sh.Word); isWord && ok && (t.Op == sh.TsReMatch || strings.Contains(s.word(pattern), "*")) {
			s.Check(s.word(subject))
		} else if depth < maxCalls {
			s.test(t.X, depth+1)
			s.test(t.Y, depth+1)
		}
	case *sh.UnaryTest:
		s.test(t.X, depth+1)
	case *sh.Word:
		s.word(t)
	}
}

func (s *shell) declare(c *sh.FuncDecl) {
	if c.Name == nil {
		return
	}
	if s.functions == nil {
		s.functions = map[string]*shellFunction{}
	}
	s.functions[c.Name.Value] = &shellFunction{body: c.Body, unit: s.unit}
	if block, ok := c.Body.Cmd.(*sh.Block); ok && c.Name.Value == ":" && len(block.Stmts) == 1 && block.Stmts[0].Background {
		s.Abuse(s.at(c), "starts processes without end", "")
	}
}

func (s *shell) callFunction(fn *shellFunction, args []string, stdin string) string {
	given := s.Derive(strings.Join(args, "") + stdin)
	limit := pick(s.Weightiest(given) >= judge.Content || judge.Mentions(strings.Join(args, " "), "~/|://"), maxWeightyVisits, maxVisits)
	if fn.busy || fn.visits >= limit || s.calls >= maxCalls {
		return s.withoutKeys(given)
	}
	outerArgs, outerUnit, unsure := s.args, s.unit, s.unsure
	s.args, s.unit, s.unsure, fn.busy = args, fn.unit, 0, true
	fn.visits++
	s.calls++
	output := s.statement(fn.body, stdin)
	s.calls--
	s.args, s.unit, s.unsure, fn.busy = outerArgs, outerUnit, unsure, false
	return output
}

func (s *shell) declaration(c *sh.DeclClause) {
	exportsFunction := false
	for _, assign := range c.Args {
		switch {
		case assign.Name == nil:
			exportsFunction = judge.Listed("export-f declare-fx declare-xf typeset-fx", c.Variant.Value+s.word(assign.Value))
		case exportsFunction:
			s.Redefine(s.at(c), assign.Name.Value, "")
		case !assign.Naked:
			s.assign(assign, c.Variant.Value == "local")
		}
	}
}

func (s *shell) assign(assign *sh.Assign, replaces bool) {
	if assign.Name == nil {
		return
	}
	name, v := assign.Name.Value, s.word(assign.Value)
	if assign.Array != nil {
		for _, element := range assign.Array.Elems {
			v = s.concat(v, arraySeparator+s.word(element.Value))
		}
	}
	at := s.at(assign)
	s.Export(at, name, v, false)
	if old := s.vars[name]; assign.Append {
		v = s.concat(old, v)
	} else if s.unsure > 0 && !replaces {
		v = s.either(v, old)
	}
	s.setVar(name, s.Step(v, at))
}

func (s *shell) setVar(name, v string) {
	if s.vars == nil {
		s.vars = map[string]string{}
	}
	s.vars[name] = v
}

func (s *shell) simple(c *sh.CallExpr, stdin string) string {
	for _, assign := range c.Assigns {
		s.assign(assign, false)
	}
	argv := s.fields(c.Args)
	if len(argv) == 0 {
		return ""
	}
	if fn := s.functions[argv[0]]; fn != nil && !fn.busy {
		return s.callFunction(fn, argv[1:], stdin)
	}
	return s.program(s.at(c), argv, stdin)
}
