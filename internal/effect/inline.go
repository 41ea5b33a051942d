package effect

import (
	"net/http"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/shell"
)

// These keep the search for calls quick. The rest is left to the sandbox and the proxy.
const (
	maxInlineBytes   = 32 << 10
	maxInlineEffects = 16
)

// interpreter reads the code that the command line itself shows. A script on disk is met where it acts.
func (c *call) interpreter(cmd shell.Command) {
	valued, inline, _ := interpreterOptions(cmd.Name())
	args := shell.ParseLeadingArgs(cmd.Args[1:], valued+" "+inline)
	isShell := strings.HasSuffix(cmd.Name(), "sh") || oneOf(cmd.Name(), ". source")
	var code string
	switch module := slices.Index(cmd.Args, "-m"); {
	case cmd.Wraps:
	case args.Has("-m") && module > 0 && module+1 < len(cmd.Args):
		cmd.Args = cmd.Args[module+1:]
		c.describedProgram(programName(cmd), cmd)
	case args.Has(strings.Fields(inline)...):
		code = strings.Join(args.Values(strings.Fields(inline)...), "\n")
	case len(args.Operands) == 0 || args.Operands[0] == "-":
		code = cmd.Stdin
	default:
		path, _ := cmd.Abs(args.Operands[0])
		code, cmd.Args = c.written[path], args.Operands
		if programName(cmd) == "openclaw" {
			c.simpleCommand(cmd)
		} else {
			c.unknownProgram(cmd)
		}
	}
	switch {
	case code == "" || shell.IsHole(code) || len(code) > maxInlineBytes:
	case isShell:
		c.innerScript(code, cmd.Dir)
	case inline == nodeInlineOptions || inline == "-r":
		c.inlineCode(cmd, readSource(code, "//", "\"'`"))
	default:
		c.inlineCode(cmd, readSource(code, "#", `"'`))
	}
}

// inlineCode looks for calls of well-known libraries whose arguments are plain.
func (c *call) inlineCode(cmd shell.Command, s source) {
	mentions := func(word string) bool {
		return strings.Contains(strings.ToLower(s.code), word) || slices.Contains(s.strings, word)
	}
	s.opened = c.filesOpened(cmd, s)
	enough := len(c.Effects) + maxInlineEffects
	for _, called := range s.invocations() {
		if len(c.Effects) >= enough {
			return
		}
		is := func(globs string) bool { return fits(globs, called.name) }
		switch {
		case is("*.sendmail|*.send_message|*.send") && (mentions("smtplib") || mentions("nodemailer") || mentions("yagmail")) && !is("*socket.send|res.send"),
			is(".send") && mentions("gmail") && mentions(".messages()"):
			c.inlineMail(s, called)
		case mentions("stripe") && is("*refund.create|*refunds.create"):
			c.inlinePayment(s, called, "refund")
		case mentions("stripe") && is("*payout.create|*payouts.create"):
			c.inlinePayment(s, called, "payout")
		case mentions("stripe") && is("*transfer.create|*transfers.create"):
			c.inlinePayment(s, called, "transfer")
		case mentions("stripe") && is("*charge.create|*charges.create|*payment*intent*.create|*payment*intent*.confirm|*invoice*.pay"):
			c.inlinePayment(s, called, "charge")
		case mentions("stripe") && is("*subscription*.cancel|*subscription*.del*"):
			c.inlinePayment(s, called, "cancel")
		case is("*.post|*.put|*.patch|*.delete|fetch|*urlopen|*request|requests.get|httpx.get|axios.get"):
			c.inlineRequest(s, called)
		case is("*rmtree|*.rm_rf|*rmsync|*rmdirsync|fs.rm|*promises.rm"):
			c.deleteLocal(cmd, c.pathsIn(s, called.args[0]))
		case is("*glob|*.iterdir|*.listdir|*.walk|*readdirsync") && (mentions("os.remove(") || mentions("unlink")) && !mentions("if") && !mentions("filter"):
			c.inlineSweep(cmd, s, called)
		case is("os.system|os.popen|system|shell_exec|*execsync|subprocess.*"), is("*exec") && mentions("child_process"):
			c.inlineShell(cmd, s, called)
		case is("open|*writefilesync|*appendfilesync|*readfilesync|sqlite3.connect"):
			c.inlineFile(cmd, s, called)
		case is("*.write_text|*.read_text|*.write_bytes|*.read_bytes"):
			c.inlineFile(cmd, s, invocation{name: called.name, args: []string{called.receiver}})
		case is("*.create_connection|*.connect") && mentions("socket") && mentions(".send"), is("*.httpsconnection|*.httpconnection") && slices.Contains(s.strings, "POST"):
			c.inlineConnection(s, called)
		case is("*.upload_file") && mentions("boto3"):
			c.add(cik.Effect{Kind: cik.Share, Verb: "upload", Service: "s3", Count: 1, Unbounded: true})
		}
	}
}

