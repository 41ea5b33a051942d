package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// wrapper describes a program whose operands are another command.
type wrapper struct {
	// subcommand lists the words of which one must come first, as "run" does in "uv run".
	subcommand string
	// valued lists the options that take a value.
	valued string
	// own is the number of operands that come before the command.
	own int
	// script lists the options whose value is a script to run instead.
	script string
	// chdir lists the options whose value is the folder to run in.
	chdir string
}

func wrapperNamed(name string) (wrapper, bool) {
	switch name {
	case "nohup", "setsid", "busybox", "unbuffer", "chronic", "torsocks", "pnpx", "pnx":
		return wrapper{}, true
	case "env":
		return wrapper{valued: "-u --unset -P", script: "-S --split-string", chdir: "-C --chdir"}, true
	case "exec":
		return wrapper{valued: "-a"}, true
	case "timeout", "gtimeout":
		return wrapper{valued: "-k -s --kill-after --signal", own: 1}, true
	case "nice", "ionice":
		return wrapper{valued: "-n -c --adjustment --class --classdata"}, true
	case "time":
		return wrapper{valued: "-f -o --format --output"}, true
	case "stdbuf":
		return wrapper{valued: "-i -o -e"}, true
	case "caffeinate":
		return wrapper{valued: "-t -w"}, true
	case "taskset", "chrt":
		return wrapper{own: 1}, true
	case "flock":
		return wrapper{valued: "-w -E --timeout --conflict-exit-code", own: 1, script: "-c --command"}, true
	case "sudo", "doas":
		return wrapper{valued: "-u -g -h -p -C -R -r -t -T -U --user --group --host --prompt", chdir: "-D --chdir"}, true
	case "su":
		return wrapper{valued: "-s -g -G --shell", own: 1, script: "-c --command"}, true
	case "npx", "bunx", "uvx":
		return wrapper{valued: "-p --package --from --with --python", script: "-c --call"}, true
	case "uv":
		return wrapper{subcommand: "run", valued: "-p --python --with --project --extra --group --env-file", chdir: "--directory"}, true
	case "poetry", "pipenv", "pipx":
		return wrapper{subcommand: "run", valued: "--spec"}, true
	case "pdm", "hatch":
		return wrapper{subcommand: "run", valued: "-p --project --env --env-file", chdir: "--working-dir"}, true
	case "bun":
		return wrapper{subcommand: "x", valued: "-p --package"}, true
	case "conda", "mamba", "micromamba":
		return wrapper{subcommand: "run", valued: "-n -p --name --prefix", chdir: "--cwd"}, true
	case "op", "doppler":
		return wrapper{subcommand: "run", valued: "-c -p --account --config --env-file --project", script: "--command"}, true
	case "npm", "pnpm", "yarn", "bundle":
		return wrapper{subcommand: "exec x dlx", valued: "-p -w --package --workspace", script: "-c --call"}, true
	case "sshpass", "proxychains", "proxychains4":
		return wrapper{valued: "-p -f -d -P"}, true
	case "strace", "ltrace", "dotenv":
		return wrapper{valued: "-e -o -p -s -v"}, true
	case "xvfb-run":
		return wrapper{valued: "-e -f -n -s --server-args --server-num"}, true
	case "script":
		return wrapper{own: 1, script: "-c --command"}, true
	}
	return wrapper{}, false
}

// unwrap follows the command or script that c's arguments make up, and reports whether there is one.
func (w *walker) unwrap(c Command) (out string, wraps bool) {
	args := c.Args[1:]
	switch c.Name() {
	case "sh", "bash", "dash", "zsh", "ksh", "ash":
		return w.nestedShell(c)
	case "eval":
		return w.script(strings.Join(ParseLeadingArgs(args, "").Operands, " "), c.Stdin), true
	case "command", "builtin":
		parsed := ParseLeadingArgs(args, "")
		if parsed.Has("-v", "-V") {
			return "", false
		}
		return w.run(parsed.Operands, c.Stdin), true
	case "trap":
		if operands := ParseLeadingArgs(args, "").Operands; len(operands) > 1 {
			return w.apart(func() string { return w.script(operands[0], "") }), true
		}
	case "watch":
		script := strings.Join(ParseLeadingArgs(args, "-n --interval").Operands, " ")
		return w.repeatedly(func() string { return w.newShell(script, nil, "") }), true
	case "xargs":
		return w.xargs(c), true
	case "parallel":
		return w.parallel(c), true
	}
	if spec, ok := wrapperNamed(c.Name()); ok {
		return w.wrapped(spec, c)
	}
	return "", false
}

