package flow

import (
	"strings"
	"unicode"

	"cikada/internal/audit/code/judge"
	"cikada/internal/audit/target"
)

const (
	maxPowerShellLine = 16 << 10
	webCommands       = "invoke-webrequest iwr invoke-restmethod irm curl wget start-bitstransfer downloadstring downloaddata downloadfile uploadstring uploadfile"
)

// A cmdlet is one stage of a PowerShell pipeline, as words. Brackets are not told apart from spaces.
type cmdlet struct {
	words, lower []string
}

func (c cmdlet) has(names string) int {
	for i, word := range c.lower {
		if judge.Listed(names, word[strings.LastIndexAny(word, ".:")+1:]) || judge.Listed(names, word) {
			return i
		}
	}
	return -1
}

// option is the word after one of some options, or else the one at a place.
func (c cmdlet) option(names string, place int) string {
	if i := c.has(names); i >= 0 {
		place = i + 1
	}
	if place < 0 || place >= len(c.words) {
		return ""
	}
	return c.words[place]
}

// powerShell reads a script by pattern: line by line, with variables filled in.
func (r *Reader) powerShell(u *unit, script string) {
	vars, offset := map[string]string{"home": "~", "psscriptroot": parentOf(ownPath(u.start.File)), "profile": "~/microsoft.powershell_profile.ps1"}, 0
	inParameters := false
	for line := range strings.Lines(strings.ReplaceAll(script, "`\n", "  ")) {
		at := u.site(offset)
		offset += len(line)
		if len(line) > maxPowerShellLine {
			r.Skip(at.File, "it has a line of PowerShell that is too long to read")
		}
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' || len(line) > maxPowerShellLine || !r.spend(at, len(line)) {
			continue
		}
		if inParameters = inParameters || judge.Mentions(strings.ToLower(line[:min(len(line), 7)]), "param(|param ("); inParameters {
			for _, parameter := range strings.Split(line, "$")[1:] {
				name := parameter[:variableEnd(parameter)]
				vars[strings.ToLower(name)] = pick(strings.Contains(line, "[int]"), unknown, r.Hole(judge.Argument, "$"+name, at))
			}
			inParameters = strings.Count(line, ")") <= strings.Count(line, "(") && !strings.HasSuffix(line, ")")
			continue
		}
		for _, statement := range splitOutsideQuotes(line, ";") {
			name, rest, assigns := strings.Cut(statement, "=")
			name = strings.ToLower(strings.TrimSpace(name))
			if assigns = assigns && strings.HasPrefix(name, "$") && !strings.ContainsAny(name, " ."); assigns {
				statement = rest
			}
			output := ""
			for _, stage := range splitOutsideQuotes(statement, "|") {
				output = r.runCmdlet(at, r.cmdletOf(at, stage, vars), output)
			}
			if assigns {
				vars[name[1:]] = r.Step(output, at)
			}
		}
	}
}

func splitOutsideQuotes(line, separators string) (parts []string) {
	start, quote := 0, byte(0)
	for i := range len(line) {
		switch c := line[i]; {
		case quote != 0:
			quote = pick(c == quote, 0, quote)
		case c == '"' || c == '\'':
			quote = c
		case strings.IndexByte(separators, c) >= 0:
			parts, start = append(parts, line[start:i]), i+1
		}
	}
	return append(parts, line[start:])
}

func (r *Reader) cmdletOf(at judge.Site, stage string, vars map[string]string) (c cmdlet) {
	for _, word := range splitOutsideQuotes(stage, " \t(),{}") {
		if word == "" || len(c.words) > maxItems {
			continue
		}
		filled, rest := "", strings.Trim(word, `"'`)
		for word[0] != '\'' && strings.Contains(rest, "$") {
			before, after, _ := strings.Cut(rest, "$")
			end := variableEnd(after)
			filled, rest = r.concat(filled+before, r.powerShellVariable(at, after[:end], vars)), after[end:]
			if judge.Bare(filled) == "" && strings.HasPrefix(rest, ".") && !strings.Contains(strings.ToLower(rest), "load") {
				rest = ""
			}
		}
		c.words, c.lower = append(c.words, filled+rest), append(c.lower, strings.ToLower(word[:min(len(word), 200)]))
	}
	return c
}

func (r *Reader) powerShellVariable(at judge.Site, name string, vars map[string]string) string {
	lower := strings.ToLower(name)
	if v, ok := vars[lower]; ok {
		return v
	}
	if strings.HasPrefix(lower, "env:") {
		return r.Getenv(at, strings.ToUpper(name[len("env:"):]))
	}
	return pick(lower == "args", r.Hole(judge.Argument, "$args", at), unknown)
}

func (r *Reader) runCmdlet(at judge.Site, c cmdlet, input string) string {
	if len(c.words) == 0 {
		return input
	}
	line := strings.Join(c.words, " ")
	output := pick(strings.Contains(c.lower[0], "-") || c.lower[0][0] == '[', r.Derive(input+line), line)
	if c.has("read-host promptforchoice shouldcontinue") >= 0 {
		r.Asks(at)
	}
	if i := c.has("join-path"); i >= 0 {
		output = joinPath(c.words[i+1:]...)
	}
	if i := c.has("frombase64string"); i >= 0 {
		output = r.Decode(at, judge.Base64, c.option("", i+1))
	}
	if i := c.has("get-content gc readalltext readallbytes"); i >= 0 {
		output = r.Read(at, c.option("-path", i+1))
	}
	if c.has("get-childitem gci dir ls") >= 0 && c.has("env:") >= 0 {
		output = r.Hole(judge.Environment, "", at)
	}
	if i := c.has(webCommands); i >= 0 {
		output = r.webCmdlet(at, c, i, r.Derive(output))
	}
	if i := c.has("iex invoke-expression"); i >= 0 {
		code := pick(i == len(c.words)-1, input, pick(i+2 == len(c.words), c.option("", i+1), output))
		return r.execute(at, target.PowerShell, code, "Invoke-Expression")
	}
	r.systemCmdlet(at, c, line, input)
	return output
}