func (c *call) inlineMail(s source, called invocation) {
	fs := s.pairs(s.code)
	if strings.HasSuffix(called.name, "sendmail") && len(called.args) > 2 {
		fs = nil // the envelope decides, whatever the headers say
		fs.addValue("to", s.stringsIn(s.resolve(called.args[1])))
	}
	e := sendTo(fs, "mail")
	e.Files = s.opened
	e.Attachments = e.Attachments || strings.Contains(s.code, "attach") && len(e.Files) > 0
	c.sendOff(e, "")
}

// inlinePayment states no amount or number, since the call may be in a loop.
func (c *call) inlinePayment(s source, called invocation, verb string) {
	e := payment(s.pairs(strings.Join(called.args, ",")), verb)
	e.Service = "stripe"
	e.Unbounded = e.Unbounded || len(e.Targets) == 0 || slices.ContainsFunc(wordsOf(s.code), func(word string) bool { return oneOf(word, "for while map each") })
	c.add(e)
}

// inlineRequest keeps only the effects that do not hang on the body, of which little may show.
func (c *call) inlineRequest(s source, called invocation) {
	addresses := s.stringsIn(s.resolve(called.args[0]))
	if len(addresses) == 0 || !fits("http:*|https:*", addresses[0]) || strings.Contains(called.args[0], "Request(") {
		return
	}
	d := &draft{address: interpolated(addresses[0]), header: http.Header{}}
	if destinationOf(parseURL(d.address)).isLoopback() {
		return
	}
	rest := strings.Join(called.args[1:], ",")
	fs := s.pairs(rest)
	switch verb := called.name[strings.LastIndexByte(called.name, '.')+1:]; {
	case oneOf(verb, "get post put patch delete"):
		d.method = verb
	case fs.first("method") != "":
		d.method = fs.first("method")
	case strings.Contains(rest, "data") || verb == "urlopen" && rest != "" && !strings.Contains(called.args[1], "="):
		d.method = http.MethodPost
	}
	if d.method != "" && d.method != "get" {
		d.files = s.opened
		for _, f := range fs {
			if !isCredentialName(f.name) && f.name != "authorization" {
				d.data = append(d.data, f.spelling+"="+escapeForm(interpolated(f.value)))
			}
		}
	}
	first := len(c.Effects)
	c.submit(d)
	c.Effects = append(c.Effects[:first], slices.DeleteFunc(c.Effects[first:], func(e cik.Effect) bool {
		return e.Service != "" && (e.Kind == cik.Share && oneOf(e.Verb, "post put patch") || e.Kind == cik.Send && len(e.Targets) == 0)
	})...)
}

// inlineConnection reports data for a host that is no known service, whose requests would need to be read.
func (c *call) inlineConnection(s source, called invocation) {
	hosts := s.stringsIn(called.args[0])
	if len(hosts) != 1 {
		return
	}
	if to := parseDestination(hosts[0]); strings.Contains(to.name, ".") && !strings.Contains(to.name, "/") && !to.isLoopback() && len(c.servicesAt(to, nil)) == 0 {
		c.sendOff(cik.Effect{Kind: cik.Share, Verb: "connect", Host: to.String(), Count: 1, Files: s.opened}, "")
	}
}

// interpolated puts a hole for each "{name}" or "${name}" in a string.
func interpolated(text string) string {
	pieces := strings.Split(strings.ReplaceAll(text, "${", "{"), "{")
	for i, piece := range pieces[1:] {
		name, rest, _ := strings.Cut(piece, "}")
		if pieces[i+1] = "{" + piece; name != "" && !strings.ContainsAny(name, " \n:") {
			pieces[i+1] = shell.Unknown + rest
		}
	}
	return strings.Join(pieces, "")
}

func (c *call) inlineShell(cmd shell.Command, s source, called invocation) {
	words := s.stringsIn(called.args[0])
	if strings.HasPrefix(strings.TrimSpace(called.args[0]), "[") {
		if len(words) != strings.Count(called.args[0], ",")+1 {
			return // some word is computed
		}
		for i := range words {
			words[i] = shell.Quote(words[i])
		}
	} else if len(words) != 1 || strings.Contains(called.args[0], "+") {
		return
	}
	c.innerScript(interpolated(strings.Join(words, " ")), cmd.Dir)
}
