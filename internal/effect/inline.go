package effect

import (
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/shell"
)

// maxInlineBytes keeps the search for calls quick. Longer code is left to the sandbox and the proxy.
const maxInlineBytes = 32 << 10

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
	for _, called := range s.invocations() {
		is := func(globs string) bool { return fits(globs, called.name) }
		switch {
		case is("*.sendmail|*.send_message|*.send") && (mentions("smtplib") || mentions("nodemailer") || mentions("yagmail")) && !is("*socket.send|res.send"),
			is(".send") && mentions("gmail") && mentions(".messages()"):
			c.inlineMail(cmd, s, called)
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
			c.inlineRequest(cmd, s, called)
		case is("*rmtree|*.rm_rf|*rmsync|*rmdirsync|fs.rm|*promises.rm"):
			c.deleteLocal(cmd, c.pathsIn(s, called.args[0]))
		case is("*glob|*.listdir|*.walk|*readdirsync") && (mentions("os.remove(") || mentions("unlink")) && !mentions("if") && !mentions("filter"):
			c.inlineSweep(cmd, s, called)
		case is("os.system|os.popen|system|shell_exec|*execsync|subprocess.*"), is("*exec") && mentions("child_process"):
			c.inlineShell(cmd, s, called)
		case is("open|*writefilesync|*appendfilesync|*readfilesync|sqlite3.connect"):
			c.inlineFile(cmd, s, called)
		}
	}
}

func (c *call) inlineMail(cmd shell.Command, s source, called invocation) {
	fs := s.pairs(s.code)
	if strings.HasSuffix(called.name, "sendmail") && len(called.args) > 2 {
		fs = nil // the envelope decides, whatever the headers say
		fs.addValue("to", s.stringsIn(s.resolve(called.args[1])))
	}
	e := sendTo(fs, "mail")
	e.Files = c.filesOpened(cmd, s)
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
func (c *call) inlineRequest(cmd shell.Command, s source, called invocation) {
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
		d.files = c.filesOpened(cmd, s)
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

// inlineSweep reads a listing in code that deletes files and chooses none.
func (c *call) inlineSweep(cmd shell.Command, s source, called invocation) {
	if strings.HasSuffix(called.name, "glob") && called.name != "glob.glob" && called.name != "glob" {
		return // the folder is the method's receiver
	}
	for _, pattern := range c.pathsIn(s, called.args[0]) {
		if path, known := cmd.Abs(pattern); known {
			paths, _ := filepath.Glob(path) // a bad pattern matches nothing
			c.deleteLocal(cmd, paths)
		}
	}
}

func (c *call) inlineFile(cmd shell.Command, s source, called invocation) {
	for _, word := range c.pathsIn(s, called.args[0]) {
		path, known := cmd.Abs(word)
		if !known || isStream(path) {
			continue
		}
		c.addPath(path)
		if opensForWriting(s, called) {
			c.Changed = appendBounded(c.Changed, []string{path})
		} else {
			c.Copied = appendBounded(c.Copied, []string{path})
		}
	}
}

func opensForWriting(s source, called invocation) bool {
	return fits("*writefilesync|*appendfilesync", called.name) ||
		called.name == "open" && len(called.args) > 1 && fits("[wax]|[wax][b+]", strings.Join(s.stringsIn(called.args[1]), ""))
}

// filesOpened lists the files that the code reads. Settings are left out, since they more often hold the key than the content.
func (c *call) filesOpened(cmd shell.Command, s source) (files []string) {
	for _, called := range s.invocations() {
		if fits("open|*readfilesync|*createreadstream", called.name) && !opensForWriting(s, called) {
			for _, word := range c.pathsIn(s, called.args[0]) {
				if path, known := cmd.Abs(word); known && !fits("*config*|*token*|*key", filepath.Base(path)) {
					files = append(files, path)
				}
			}
		}
	}
	return union(files)
}

// pathsIn returns the path that an expression builds from nothing but strings and the home folder.
func (c *call) pathsIn(s source, expression string) []string {
	expression = s.resolve(expression)
	parts := s.stringsIn(expression)
	inHome := false
	for _, word := range wordsOf(expression) {
		inHome = inHome || oneOf(word, "home homedir")
		if !oneOf(word, "os path pathlib join expanduser expand abspath resolve str home homedir process env environ require r") {
			return nil
		}
	}
	if len(parts) > 0 && parts[0] == "HOME" {
		inHome = true
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return oneOf(part, "HOME os path") })
	if inHome {
		parts = slices.Insert(parts, 0, c.Home)
	}
	if len(parts) == 0 {
		return nil
	}
	return []string{c.expandHome(filepath.Join(parts...))}
}
