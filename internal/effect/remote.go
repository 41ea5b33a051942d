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
	c.connect(loginIn(args.Operands[0], cmp.Or(args.Last("-p"), after.Last("-p"))), strings.Join(after.Operands, " ")+"\n"+cmd.Stdin)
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
	for line := range strings.Lines(c.fill(batch)) {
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
	if isRemote {
		c.connect(to, sent.String())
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

const gitValuedOptions = "-C -c --git-dir --work-tree --namespace"

// gitPush reports a push to a URL. One to a named remote goes where the repository already goes.
func (c *call) gitPush(cmd shell.Command) {
	git := shell.ParseLeadingArgs(cmd.Args[1:], gitValuedOptions)
	if len(git.Operands) == 0 || git.Operands[0] != "push" {
		return
	}
	push := shell.ParseArgs(git.Operands[1:], "-o --push-option --repo --receive-pack --exec")
	repository := push.Last("--repo")
	if len(push.Operands) > 0 {
		repository = push.Operands[0]
	}
	addresses := []string{repository}
	for _, setting := range git.Values("-c") {
		if name, value, _ := strings.Cut(setting, "="); fits("remote.*url", name) {
			addresses = append(addresses, value)
		}
	}
	for _, address := range slices.Compact(addresses) {
		if to, isRemote := remoteIn(address, "22"); isRemote {
			c.add(cik.Effect{Kind: cik.Share, Verb: "push", Host: to.String(), Count: 1, Unbounded: to.name == ""})
			c.add(c.Leaks(to.String(), []byte(address))...)
		}
	}
}
