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

const gitValuedOptions = "-C -c --git-dir --work-tree --namespace --attr-source --config-env --shallow-file --super-prefix"

const gitCloneValued = "-b -c -j -o -u --branch --bundle-uri --config --depth --filter --jobs --origin --reference --reference-if-able " +
	"--separate-git-dir --server-option --shallow-exclude --shallow-since --template --upload-pack"

const gitMailValued = "--8bit-encoding --batch-size --bcc --cc --cc-cmd --compose-encoding --confirm --envelope-sender --from --identity " +
	"--in-reply-to --relogin-delay --reply-to --sender --sendmail-cmd --smtp-auth --smtp-encryption --smtp-server --smtp-server-option " +
	"--smtp-server-port --smtp-ssl-cert-path --smtp-user --subject --suppress-cc --to --to-cmd --transfer-encoding"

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
	if oneOf(git.Operands[0], "push fetch pull") {
		c.foreseeSSH(cmd.Dir)
	}
	switch words := git.Operands[1:]; git.Operands[0] {
	case "push", "send-pack", "http-push":
		c.gitPush(cmd, words)
		for _, setting := range git.Values("-c") {
			name, value, _ := strings.Cut(setting, "=")
			c.pushTo(cmd, pushAddressIn(name, value))
		}
	case "subtree":
		if operands := shell.ParseArgs(words, "-b -m -P --annotate --branch --message --onto --prefix").Operands; len(operands) > 0 && operands[0] == "push" {
			c.gitPush(cmd, operands[1:])
		}
	case "maintenance":
		if len(words) > 0 && words[0] == "start" {
			c.add(cik.Effect{Kind: cik.Configure, Verb: "schedule a command", Targets: []string{"git maintenance"}, Count: 1})
		}
	case "remote":
		// Later pushes to a remote go unasked, so its address is judged when it is set.
		if args := shell.ParseArgs(words, "-m -t --master --track"); len(args.Operands) > 2 && oneOf(args.Operands[0], "add set-url") &&
			(!args.Has("--delete") || args.Has("--no-delete")) {
			c.pushTo(cmd, args.Operands[2])
		}
	case "config":
		c.gitConfig(cmd, shell.ParseArgs(words, "-f -t --blob --comment --default --file --type --value"))
	case "clone":
		args := shell.ParseArgs(words, gitCloneValued)
		c.gitClone(cmd, args.Operands)
		for _, setting := range args.Values("-c", "--config") {
			name, value, _ := strings.Cut(setting, "=")
			c.gitSetting(cmd, name, value)
		}
	case "notes":
		c.gitNotes(cmd, words)
	case "rm":
		if args := shell.ParseArgs(words, ""); !args.Has("--cached", "-n", "--dry-run") {
			c.deleteLocal(cmd, args.Operands)
		}
	case "clean":
		c.gitClean(cmd, shell.ParseArgs(words, "-e --exclude"))
	case "send-email":
		args := shell.ParseArgs(words, gitMailValued)
		var fs fields
		fs.addValue("to", args.Values("--to", "--cc", "--bcc"))
		if e := sendTo(fs, "mail"); !args.Has("--dry-run") {
			e.Attachments, e.Unbounded = true, e.Unbounded || args.Has("--to-cmd", "--cc-cmd")
			c.add(e)
		}
	}
}

func (c *call) gitPush(cmd shell.Command, words []string) {
	words = spellOut(words, "--delete --force --force-with-lease --mirror --no-dry-run --prune --repo")
	push := shell.ParseArgs(words, "-o --push-option --repo --receive-pack --recurse-submodules --exec")
	if push.Has("-n", "--dry-run") && !push.Has("--no-dry-run") {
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

// foreseeSSH notes the connections to a repository's remotes, in which the proxy cannot see that git speaks.
func (c *call) foreseeSSH(dir string) {
	for _, address := range c.remoteAddresses(dir) {
		if to, isRemote := remoteIn(address, "22"); isRemote && (strings.HasPrefix(address, "ssh://") || !strings.Contains(address, "://")) {
			c.AtHome = append(c.AtHome, cik.Effect{Kind: cik.Share, Verb: "connect", Service: "git", Host: to.String(), Count: 1})
		}
	}
}

// remotesOf lists the remotes of the repository around a folder, as [repositoryAt] words them.
func (c *call) remotesOf(dir string) (remotes []string) {
	for _, address := range c.remoteAddresses(dir) {
		remotes = append(remotes, repositoryAt(address))
	}
	return remotes
}

func (c *call) remoteAddresses(dir string) (remotes []string) {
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
			remotes = append(remotes, strings.TrimSpace(address))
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
	return cik.LowerAddress(cmp.Or(to.name, address) + "/" + strings.TrimSuffix(strings.Trim(name, "/"), ".git"))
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
	return name, slices.ContainsFunc(c.remotesOf(cmd.Dir), func(remote string) bool { return strings.HasSuffix("/"+remote, "/"+cik.LowerAddress(name)) })
}
