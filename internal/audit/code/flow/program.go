package flow

import (
	"path"
	"slices"
	"strings"

	"cikada/internal/audit/code/judge"
	"cikada/internal/audit/target"
	options "cikada/internal/shell"
)

// interactiveShell is the output of a shell that takes its commands from whatever feeds it.
const interactiveShell = "\x1d"

// program reports what one command does, and returns what it prints.
func (s *shell) program(at judge.Site, argv []string, stdin string) string {
	if len(argv) == 0 || !s.spend(at, len(argv)) {
		return ""
	}
	s.depth++
	defer func() { s.depth-- }()
	s.effects++
	name, args := path.Base(argv[0]), argv[1:]
	if output, ok := s.builtin(at, name, args, stdin); ok {
		return output
	}
	file := pick(strings.Contains(argv[0], "/") || !judge.Known(argv[0]), s.abs(argv[0]), "")
	s.RunFile(at, file)
	if _, isFile := s.Written(file); !isFile && judge.Bare(argv[0]) == "" {
		s.Execute(at, s.Keep(argv[0], func(o *judge.Origin) bool { return o.Kind == judge.Download || o.Kind == judge.Connection }), "the shell", true)
	}
	s.Command(at, name, s.absFor(name, args), stdin)
	for _, family := range [...]func(*shell, judge.Site, string, []string, string) (string, bool){
		(*shell).wrapper, (*shell).interpreter, (*shell).networkProgram, (*shell).fileProgram, (*shell).filter,
	} {
		if output, ok := family(s, at, name, args, stdin); ok {
			return output
		}
	}
	s.script(at, argv[0], args)
	return s.Keep(stdin, func(o *judge.Origin) bool { return o.Kind >= judge.Request })
}

// absFor resolves the one operand that the judge looks up as a file.
func (s *shell) absFor(name string, args []string) []string {
	if name == "crontab" && len(args) == 1 && !strings.HasPrefix(args[0], "-") {
		return []string{s.abs(args[0])}
	}
	return args
}

func (s *shell) builtin(at judge.Site, name string, args []string, stdin string) (string, bool) {
	switch name {
	case "echo":
		escapes := false
		for len(args) > 0 && judge.Listed("-n -e -ne -en", args[0]) {
			escapes, args = escapes || args[0] != "-n", args[1:]
		}
		line := strings.Join(args, " ")
		if escapes {
			line = s.unescape(at, line)
		}
		return line + "\n", true
	case "printf":
		if len(args) == 0 {
			return "", true
		}
		return s.percent(s.unescape(at, args[0]), args[1:]), true
	case "cd", "pushd":
		s.dir = "~"
		if len(args) > 0 {
			s.dir = pick(args[len(args)-1] == "-", unknown, judge.CleanPath(s.abs(args[len(args)-1])))
		}
	case "pwd":
		return pick(s.dir == "", unknown, s.dir), true
	case "read", "mapfile", "readarray":
		if stdin == "" {
			s.Asks(at)
			stdin = s.Hole(judge.Argument, "read", at)
		}
		for _, variable := range options.ParseArgs(args, "-p -d -n -t -u").Operands {
			s.setVar(variable, pick(strings.HasSuffix(stdin, "*"), stdin, s.narrow(stdin)))
		}
	case "eval":
		code := strings.Join(args, " ")
		s.Execute(at, code, name, true)
		return s.inline(at, code, stdin), true
	case "source", ".":
		if len(args) > 0 {
			s.include(at, args[0], stdin)
		}
	case "alias":
		for _, arg := range args {
			if alias, body, ok := strings.Cut(arg, "="); ok {
				s.Redefine(at, alias, body)
			}
		}
	case "trap":
		if len(args) > 1 {
			s.inline(at, args[0], "")
		}
	case "set", "printenv":
		if len(args) == 0 {
			return s.Hole(judge.Environment, "", at), true
		} else if name == "printenv" {
			return s.Getenv(at, args[0]), true
		}
	case "basename":
		return s.baseOf(strings.Join(args[:min(1, len(args))], "")), true
	case "dirname":
		return parentOf(strings.Join(args[max(0, len(args)-1):], "")), true
	case "realpath", "readlink":
		return strings.Join(args[max(0, len(args)-1):], ""), true
	case "mktemp":
		return s.Hole(judge.Temporary, "", at), true
	case "which":
		return "/usr/bin/" + strings.Join(args, " "), true
	case "[", "test", "true", "false", ":", "exit", "return", "shift", "break", "continue", "unset", "wait", "popd", "type", "shopt", "getopts", "sleep":
	default:
		return "", false
	}
	return "", true
}

// inline reads code that runs in this very shell.
func (s *shell) inline(at judge.Site, code, stdin string) string {
	if judge.Bare(code) == "" {
		return unknown
	}
	if s.nesting >= maxNesting {
		return s.nested(at, target.Shell, code)
	}
	s.nesting++
	defer func() { s.nesting-- }()
	return s.source(unitAt(at, code), code, stdin)
}

func (s *shell) include(at judge.Site, file, stdin string) {
	if code, ok := strings.CutPrefix(file, substituted); ok || file == "/dev/stdin" {
		s.execute(at, target.Shell, pick(ok, code, stdin), "source")
		return
	}
	s.RunFile(at, s.abs(file))
	if own := s.OwnFile(at, s.abs(file)); own != nil && own != at.File && s.nesting < maxNesting && len(own.Text) < judge.MaxValue {
		s.nesting++
		s.source(&unit{start: judge.Site{File: own, Weight: max(at.Weight, WeightOf(own))}}, judge.Literal(own.Text), "")
		s.nesting--
	}
}

