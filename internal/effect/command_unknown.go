package effect

import (
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/shell"
)

// textPrograms take any words as data.
const textPrograms = "echo printf grep egrep rg ag sed awk man which type test [ : true pytest jest vitest go cargo make"

// unknownProgram reads a program or script that nothing describes, if both its name and its options say that it sends or pays.
func (c *call) unknownProgram(cmd shell.Command) {
	const recipients, amounts = "--to --cc --bcc --recipient --recipients", "--amount --charge --payment-intent"
	args := shell.ParseArgs(cmd.Args[1:], recipients+" "+amounts+" --attach --attachment --currency")
	if cmd.Wraps || oneOf(cmd.Name(), textPrograms) || args.Has("--help", "--dry-run", "--draft", "--preview") {
		return
	}
	words := wordsOf(filepath.Base(cmd.Args[0]))
	for _, operand := range args.Operands[:min(2, len(args.Operands))] {
		if !strings.Contains(operand, " ") {
			words = append(words, wordsOf(operand)...)
		}
	}
	says := func(list string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return oneOf(word, list) })
	}
	var fs fields
	for _, option := range args.Options {
		fs.add(strings.TrimLeft(option.Name, "-"), option.Value)
	}
	to := strings.Join(args.Values(strings.Fields(recipients)...), " ")
	switch {
	case says(readWords + " draft drafts test report estimate calc calculate quote"):
	case says("pay refund payout transfer charge withdraw send") && args.Has(strings.Fields(amounts)...):
		e := payment(fs, "pay")
		e.Amount = 0 // its unit is not known
		c.add(e)
	case says("send sendmail sendemail forward mail email mailer sms notify") && (strings.ContainsAny(to, "@+") || !shell.Known(to)):
		e := sendTo(fs, "message")
		for _, file := range args.Values("--attach", "--attachment") {
			e.Attachments = true
			e.Files = append(e.Files, c.sources(fileArgument(cmd, file))...)
		}
		c.sendOff(e, strings.Join(cmd.Args, "\n")+cmd.Stdin)
	}
}

// sendOff adds an effect, and the disclosure of the secrets in its text and files.
func (c *call) sendOff(e cik.Effect, text string) {
	c.add(e)
	to := parseDestination(e.Host)
	c.disclose(to, c.scan(text), nil)
	c.discloseFiles(to, e.Files, nil)
}
