package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// functionCall is a function that is being followed.
type functionCall struct {
	body     *syntax.Stmt
	recursed bool
	shadowed
}

// shadowed remembers variables in order to put them back. A nil entry was not set.
type shadowed map[string]*expand.Variable

func (saved shadowed) shadow(name string, s *scope) {
	if _, done := saved[name]; done {
		return
	}
	saved[name] = nil
	if variable, found := s.vars[name]; found {
		saved[name] = &variable
	}
}

func (saved shadowed) restore(s *scope) {
	for name, variable := range saved {
		delete(s.vars, name)
		if variable != nil {
			s.vars[name] = *variable
		}
	}
}

// call follows a simple command. It also returns the index of its entry in w.commands, or -1.
func (w *walker) call(call *syntax.CallExpr, stdin string) (out string, index int) {
	args := w.fields(call.Args)
	if len(args) == 0 {
		for _, assign := range call.Assigns {
			w.assign(assign)
		}
		return "", -1
	}
	saved := shadowed{}
	defer func() { saved.restore(w.scope) }()
	for _, assign := range call.Assigns {
		name := assign.Name.Value
		saved.shadow(name, w.scope)
		w.assign(assign)
		w.scope.export(name, w.scope.vars[name].String())
	}
	f, isFunction := w.scope.funcs[args[0]]
	if isFunction {
		out = w.callFunction(f.body, args[1:], stdin)
		if !f.doubtful {
			return out, -1
		}
	}
	index = len(w.commands)
	out += w.run(args, stdin)
	if index == len(w.commands) {
		return out, -1
	}
	return out, index
}

func (w *walker) callFunction(body *syntax.Stmt, params []string, stdin string) string {
	if i := slices.IndexFunc(w.calls, func(c *functionCall) bool { return c.body == body }); i >= 0 {
		w.calls[i].recursed = true
		return Unknown
	}
	call := &functionCall{body: body, shadowed: shadowed{}}
	first, outerParams := len(w.commands), w.scope.params
	w.calls, w.scope.params = append(w.calls, call), params
	out := w.stmt(body, stdin)
	w.calls, w.scope.params = w.calls[:len(w.calls)-1], outerParams
	call.restore(w.scope)
	for i := first; call.recursed && i < len(w.commands); i++ {
		w.commands[i].Repeats = true
	}
	return out
}

// run records a builtin or a program, and follows whatever it starts in turn.
func (w *walker) run(args []string, stdin string) string {
	defer w.leave()
	if !w.enter() || len(args) == 0 {
		return ""
	}
	index := w.emit(args, stdin)
	command := w.commands[index]
	if out, wraps := w.unwrap(command); wraps {
		w.commands[index].Wraps = true
		return out
	}
	if command.Name() == "find" {
		w.findActions(command)
	}
	if w.builtin(command) {
		return ""
	}
	if name := command.Name(); name == "printenv" || name == "env" && len(args) == 1 {
		return w.scope.listing(ParseArgs(args[1:], "").Operands)
	}
	return output(command)
}

// builtin applies a command that changes the shell's own state, and reports whether it was one.
func (w *walker) builtin(c Command) bool {
	s, args := w.scope, c.Args[1:]
	switch c.Args[0] {
	case "cd", "pushd":
		w.changeDir(ParseArgs(args, "").Operands)
	case "popd":
		s.dir = Unknown
	case "source", ".":
		s.sourced = true
	case "read", "mapfile", "readarray", "getopts":
		for _, name := range append([]string{"REPLY"}, args...) {
			if syntax.ValidName(name) {
				s.set(name, scalar(blur(c.Stdin)))
			}
		}
	case "printf":
		name := ParseLeadingArgs(args, "-v").Last("-v")
		if name == "" {
			return false
		}
		s.forget(name)
	case "unset":
		for _, name := range args {
			delete(s.vars, name)
			delete(s.funcs, name)
		}
	case "set":
		if parsed := ParseLeadingArgs(args, "-o"); slices.Contains(args, "--") ||
			len(parsed.Operands) > 0 && !strings.HasPrefix(parsed.Operands[0], "+") {
			s.params = parsed.Operands
		}
	case "shift":
		w.shift(args)
	default:
		return false
	}
	return true
}

func (w *walker) changeDir(operands []string) {
	s := w.scope
	target := s.vars["HOME"].Str
	if len(operands) > 0 {
		target = operands[0]
	}
	if target == "-" {
		target = s.vars["OLDPWD"].Str
	}
	s.set("OLDPWD", scalar(s.dir))
	if target == "" || !Known(target) {
		s.dir = Unknown
		return
	}
	s.dir = join(s.dir, target)
}

func (w *walker) shift(args []string) {
	count, err := strconv.Atoi(append(slices.Clip(args), "1")[0])
	if s := w.scope; err != nil || count < 0 || w.repeats || !Known(strings.Join(s.params, "")) {
		s.params = []string{Unknown}
	} else if count <= len(s.params) {
		s.params = s.params[count:]
	}
}
