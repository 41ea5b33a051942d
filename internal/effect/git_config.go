package effect

import (
	"strings"

	"cikada/internal/cik"
	"cikada/internal/shell"
)

// gitRunsLater are the settings whose value git runs, also when the owner uses it.
const gitRunsLater = "core.hookspath|core.sshcommand|core.fsmonitor|core.askpass|core.gitproxy|core.alternaterefscommand|" +
	"init.templatedir|include.path|includeif.*.path|filter.*.clean|filter.*.smudge|filter.*.process|diff.external|diff.*.command|" +
	"diff.*.textconv|merge.*.driver|*tool.*.cmd|*tool.*.path|browser.*.cmd|man.*.cmd|gpg.ssh.defaultkeycommand|uploadpack.packobjectshook"

// gitViewers are run too, but mostly name an installed program.
const gitViewers = "core.editor|core.pager|sequence.editor|pager.*|interactive.difffilter|gpg.program|gpg.*.program"

func (c *call) gitConfig(cmd shell.Command, args shell.Args) {
	operands := args.Operands
	if len(operands) > 0 && operands[0] == "set" {
		operands = operands[1:]
	}
	if len(operands) >= 2 && !args.Has("--get", "--get-all", "--get-regexp", "--get-urlmatch", "--unset", "--unset-all") {
		c.gitSetting(cmd, operands[0], operands[1])
	}
}

// gitSetting reads a setting that is stored.
func (c *call) gitSetting(cmd shell.Command, name, value string) {
	c.pushTo(cmd, pushAddressIn(name, value))
	if fits(gitRunsLater, name) || fits(gitViewers, name) && isScript(value) ||
		fits("alias.*|credential*.helper", name) && (strings.HasPrefix(value, "!") || strings.HasPrefix(value, "/")) {
		c.add(cik.Effect{Kind: cik.Configure, Verb: "change a setting", Service: "git", Targets: []string{name}, Count: 1, Local: true})
	}
}

// pushAddressIn returns where a setting sends later pushes, if it does.
func pushAddressIn(name, value string) string {
	switch {
	case fits("remote.*url|remote.pushdefault|branch.*.remote|branch.*.pushremote", name):
		return value
	case fits("url.*insteadof", name):
		return name[len("url.") : strings.LastIndexByte(name, '.')+1]
	}
	return ""
}

// isScript reports whether a command line is more than a program's name and its options.
func isScript(line string) bool {
	program, _, _ := strings.Cut(strings.TrimSpace(line), " ")
	_, _, isInterpreter := interpreterOptions(program)
	return isInterpreter || !shell.Known(line) || strings.ContainsAny(line, "/;|&$`<>\n")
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
