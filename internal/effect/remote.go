package effect

import (
	"cmp"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/shell"
)

const (
	sshValued   = "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w"
	scpValued   = "-c -D -F -i -J -l -o -P -S -X"
	rsyncValued = "-B -e -f -M -T --backup-dir --bwlimit --chmod --chown --exclude --exclude-from --files-from --filter " +
		"--include --include-from --link-dest --log-file --max-size --min-size --password-file --port --rsh --rsync-path --timeout"
)

// connect records a connection that sends text, in the terms in which [Reader.Stream] will see it.
func (c *call) connect(to destination, text string) {
	c.Outside = true
	files := c.sources(text)
	if to.name == "" && len(files) == 0 {
		return
	}
	for _, e := range c.streamEffects(to) {
		e.Files, e.Unbounded = files, e.Unbounded || to.name == ""
		c.add(e)
	}
	c.disclose(to, c.scan(text), nil)
	c.discloseFiles(to, files, nil)
}

// remoteIn reads "user@host:path" or a URL, and reports whether the word is either.
func remoteIn(word, port string) (destination, bool) {
	if strings.Contains(word, "://") {
		u := parseURL(word)
		if u.Scheme == "http" || u.Scheme == "https" {
			return destinationOf(u), true
		}
		port = cmp.Or(u.Port(), map[string]string{"rsync": "873", "git": "9418"}[u.Scheme], port)
		return newDestination(u.Hostname(), port), u.Scheme != "file"
	}
	host, rest, found := strings.Cut(word, "]:")
	if !found {
		host, rest, found = strings.Cut(word, ":")
	}
	if strings.HasPrefix(rest, ":") {
		port = "873"
	}
	return newDestination(host[strings.LastIndexByte(host, '@')+1:], port), found && host != "" && !strings.Contains(host, "/")
}

// loginIn reads a word that is remote for certain, with or without a path.
func loginIn(word, port string) destination {
	if !strings.Contains(word, ":") {
		word += ":"
	}
	to, _ := remoteIn(word, cmp.Or(port, "22"))
	return to
}

func (c *call) ssh(cmd shell.Command) {
	args := shell.ParseLeadingArgs(cmd.Args[1:], sshValued)
	if len(args.Operands) == 0 || args.Has("-G", "-V") {
		return
	}
	after := shell.ParseLeadingArgs(args.Operands[1:], sshValued)
	to, script := loginIn(args.Operands[0], cmp.Or(args.Last("-p"), after.Last("-p"))), strings.Join(after.Operands, " ")
	c.connect(to, script+"\n"+cmd.Stdin)
	if script == "" || oneOf(after.Operands[0], "sh bash") && !strings.Contains(script, "-c") {
		script = c.fillInput(cmd.Stdin)
	}
	c.remoteScript(to, script)
}

// remoteScript reports what a script deletes on another machine, where no journal keeps a copy.
func (c *call) remoteScript(to destination, script string) {
	commands, _ := shell.Read(script, shell.Env{Home: "~"}) // its shell may speak another language
	for _, cmd := range commands {
		var effects []cik.Effect
		switch name := cmd.Name(); {
		case oneOf(name, "rm shred unlink") || name == "find" && slices.Contains(cmd.Args, "-delete"):
			args := shell.ParseArgs(cmd.Args[1:], "-name -mtime -type")
			e := cik.Effect{Kind: cik.Delete, Verb: "delete", Unbounded: name == "find" || args.Has("-r", "-R", "--recursive")}
			for _, path := range slices.DeleteFunc(args.Operands, func(path string) bool { return strings.HasPrefix(path, "/tmp/") }) {
				addTarget(&e, path)
				e.Unbounded = e.Unbounded || strings.Contains(path, "*")
			}
			if len(e.Targets) > 0 || cmd.Repeats {
				settleTargets(&e)
				effects = append(effects, e)
			}
		case oneOf(name, "psql mysql mariadb dropdb redis-cli"):
			there := Reader{}.begin()
			there.simpleCommand(cmd)
			effects = there.Effects
		}
		for _, e := range effects {
			e.Host = to.String()
			c.add(e)
		}
	}
}