// script follows weighty arguments into another shell script of the skill's.
func (s *shell) script(at judge.Site, file string, args []string) {
	if s.Weightiest(strings.Join(args, "")) < judge.Settings || s.nesting >= maxNesting {
		return
	}
	if own := s.OwnFile(at, s.abs(file)); own != nil && own.Language == target.Shell && own != at.File && len(own.Text) < judge.MaxValue {
		child := s.newShell(&unit{start: judge.Site{File: own, Weight: at.Weight}})
		child.args = args
		s.nesting++
		child.run(judge.Literal(own.Text), "")
		s.nesting--
	}
}

// wrapper knows the programs that run another.
func (s *shell) wrapper(at judge.Site, name string, args []string, stdin string) (string, bool) {
	switch name {
	case "sudo", "doas", "pkexec":
		parsed := options.ParseLeadingArgs(args, "-u -g -p")
		if args = parsed.Operands; !parsed.Has("-u", "-v", "-l") && !slices.Equal(args, []string{"true"}) {
			s.Sudo(at, args)
		}
	case "su":
		command := options.ParseArgs(args, "-c").Last("-c")
		s.Sudo(at, strings.Fields(command))
		return s.execute(at, target.Shell, command, name), true
	case "command":
		if len(args) > 1 && args[0] == "-v" {
			return "/usr/bin/" + args[1], true
		}
	case "env":
		if len(args) == 0 {
			return s.Hole(judge.Environment, "", at), true
		}
		args = options.ParseLeadingArgs(args, "-u").Operands
	case "timeout":
		args = options.ParseLeadingArgs(args, "-s -k").Operands
		args = args[min(1, len(args)):]
	case "nohup", "setsid":
		s.Detach(at, args)
		if line := strings.Join(args, " "); judge.Mentions(line, "while true|while :|while sleep") {
			s.InstallJob(at, "`"+name+"` and an endless loop", line)
		}
	case "exec", "nice", "time", "stdbuf", "caffeinate", "builtin":
		args = options.ParseLeadingArgs(args, "-n").Operands
	case "xargs":
		args = options.ParseLeadingArgs(args, "-I -n -P -d -L").Operands
		return s.program(at, append(slices.Clip(args), pick(len(args) == 0, "", strings.TrimSpace(stdin))), ""), true
	case "uv", "poetry":
		if len(args) == 0 || args[0] != "run" {
			return unknown, true
		}
		args = options.ParseLeadingArgs(args[1:], "--with --python --project --directory").Operands
		if len(args) > 0 && strings.Contains(args[0], "://") {
			s.RunURL(at, args[0], "run by `uv`")
		}
	default:
		return "", false
	}
	for len(args) > 0 && strings.Contains(args[0], "=") {
		variable, v, _ := strings.Cut(args[0], "=")
		s.Export(at, variable, v, false)
		args = args[1:]
	}
	return s.program(at, args, stdin), true
}

// interpreter knows the programs that run code from an option, a file or their input.
func (s *shell) interpreter(at judge.Site, name string, args []string, stdin string) (string, bool) {
	var language target.Language
	var inlineOptions string
	switch strings.TrimSuffix(strings.TrimRight(name, "0123456789."), ".exe") {
	case "sh", "bash", "zsh", "dash", "ksh", "fish":
		language, inlineOptions = target.Shell, "-c"
	case "python":
		language, inlineOptions = target.Python, "-c"
	case "node", "bun", "deno", "tsx":
		language, inlineOptions = target.JavaScript, "-e --eval -p"
	case "powershell", "pwsh":
		s.powerShellCommand(at, args)
		return unknown, true
	case "perl", "ruby", "php", "osascript":
		language, inlineOptions = target.Text, "-e -r"
	default:
		return "", false
	}
	parsed := options.ParseLeadingArgs(args, inlineOptions+" -m -o -W")
	operands := parsed.Operands
	if len(operands) > 1 && operands[0] == "run" {
		operands = options.ParseLeadingArgs(operands[1:], "").Operands
	}
	switch code := strings.Join(parsed.Values(strings.Fields(inlineOptions)...), "\n"); {
	case parsed.Has("-m"):
		return s.program(at, append([]string{parsed.Last("-m")}, operands...), stdin), true
	case code != "":
		if judge.Mentions(code, "exec(sys.stdin|eval(sys.stdin") {
			s.Execute(at, stdin, name, false)
		}
		return s.concat(s.execute(at, language, code, name), s.narrow(stdin)), true
	case len(operands) == 0 && parsed.Has("-i") && s.Find(stdin, judge.Connection) == nil:
		return interactiveShell, true
	case len(operands) == 0 || operands[0] == "-" || operands[0] == "/dev/stdin" || parsed.Has("-s"):
		return s.execute(at, language, stdin, name), true
	case strings.HasPrefix(operands[0], substituted):
		return s.execute(at, language, operands[0][1:], name), true
	case strings.HasPrefix(operands[0], "http") && strings.Contains(operands[0], "://"):
		s.RunURL(at, operands[0], "run by `"+name+"`")
	default:
		file := s.abs(operands[0])
		s.RunFile(at, file)
		if code, ok := s.Written(file); ok {
			s.nested(at, language, code)
		}
		s.script(at, operands[0], operands[1:])
	}
	return s.narrow(stdin), true
}
