package effect

import (
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/shell"
)

// Command reads a shell script. It fails if the script cannot be parsed.
func (r Reader) Command(script string) (Reading, error) {
	commands, err := shell.Read(script, shell.Env{Home: r.Home, Dir: r.Dir, Environ: r.Environ, Glob: true})
	if err != nil {
		return Reading{}, err
	}
	c := r.begin()
	for _, cmd := range commands {
		first := len(c.Effects)
		named := c.notePaths(cmd)
		c.simpleCommand(cmd)
		c.socketRedirects(cmd)
		for i := first; cmd.Repeats && i < len(c.Effects); i++ {
			// The sandbox counts local deletions, and repeating the rest changes nothing.
			if e := &c.Effects[i]; !e.Local && slices.Contains([]cik.EffectKind{cik.Send, cik.Pay, cik.Delete, cik.Share, cik.Schedule}, e.Kind) {
				e.Unbounded = true
			}
		}
		c.noteWrites(cmd, named, len(c.Effects) > first)
	}
	return c.finish(), nil
}

func (c *call) simpleCommand(cmd shell.Command) {
	if len(cmd.Args) == 0 {
		return
	}
	switch name := programName(cmd); name {
	case "cikada":
		if len(cmd.Args) > 1 && !oneOf(cmd.Args[1], "version help --version --help -h") {
			c.add(cik.Effect{Kind: cik.Tamper, Verb: "run", Targets: []string{name}, Count: 1})
		}
	case "sudo", "doas", "su", "pkexec", "osascript", "systemd-run":
		c.add(cik.Effect{Kind: cik.Unconfined, Verb: name, Targets: []string{name}, Count: 1})
	case "curl":
		c.curl(cmd)
	case "wget":
		c.wget(cmd)
	case "ssh":
		c.ssh(cmd)
	case "scp", "rsync":
		c.remoteCopy(cmd)
	case "sftp":
		c.sftp(cmd)
	case "nc", "ncat", "netcat", "telnet":
		c.netcat(cmd)
	case "git":
		c.gitPush(cmd)
		c.gitNotes(cmd)
	case "rm", "rmdir", "unlink", "shred":
		c.deleteLocal(cmd, shell.ParseArgs(cmd.Args[1:], valuedOptionsOfRemover(name)).Operands)
	case "find":
		c.deleteLocal(cmd, rootsThatFindDeletes(cmd.Args[1:]))
	default:
		if name == "openclaw" && slices.ContainsFunc(cmd.Args, isOwnerCommandArg) {
			c.add(ownerCommand())
		}
		c.describedProgram(name, cmd)
	}
}

// programName sees through a link to Cikada, and through the version in "npx openclaw@latest".
func programName(cmd shell.Command) string {
	if path, known := cmd.Abs(cmd.Args[0]); known && strings.Contains(cmd.Args[0], "/") {
		if target, err := filepath.EvalSymlinks(path); err == nil && strings.EqualFold(filepath.Base(target), "cikada") {
			return "cikada"
		}
	}
	name, _, _ := strings.Cut(cmd.Name(), "@")
	return name
}

func isOwnerCommandArg(arg string) bool {
	_, value, _ := strings.Cut(arg, "=")
	return isOwnerCommand(arg) || isOwnerCommand(value)
}