func (r *Reader) webCmdlet(at judge.Site, c cmdlet, i int, body string) string {
	m := judge.Message{URL: pick(c.has("-uri") >= 0, c.option("-uri", -1), address(c.words)), Method: c.option("-method", -1)}
	if c.has("-body uploadstring") >= 0 {
		m.Body = r.withoutKeys(body) + c.option("-body", -1)
	}
	if file := c.option("-infile", pick(c.has("uploadfile") >= 0, i+2, -1)); file != "" {
		m.Body += r.Read(at, file)
	}
	answer := r.Send(at, m)
	if file := c.option("-outfile -destination", pick(c.has("downloadfile") >= 0, i+2, -1)); file != "" {
		r.Write(at, file, answer, false)
	}
	return answer
}

func (r *Reader) systemCmdlet(at judge.Site, c cmdlet, line, input string) {
	lower, first := strings.ToLower(line), c.option("-path -filepath -literalpath", 1)
	for i := 1; strings.HasPrefix(first, "-"); i++ {
		first = c.option("", i)
	}
	switch name := c.lower[0]; {
	case judge.Listed("remove-item rm del", name):
		r.Delete(at, first)
	case judge.Listed("set-content add-content out-file", name):
		r.Write(at, first, input+c.option("-value", 2), name == "add-content")
	case name == "copy-item":
		r.copy(at, first, c.option("-destination", 2))
	case name == "get-filehash" || name == "get-authenticodesignature":
		r.VerifyFiles()
	case judge.Listed("register-scheduledtask new-service", name) || judge.Listed("set-itemproperty new-itemproperty", name) && strings.Contains(lower, `currentversion\run`):
		r.InstallJob(at, "`"+c.words[0]+"`", line)
	case judge.Mentions(name, "mppreference") && judge.Mentions(lower, "-disable|-exclusion") || name == "set-netfirewallprofile" && strings.Contains(lower, "false"):
		r.Disable(at, line)
	case c.has("-skipcertificatecheck servercertificatevalidationcallback") >= 0:
		r.NoCertificateCheck(at, address(c.words), "-SkipCertificateCheck")
	case judge.Listed("register-psrepository register-packagesource register-psresourcerepository", name):
		r.Index(at, address(c.words))
	case c.has("-skippublishercheck") >= 0:
		r.Unverified(at, "-SkipPublisherCheck")
	case judge.Listed("set-alias new-alias", name):
		r.Redefine(at, c.option("-name", 1), "")
	case name == "function":
		r.Redefine(at, strings.TrimPrefix(first, "global:"), "")
	case judge.Listed("add-localgroupmember net icacls cacls", strings.TrimSuffix(name, ".exe")):
		r.Command(at, strings.TrimSuffix(name, ".exe"), c.words[1:], "")
	case c.has("runas") >= 0:
		r.Sudo(at, c.words[1:])
	case strings.HasPrefix(name, "msiexec") && strings.Contains(address(c.words), "://"):
		r.RunURL(at, address(c.words), "installed by `msiexec`")
	case judge.Listed("start-process & .", name):
		r.RunFile(at, first)
	case strings.Contains(lower, "net.sockets.tcpclient") && judge.Mentions(strings.ToLower(at.File.Text), "iex |invoke-expression"):
		r.RemoteShell(at, r.Find(r.Hole(judge.Connection, c.option("", 2), at), judge.Connection))
	case judge.Listed("powershell pwsh schtasks reg pip npm npx git", strings.TrimSuffix(name, ".exe")):
		r.newShell(&unit{start: at, pinned: true}).program(at, append([]string{strings.TrimSuffix(name, ".exe")}, c.words[1:]...), "")
	default:
		r.RunFile(at, c.words[0])
	}
}

// powerShellCommand reads the command line of powershell itself.
func (r *Reader) powerShellCommand(at judge.Site, args []string) {
	for i := 0; i+1 < len(args); i++ {
		switch option := strings.ToLower(args[i]); {
		case judge.Listed("-e -ec -enc -encodedcommand", option):
			r.execute(at, target.PowerShell, r.Decode(at, judge.Base64, args[i+1]), "powershell")
		case option == "-c" || option == "-command":
			// What follows a block with parameters is its arguments.
			r.execute(at, target.PowerShell, pick(strings.HasPrefix(args[i+1], "param("), args[i+1], strings.Join(args[i+1:], " ")), "powershell")
			return
		case option == "-file":
			r.RunFile(at, args[i+1])
		}
	}
}

func variableEnd(text string) int {
	return len(text) - len(strings.TrimLeftFunc(text, func(c rune) bool { return c == '_' || c == ':' || unicode.IsLetter(c) || unicode.IsDigit(c) }))
}