func (c *call) sftp(cmd shell.Command) {
	args := shell.ParseArgs(cmd.Args[1:], scpValued+" -B -b -R -s")
	if len(args.Operands) == 0 {
		return
	}
	batch, sent := cmd.Stdin, ""
	if file := args.Last("-b"); file != "" {
		batch = fileArgument(cmd, file)
	}
	for line := range strings.Lines(c.fillInput(batch)) {
		if words := shell.ParseArgs(strings.Fields(line), "").Operands; len(words) > 1 && oneOf(words[0], "put mput reput") {
			sent += fileArgument(cmd, strings.Trim(words[1], `"'`))
		}
	}
	c.connect(loginIn(args.Operands[0], args.Last("-P")), sent)
}

// remoteCopy reads scp and rsync. A copy from a remote is a download.
func (c *call) remoteCopy(cmd shell.Command) {
	args, port := shell.ParseArgs(cmd.Args[1:], scpValued), ""
	if cmd.Name() == "rsync" {
		args = shell.ParseArgs(cmd.Args[1:], rsyncValued)
		port = shell.ParseArgs(strings.Fields(args.Last("-e", "--rsh")), sshValued).Last("-p")
	} else {
		port = args.Last("-P")
	}
	last := len(args.Operands) - 1
	if last < 1 || args.Has("-n", "--dry-run") {
		return
	}
	to, isRemote := remoteIn(args.Operands[last], cmp.Or(port, "22"))
	var sent strings.Builder
	for _, source := range args.Operands[:last] {
		if _, fromRemote := remoteIn(source, ""); fromRemote {
			c.Outside = true
		} else {
			sent.WriteString(fileArgument(cmd, source))
		}
	}
	mirrors := slices.ContainsFunc(args.Options, func(option shell.Option) bool { return strings.HasPrefix(option.Name, "--del") })
	switch {
	case isRemote:
		c.connect(to, sent.String())
		if mirrors {
			c.add(cik.Effect{Kind: cik.Delete, Verb: "mirror", Host: to.String(), Count: 1, Unbounded: true})
		}
	case mirrors && last == 1 && sent.Len() > 0 && !args.Has("--exclude", "--exclude-from", "--filter", "-f"):
		c.mirrorLocally(cmd, args.Operands[0], args.Operands[1])
	}
	if args.Has("--remove-source-files") && isRemote {
		c.deleteLocal(cmd, args.Operands[:last])
	}
}

func (c *call) socat(cmd shell.Command) {
	sent := cmd.Stdin
	var remotes []destination
	for _, address := range shell.ParseArgs(cmd.Args[1:], "").Operands {
		address, _, _ = strings.Cut(address, ",")
		switch kind, rest, _ := strings.Cut(address, ":"); {
		case fits("tcp|tcp[46]|tcp*-connect|udp|udp[46]|ssl|openssl", kind):
			remotes = append(remotes, parseDestination(rest))
		case fits("file|open|gopen", kind):
			sent += fileArgument(cmd, rest)
		}
	}
	for _, to := range remotes {
		c.connect(to, sent)
	}
}

func (c *call) netcat(cmd shell.Command) {
	args := shell.ParseArgs(cmd.Args[1:], "-c -e -I -i -O -P -p -q -s -T -w -X -x --exec --proxy --sh-exec --wait")
	if len(args.Operands) >= 2 && !args.Has("-l", "--listen", "-z", "-U") {
		c.connect(newDestination(args.Operands[0], args.Operands[1]), cmd.Stdin)
	}
}

// socketRedirects reads bash's redirections to /dev/tcp/HOST/PORT.
func (c *call) socketRedirects(cmd shell.Command) {
	for _, redirect := range cmd.Redirects {
		if parts := segments(redirect.Path); redirect.Write && len(parts) == 4 && parts[0] == "dev" && oneOf(parts[1], "tcp udp") {
			c.connect(newDestination(parts[2], parts[3]), redirect.Text)
		}
	}
}
