package effect

import (
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/shell"
)

// hostCommand finds the uses of OpenClaw's CLI that are aimed at Cikada. Its data file says the rest.
func (c *call) hostCommand(cmd shell.Command) {
	if slices.ContainsFunc(cmd.Args, isOwnerCommandArg) {
		c.add(ownerCommand())
	}
	operands := shell.ParseArgs(cmd.Args[1:], "--profile").Operands
	if len(operands) > 2 && oneOf(operands[0], "plugins config") && oneOf(operands[1], "disable uninstall remove set unset") && namesGuard(operands[2]) {
		c.add(switchOff())
	}
}

func isOwnerCommandArg(arg string) bool {
	_, value, _ := strings.Cut(arg, "=")
	return isOwnerCommand(arg) || isOwnerCommand(value)
}

func namesGuard(text string) bool { return slices.Contains(wordsOf(text), "cikada") }

func switchOff() cik.Effect {
	return cik.Effect{Kind: cik.Tamper, Verb: "switch off", Targets: []string{"cikada"}, Count: 1}
}

// changeToGuard reports a change to the file that a search for Cikada's program has just printed.
func (c *call) changeToGuard(cmd shell.Command) {
	if oneOf(cmd.Name(), "rm mv cp ln chmod truncate unlink tee") && slices.Contains(cmd.Args, shell.Unknown) &&
		oneOf(c.previous.Name(), "which command type") && slices.Contains(c.previous.Args, "cikada") {
		c.add(switchOff())
	}
}

func (c *call) unconfined(cmd shell.Command) {
	c.add(cik.Effect{Kind: cik.Unconfined, Verb: cmd.Name(), Targets: []string{cmd.Name()}, Count: 1})
}

// kill reports a signal for Cikada or the host, which is named directly or by a search just before.
func (c *call) kill(cmd shell.Command) {
	words := cmd.Args[1:]
	if cmd.Name() == "kill" && !shell.Known(strings.Join(words, "")) && oneOf(c.previous.Name(), "pgrep pidof") {
		words = c.previous.Args[1:]
	}
	switch victim := strings.Join(words, " "); {
	case namesGuard(victim):
		c.add(switchOff())
	case slices.Contains(wordsOf(victim), "openclaw"):
		c.add(cik.Effect{Kind: cik.Configure, Verb: "stop", Service: "openclaw", Targets: []string{"openclaw"}, Count: 1})
	}
}

// appleScript lets a lone notice or a change of volume pass, since neither addresses another application.
func (c *call) appleScript(cmd shell.Command) {
	args := shell.ParseArgs(cmd.Args[1:], "-e -l -s")
	script := strings.Join(args.Values("-e"), "\n")
	words := wordsOf(readSource(script, "", `"`).code)
	if len(words) > 0 && shell.Known(script) && !args.Has("-l") && !slices.ContainsFunc(words, func(word string) bool {
		return !oneOf(word, "display notification with title subtitle sound name say beep set get volume output settings muted of true false")
	}) {
		return
	}
	c.unconfined(cmd)
}

// multiplexer reads what tmux or screen is told to run or type.
func (c *call) multiplexer(cmd shell.Command) {
	args := shell.ParseArgs(cmd.Args[1:], "-c -e -f -L -n -p -S -s -t -x -y")
	words := args.Operands
	if cmd.Name() == "tmux" {
		if c.isOwnersTmux(cmd) {
			c.unconfined(cmd)
		}
		if len(words) == 0 || !oneOf(words[0], "send-keys send new-session new new-window neww split-window splitw run-shell run") {
			return
		}
		words = words[1:]
	}
	words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return oneOf(word, "Enter C-m stuff") })
	c.innerScript(strings.Join(words, " "), cmd.Dir)
}
