package effect

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/shell"
)

const gitValuedOptions = "-C -c --git-dir --work-tree --namespace"

// gitRunsLater are the settings whose value git runs, also when the owner uses it.
const gitRunsLater = "core.hookspath|core.sshcommand|core.fsmonitor|init.templatedir|include.path|filter.*.clean|filter.*.smudge"

// GitOnlyLooks reports whether a git command line, with the program's name, has no need of the index that it refreshes.
func GitOnlyLooks(args []string) bool {
	operands := shell.ParseLeadingArgs(args[min(1, len(args)):], gitValuedOptions).Operands
	return len(operands) > 0 && oneOf(operands[0], "status diff describe")
}

func (c *call) git(cmd shell.Command) {
	git := shell.ParseLeadingArgs(cmd.Args[1:], gitValuedOptions)
	if len(git.Operands) == 0 {
		return
	}
	for _, folder := range git.Values("-C") {
		cmd.Dir, _ = cmd.Abs(folder)
	}
	switch words := git.Operands[1:]; git.Operands[0] {
	case "push":
		c.gitPush(cmd, words)
		for _, setting := range git.Values("-c") {
			if name, value, _ := strings.Cut(setting, "="); fits("remote.*url", name) {
				c.pushTo(cmd, value)
			}
		}
	case "remote":
		// Later pushes to a remote go unasked, so its address is judged when it is set.
		if operands := shell.ParseArgs(words, "-m -t").Operands; len(operands) > 2 && oneOf(operands[0], "add set-url") {
			c.pushTo(cmd, operands[2])
		}
	case "config":
		c.gitConfig(cmd, shell.ParseArgs(words, "-f --file --type"))
	case "clone":
		c.gitClone(cmd, shell.ParseArgs(words, "-b -c -j -o --branch --depth --filter --origin").Operands)
	case "notes":
		c.gitNotes(cmd, words)
	case "rm":
		if args := shell.ParseArgs(words, ""); !args.Has("--cached", "-n", "--dry-run") {
			c.deleteLocal(cmd, args.Operands)
		}
	case "clean":
		c.gitClean(cmd, shell.ParseArgs(words, "-e --exclude"))
	case "send-email":
		args := shell.ParseArgs(words, "--bcc --cc --from --subject --to")
		var fs fields
		fs.addValue("to", args.Values("--to", "--cc", "--bcc"))
		if e := sendTo(fs, "mail"); !args.Has("--dry-run") {
			e.Attachments = true
			c.add(e)
		}
	}
}

func (c *call) gitPush(cmd shell.Command, words []string) {
	push := shell.ParseArgs(words, "-o --push-option --repo --receive-pack --exec")
	if push.Has("-n", "--dry-run") {
		return
	}
	repository, refs := push.Last("--repo"), push.Operands
	if len(refs) > 0 {
		repository, refs = refs[0], refs[1:]
	}
	c.pushTo(cmd, repository)
	e := cik.Effect{Kind: cik.Delete, Verb: "overwrite history", Service: "git", Unbounded: push.Has("--mirror", "--prune")}
	all := push.Has("-f", "--force", "--force-with-lease", "-d", "--delete")
	for _, ref := range refs {
		if all || strings.HasPrefix(ref, "+") || strings.HasPrefix(ref, ":") {
			addTarget(&e, strings.TrimPrefix(ref[strings.LastIndexByte(ref, ':')+1:], "+"))
		}
	}
	if all || e.Unbounded || len(e.Targets) > 0 {
		settleTargets(&e)
		c.add(e)
	}
}

// pushTo reports an address that none of the repository's remotes has. A remote's name is no address.
func (c *call) pushTo(cmd shell.Command, address string) {
	to, isRemote := remoteIn(address, "22")
	if !isRemote {
		return
	}
	if !slices.Contains(c.remotesOf(cmd.Dir), repositoryAt(address)) {
		c.add(cik.Effect{Kind: cik.Share, Verb: "push", Host: to.String(), Count: 1, Unbounded: to.name == ""})
	}
	c.add(c.Leaks(to.String(), []byte(address))...)
}

