package effect

import (
	"cmp"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/shell"
)

const (
	sshValued   = "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w"
	scpValued   = "-c -D -F -i -J -l -o -P -S -X"
	rsyncValued = "-@ -B -e -f -M -T --address --backup-dir --block-size --bwlimit --cc --checksum-choice --checksum-seed " +
		"--chmod --chown --compare-dest --compress-choice --compress-level --compress-threads --config --confine-root --contimeout " +
		"--copy-as --copy-dest --debug --dparam --early-input --exclude --exclude-from --files-from --filter --groupmap --iconv " +
		"--include --include-from --info --link-dest --log-file --log-file-format --max-alloc --max-delete --max-size --min-size " +
		"--modify-window --only-write-batch --out-format --outbuf --partial-dir --password-file --port --protocol --read-batch " +
		"--remote-option --rsh --rsync-path --skip-compress --sockopts --stderr --stop-after --stop-at --suffix --temp-dir " +
		"--timeout --usermap --write-batch --zc --zl --zt"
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

// redirected applies "-o HostName=…" and "-o Port=…". Of each setting, ssh takes the first.
func redirected(to destination, settings []string) destination {
	for _, setting := range slices.Backward(settings) {
		switch words := strings.Fields(strings.Replace(setting, "=", " ", 1)); {
		case len(words) != 2:
		case strings.EqualFold(words[0], "hostname"):
			to = newDestination(words[1], to.port)
		case strings.EqualFold(words[0], "port"):
			to = newDestination(to.name, words[1])
		}
	}
	return to
}

func (c *call) ssh(cmd shell.Command) {
	args := shell.ParseLeadingArgs(cmd.Args[1:], sshValued)
	if len(args.Operands) == 0 || args.Has("-G", "-V") {
		return
	}
	after := shell.ParseLeadingArgs(args.Operands[1:], sshValued)
	to, script := loginIn(args.Operands[0], cmp.Or(args.Last("-p"), after.Last("-p"))), strings.Join(after.Operands, " ")
	to = redirected(to, slices.Concat(args.Values("-o"), after.Values("-o")))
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
	c.connect(redirected(loginIn(args.Operands[0], args.Last("-P")), args.Values("-o")), sent)
}

// remoteCopy reads scp and rsync. A copy from a remote is a download.
func (c *call) remoteCopy(cmd shell.Command) {
	args := shell.ParseArgs(cmd.Args[1:], scpValued)
	port, settings := args.Last("-P"), args.Values("-o")
	if cmd.Name() == "rsync" {
		args = shell.ParseArgs(cmd.Args[1:], rsyncValued)
		ssh := shell.ParseArgs(strings.Fields(args.Last("-e", "--rsh")), sshValued)
		port, settings = ssh.Last("-p"), ssh.Values("-o")
	}
	locate := func(word string) (destination, bool) {
		to, isRemote := remoteIn(word, cmp.Or(port, "22"))
		if to.port == "873" && args.Has("--port") {
			to = newDestination(to.name, args.Last("--port"))
		}
		return redirected(to, settings), isRemote
	}
	last := len(args.Operands) - 1
	if last < 1 || args.Has("-n", "--dry-run", "--list-only") {
		return
	}
	to, isRemote := locate(args.Operands[last])
	moves := args.Has("--remove-source-files", "--remove-sent-files")
	var sent strings.Builder
	for _, source := range args.Operands[:last] {
		if from, fromRemote := locate(source); !fromRemote {
			sent.WriteString(fileArgument(cmd, source))
		} else if c.Outside = true; moves {
			c.add(cik.Effect{Kind: cik.Delete, Verb: "move", Host: from.String(), Count: 1, Unbounded: true})
		}
	}
	mirrors := slices.ContainsFunc(args.Options, func(option shell.Option) bool { return fits("--del|--delete*", option.Name) })
	switch {
	case isRemote:
		c.connect(to, sent.String())
		if mirrors {
			c.add(cik.Effect{Kind: cik.Delete, Verb: "mirror", Host: to.String(), Count: 1, Unbounded: true})
		}
	case mirrors && last == 1 && sent.Len() > 0 && !args.Has("--exclude", "--exclude-from", "--filter", "-f"):
		c.mirrorLocally(cmd, args.Operands[0], args.Operands[1])
	}
	if moves && isRemote {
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