func (w *walker) wrapped(spec wrapper, c Command) (out string, wraps bool) {
	args := c.Args[1:]
	if spec.subcommand != "" {
		if len(args) == 0 || !slices.Contains(strings.Fields(spec.subcommand), args[0]) {
			return "", false
		}
		args = args[1:]
	}
	valued := spec.valued + " " + spec.script + " " + spec.chdir
	if len(args) > 0 && args[0] == "-" {
		args = slices.Concat([]string{"-i"}, args[1:]) // env and su: start afresh
	}
	parsed := ParseLeadingArgs(args, valued)
	if spec.own > 0 {
		rest := ParseLeadingArgs(parsed.Operands[min(spec.own, len(parsed.Operands)):], valued)
		parsed.Options, parsed.Operands = append(parsed.Options, rest.Options...), rest.Operands
	}
	script := parsed.Last(strings.Fields(spec.script)...)
	if script == "" && len(parsed.Operands) == 0 {
		return "", false
	}
	return w.apart(func() string {
		if dir := parsed.Last(strings.Fields(spec.chdir)...); dir != "" {
			w.changeDir([]string{dir})
		}
		if c.Name() == "env" {
			w.trimEnvironment(parsed)
		}
		command := w.exportLeading(parsed.Operands)
		if script == "" {
			return w.run(command, c.Stdin)
		}
		for _, word := range command {
			script += " " + Quote(word)
		}
		return w.newShell(script, nil, c.Stdin)
	}), true
}

func (w *walker) trimEnvironment(env Args) {
	if env.Has("-i", "--ignore-environment") {
		clear(w.scope.vars)
	}
	for _, name := range env.Values("-u", "--unset") {
		delete(w.scope.vars, name)
	}
}

// exportLeading exports the NAME=value words at the start of words, and returns the rest.
func (w *walker) exportLeading(words []string) []string {
	for len(words) > 0 {
		name, value, assigns := strings.Cut(words[0], "=")
		if !assigns || !syntax.ValidName(name) {
			break
		}
		w.scope.export(name, value)
		words = words[1:]
	}
	return words
}

// nestedShell follows a shell that is given its script by -c or on stdin.
func (w *walker) nestedShell(c Command) (out string, wraps bool) {
	parsed := ParseLeadingArgs(c.Args[1:], "-o -O --rcfile --init-file")
	operands := parsed.Operands
	for len(operands) > 0 && (operands[0] == "-" || strings.HasPrefix(operands[0], "+")) {
		skip := 1
		if strings.HasSuffix(strings.ToLower(operands[0]), "o") {
			skip = min(2, len(operands))
		}
		rest := ParseLeadingArgs(operands[skip:], "-o -O")
		parsed.Options, operands = append(parsed.Options, rest.Options...), rest.Operands
	}
	switch {
	case parsed.Has("-n"):
		return "", false // only checks the syntax
	case parsed.Has("-c") && len(operands) > 0:
		return w.newShell(operands[0], operands[min(2, len(operands)):], c.Stdin), true
	case len(operands) > 0 && operands[0] == "/dev/stdin":
		operands = operands[1:]
	case len(operands) > 0 && !parsed.Has("-s"):
		return "", false
	}
	if c.Stdin == "" || IsHole(c.Stdin) {
		return "", false
	}
	return w.newShell(c.Stdin, operands, ""), true
}

func (w *walker) newShell(script string, params []string, stdin string) string {
	return w.apart(func() string {
		w.scope.keepInherited()
		w.scope.params = params
		return w.script(script, stdin)
	})
}