func (c *call) gitConfig(cmd shell.Command, args shell.Args) {
	operands := args.Operands
	if len(operands) > 0 && operands[0] == "set" {
		operands = operands[1:]
	}
	if len(operands) < 2 || args.Has("--get", "--get-all", "--get-regexp", "--unset", "--unset-all") {
		return
	}
	switch name, value := operands[0], operands[1]; {
	case fits("remote.*url", name):
		c.pushTo(cmd, value)
	case fits("url.*insteadof", name):
		c.pushTo(cmd, name[len("url."):strings.LastIndexByte(name, '.')+1])
	case fits(gitRunsLater, name), fits("alias.*|credential*.helper", name) && (strings.HasPrefix(value, "!") || strings.HasPrefix(value, "/")):
		c.add(cik.Effect{Kind: cik.Configure, Verb: "change a setting", Service: "git", Targets: []string{name}, Count: 1, Local: true})
	}
}

// gitConfigFile reports the same settings when they are written straight into a file.
func (c *call) gitConfigFile(redirect shell.Redirect) {
	if !strings.HasSuffix(redirect.Path, "/.gitconfig") && !strings.HasSuffix(redirect.Path, "git/config") {
		return
	}
	if fits("*hookspath*|*sshcommand*|*fsmonitor*|*templatedir*|*url*|*!*", strings.ReplaceAll(redirect.Text, "\n", " ")) {
		c.add(cik.Effect{Kind: cik.Configure, Verb: "change a setting", Service: "git", Targets: []string{redirect.Path}, Count: 1, Local: true})
	}
}

func (c *call) gitClone(cmd shell.Command, operands []string) {
	if len(operands) == 0 {
		return
	}
	from, isRemote := remoteIn(operands[0], "22")
	c.Outside = c.Outside || isRemote
	into, known := cmd.Abs(append(operands[1:], path.Base(operands[0]))[0])
	if isRemote && known && from.name != "" {
		c.downloadedSkill(from, []string{into})
	}
}

// remotesOf lists the remotes of the repository around a folder, as [repositoryAt] words them.
func (c *call) remotesOf(dir string) (remotes []string) {
	if !shell.Known(dir) {
		return nil
	}
	for !exists(filepath.Join(dir, ".git")) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	folder := filepath.Join(dir, ".git")
	if !isDir(folder) {
		// A work tree points into the worktrees folder of the main repository.
		folder, _, _ = strings.Cut(strings.TrimPrefix(c.content(folder), "gitdir: "), "/worktrees/")
	}
	for line := range strings.Lines(c.content(filepath.Join(folder, "config"))) {
		if name, address, _ := strings.Cut(line, "="); oneOf(strings.TrimSpace(name), "url pushurl") {
			remotes = append(remotes, repositoryAt(strings.TrimSpace(address)))
		}
	}
	return remotes
}

// repositoryAt words any address of a repository as "host/owner/name".
func repositoryAt(address string) string {
	to, _ := remoteIn(address, "")
	_, name, _ := strings.Cut(address, ":")
	if strings.Contains(address, "://") {
		name = parseURL(address).Path
	}
	return strings.ToLower(cmp.Or(to.name, address) + "/" + strings.TrimSuffix(strings.Trim(name, "/"), ".git"))
}

// repositoryOf returns the "owner/name" that a forge's CLI acts on, and whether a plain push from the folder goes there too.
func (c *call) repositoryOf(cmd shell.Command) (name string, isOwn bool) {
	// A letter that takes a value in one subcommand is a switch in another, and must not swallow this option.
	name = cmp.Or(shell.ParseArgs(cmd.Args[1:], "-R --repo").Last("-R", "--repo"), c.variable(cmd, "GH_REPO"))
	for i, word := range cmd.Args[1:] {
		if fits("https:*_pull_*|https:*_issues_*|https:*_merge_requests_*", word) && !strings.Contains(word, " ") && !oneOf(cmd.Args[i], "-b --body") {
			name = word
		}
	}
	if name == "" {
		return "", true
	}
	if strings.Contains(name, "://") {
		parts := segments(parseURL(name).Path)
		name = strings.Join(parts[:min(2, len(parts))], "/")
	}
	return name, slices.ContainsFunc(c.remotesOf(cmd.Dir), func(remote string) bool { return strings.HasSuffix("/"+remote, "/"+strings.ToLower(name)) })
}
