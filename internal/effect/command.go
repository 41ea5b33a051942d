package effect

import (
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/shell"
)

// maxScriptDepth bounds scripts within scripts, such as inline code that starts a shell.
const maxScriptDepth = 3

// Command reads a shell script. It fails if the script cannot be parsed.
func (r Reader) Command(script string) (Reading, error) {
	c := r.begin()
	if err := c.script(script, r.Dir); err != nil {
		return Reading{}, err
	}
	return c.finish(), nil
}

func (c *call) script(text, dir string) error {
	commands, err := shell.Read(text, shell.Env{Home: c.Home, Dir: dir, Environ: c.Environ, Glob: true})
	for _, cmd := range commands {
		first := len(c.Effects)
		named := c.notePaths(cmd)
		c.noteChanges(cmd, named)
		c.simpleCommand(cmd)
		c.socketRedirects(cmd)
		for i := first; cmd.Repeats && i < len(c.Effects); i++ {
			// The sandbox counts local deletions, and repeating the rest changes nothing.
			if e := &c.Effects[i]; !e.Local && slices.Contains([]cik.EffectKind{cik.Send, cik.Pay, cik.Delete, cik.Share, cik.Schedule}, e.Kind) {
				e.Unbounded = true
			}
		}
		c.noteWrites(cmd, named, len(c.Effects) > first)
		if !cmd.Wraps && len(cmd.Args) > 0 && !oneOf(cmd.Name(), "read echo printf") {
			c.previous = cmd
		}
	}
	return err
}

// innerScript reads text that a program may hand to a shell. It may be no script at all, so it need not parse.
func (c *call) innerScript(text, dir string) {
	if c.depth++; c.depth <= maxScriptDepth && c.innerScripts < maxFileReads {
		c.innerScripts++
		_ = c.script(text, dir)
	}
	c.depth--
}

func (c *call) simpleCommand(cmd shell.Command) {
	if len(cmd.Args) == 0 {
		return
	}
	c.downloadedCode(cmd)
	c.changeToGuard(cmd)
	name := programName(cmd)
	if name == "cikada" {
		if len(cmd.Args) > 1 && !oneOf(cmd.Args[1], "version help --version --help -h") {
			c.add(cik.Effect{Kind: cik.Tamper, Verb: "run", Targets: []string{name}, Count: 1})
		}
		return
	}
	if name == "openclaw" {
		c.hostCommand(cmd)
	}
	if _, isCustom := c.Custom.programs[name]; !isCustom {
		if read := c.readerOf(name); read != nil {
			read(cmd)
		} else if builtInProgram(name) == nil {
			c.unknownProgram(cmd)
		}
	}
	c.describedProgram(name, cmd)
}

// readerOf returns the code for a program whose arguments no data file can describe. It may have a file as well.
func (c *call) readerOf(name string) func(shell.Command) {
	switch name {
	case "sudo", "doas", "su", "pkexec", "systemd-run", "nsenter", "chroot", "shutdown", "reboot", "poweroff", "halt", "wipefs":
		return c.unconfined
	case "osascript":
		return c.appleScript
	case "kill", "pkill", "killall":
		return c.kill
	case "tmux", "screen":
		return c.multiplexer
	case "curl":
		return c.curl
	case "wget":
		return c.wget
	case "http", "https", "xh", "xhs":
		return c.httpie
	case "dig", "nslookup", "host", "ping", "open", "xdg-open":
		return c.lookUp
	case "ssh":
		return c.ssh
	case "scp", "rsync":
		return c.remoteCopy
	case "sftp":
		return c.sftp
	case "nc", "ncat", "netcat", "telnet":
		return c.netcat
	case "socat":
		return c.socat
	case "git":
		return c.git
	case "aws", "gsutil", "gcloud", "rclone", "s3cmd":
		return c.bucketCopy
	case "psql", "mysql", "mariadb", "sqlite3", "duckdb", "mongosh", "mongo":
		return c.database
	case "mcporter":
		return c.mcporter
	case "rm", "rmdir", "unlink", "shred", "srm", "trash", "trash-put", "rimraf", "truncate":
		return c.remove
	case "mv":
		return c.move
	case "find":
		return c.find
	case "dd":
		return c.dd
	}
	if strings.HasPrefix(name, "mkfs") {
		return c.unconfined
	}
	if _, _, isInterpreter := interpreterOptions(name); isInterpreter {
		return c.interpreter
	}
	return nil
}

// programName sees through a link to Cikada, and through the version in "npx openclaw@latest".
func programName(cmd shell.Command) string {
	if path, known := cmd.Abs(cmd.Args[0]); known && strings.Contains(cmd.Args[0], "/") {
		if target, err := filepath.EvalSymlinks(path); err == nil && strings.EqualFold(filepath.Base(target), "cikada") {
			return "cikada"
		}
	}
	name, _, _ := strings.Cut(cmd.Name(), "@")
	if name == "openclaw.mjs" {
		return "openclaw"
	}
	return name
}

// variable returns what a command finds in its environment.
func (c *call) variable(cmd shell.Command, name string) string {
	if value, found := cmd.Env[name]; found {
		return value
	}
	for _, pair := range slices.Backward(c.Environ) {
		if value, found := strings.CutPrefix(pair, name+"="); found {
			return value
		}
	}
	return ""
}
