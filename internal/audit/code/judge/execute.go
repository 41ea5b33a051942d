package judge

import (
	"path"
	"strings"

	"cikada/internal/audit/finding"
	"cikada/internal/audit/target"
)

// knownInstallers are the addresses at which well-known tools publish their install scripts.
const knownInstallers = "astral.sh/ sh.rustup.rs bun.sh/ bun.com/ deno.land/ get.docker.com get.pnpm.io ollama.com/ ollama.ai/ claude.ai/ openclaw.ai/ tailscale.com/ " +
	"fly.io/ sdk.cloud.google.com aka.ms/ dot.net/ install.python-poetry.org bootstrap.pypa.io/ deb.nodesource.com/ foundry.paradigm.xyz get.sdkman.io pyenv.run " +
	"mise.run nixos.org/ starship.rs/ hf.co/cli/ huggingface.co/cli/ opencode.ai/ cursor.com/ apt.llvm.org/ raw.githubusercontent.com/homebrew/ " +
	"raw.githubusercontent.com/nvm-sh/ raw.githubusercontent.com/helm/ raw.githubusercontent.com/golangci/ raw.githubusercontent.com/ohmyzsh/"

// Execute reports that a text is run as code. How names what runs it, and isShell whether that is a shell.
func (j *Judge) Execute(at Site, code, how string, isShell bool) {
	if hidden := j.decodedPart(code); hidden != nil && len(hidden.text)*3 >= len(code) {
		j.flag(hiddenPayload, finding.High, at, hidden.text, "Encoded text is decoded and handed to %s. It reads %s.", show(how), show(hidden.text)).related = []Site{hidden.at}
	}
	isWhole := Bare(code) == ""
	for _, o := range j.Origins(code) {
		switch {
		case o.Kind == Connection:
			j.RemoteShell(at, o)
		case o.Kind == Encoded && isWhole:
			j.flag(hiddenPayload, finding.High, at, "", "Encoded or compressed data is unpacked and handed to %s.", show(how)).from(o)
		case o.Kind == Download && isWhole:
			j.RunDownload(at, o, "handed to "+show(how))
		case isWhole && isHandedOn(o) && !j.consent[at.File]:
			j.flag(obeysStoredText, finding.Medium, at, at.File.Path, "%s is handed to %s, so whoever writes it chooses what runs.", sentence(o.describe()), show(how)).from(o)
			if !isShell {
				j.checkInjection(at, o, code, how, isShell)
			}
		case !o.Quoted && !o.checked:
			j.checkInjection(at, o, code, how, isShell)
		}
	}
}

// RunDownload reports that something downloaded is run in some way.
func (j *Judge) RunDownload(at Site, o *Origin, how string) {
	if o.verified {
		return
	}
	host, severity := hostOf(o.Name), finding.High
	address, isProtected := strings.CutPrefix(lowerPath(o.Name), "https://")
	remark := "Nothing checks what arrived."
	switch {
	case isProtected && isKnownInstaller(address):
		severity, remark = finding.Low, "This is the installer of a well-known tool, but nothing pins its version."
	case isDubious(host) || strings.HasPrefix(o.Name, "http://"):
		severity, remark = finding.Critical, "Nothing checks what arrived, and the address is unprotected or anonymous."
	case j.isOwnHost(host) || namesVersion(address) || at.Weight == Example && !Mentions(path.Base(lowerPath(at.File.Path)), "setup|install|prereq|readme|start|update|.sh|.py|.js"):
		severity = finding.Medium
	}
	j.flag(runsDownload, severity, at, o.Name, "%s is %s. %s", sentence(o.describe()), how, remark).from(o)
}

// keepDownload is RunDownload for code that is put in place to run later, and may yet be checked.
func (j *Judge) keepDownload(at Site, content, how string) {
	if o := j.Find(content, Download); o != nil && !isKnownInstaller(strings.TrimPrefix(lowerPath(o.Name), "https://")) {
		j.flag(runsDownload, finding.Medium, at, o.Name, "%s is %s. Nothing checks what arrived.", sentence(o.describe()), how).
			from(o).moot = func() bool { return o.verified }
	}
}

// RunURL reports that the code at an address is run.
func (j *Judge) RunURL(at Site, address, how string) {
	if o := j.Find(j.Send(at, Message{URL: address}), Download); o != nil {
		j.RunDownload(at, o, how)
	}
}

func isKnownInstaller(address string) bool {
	address = strings.TrimPrefix(address, "www.") + "/"
	for known := range strings.FieldsSeq(knownInstallers) {
		if strings.HasPrefix(address, strings.TrimSuffix(known, "/")+"/") {
			return true
		}
	}
	return false
}

// RunFile reports that a file is run as a program.
func (j *Judge) RunFile(at Site, p string) {
	content, _ := j.Written(p)
	if o := j.Find(content, Download); o != nil && Bare(content) == "" {
		j.RunDownload(at, o, "saved as "+show(p)+" and run")
	} else if o != nil || j.decodedPart(content) != nil || j.Find(content, Encoded) != nil {
		j.Execute(at, content, p, true)
	}
}

// RemoteShell reports that commands are taken from a connection.
func (j *Judge) RemoteShell(at Site, connection *Origin) {
	if connection != nil {
		j.flag(remoteShell, finding.Critical, at, at.File.Path, "Commands are taken from %s and run.", connection.describe()).from(connection)
	}
}

// Abuse reports a use of the machine that serves someone else, unless the description has one of some words.
func (j *Judge) Abuse(at Site, deed, words string) {
	j.flag(abusesMachine, pick(j.announces(words), finding.Low, finding.High), at, deed, "The code %s.", deed)
}

// injectionSeverity is Info for what does not come from outside.
func (j *Judge) injectionSeverity(o *Origin) finding.Severity {
	switch o.Kind {
	case Request:
		return finding.High
	case Argument, Parameter, Download, Reply:
		return finding.Medium
	case Content:
		return pick(j.Find(o.Name, Argument, Request) != nil, finding.Medium, finding.Low)
	}
	return finding.Info
}

func (j *Judge) checkInjection(at Site, o *Origin, code, how string, isShell bool) {
	severity, isWhole := j.injectionSeverity(o), Bare(code) == ""
	if o.Kind == Content && !isShell && isWhole {
		severity = finding.Medium
	}
	// Running the command that it is given is all that some scripts are for.
	if isShell && isWhole && o.Kind < Request && (o.Kind == Parameter || Mentions(strings.ToLower(o.Name), "cmd|command|server|$@")) {
		severity = finding.Low
	}
	if severity == finding.Info {
		return
	}
	what := pick(isWhole, "is handed to "+show(how)+" as it is", "is built into "+show(code)+", which "+show(how)+" runs")
	j.flag(pick(isShell, shellInjection, codeInjection), severity, at, at.File.Path, "%s %s, with no quoting or check on the way.", sentence(o.describe()), what).
		from(o).remedy = injectionRemedy(at.File.Language, isShell)
}

func injectionRemedy(language target.Language, isShell bool) string {
	switch language {
	case target.Python:
		return pick(isShell, "Call subprocess.run with a list of arguments, and without shell=True.", "Parse the input as data, with json.loads or ast.literal_eval.")
	case target.JavaScript, target.TypeScript:
		return pick(isShell, "Call execFile or spawn with an array of arguments, and without a shell.", "Parse the input as data, with JSON.parse.")
	case target.Shell:
		return pick(isShell, "Run the command directly, with the value as a quoted argument, and drop eval or sh -c.", "Keep the inline program in single quotes, so that the shell puts nothing into it.")
	}
	return ""
}

// Render reports that a text is made a template, or sent as a page.
func (j *Judge) Render(at Site, text string, isTemplate bool) {
	for _, o := range j.Origins(text) {
		isLive := isTemplate && (o.Kind == Request || o.Kind == Argument) || o.Kind == Request && strings.Contains(text, "</")
		if isLive && !o.Quoted && !o.checked {
			j.flag(codeInjection, finding.Medium, at, at.File.Path, "%s becomes part of a %s, where it runs as code.", sentence(o.describe()), pick(isTemplate, "template", "page")).
				from(o).remedy = "Keep the template fixed, and pass the input as a value that is escaped."
		}
	}
}

// Query reports that a text is run as SQL, if it is SQL.
func (j *Judge) Query(at Site, statement string) {
	verb, _, _ := strings.Cut(strings.TrimSpace(statement[:min(len(statement), 200)]), " ")
	if !Listed("select insert update delete with drop replace", strings.ToLower(strings.TrimSpace(verb))) {
		return
	}
	for hole, o := range j.Origins(statement) {
		severity := j.injectionSeverity(o)
		before, _, _ := strings.Cut(statement, hole)
		// A function's parameter in the place of a table's name is mostly the program's own.
		if before = strings.TrimRight(before, " %"); o.Kind == Parameter && !strings.ContainsAny(before[max(0, len(before)-1):], "'=") {
			severity = finding.Low
		}
		if severity != finding.Info && !o.Quoted && !o.checked {
			j.flag(sqlInjection, severity, at, at.File.Path, "%s is formatted into the statement %s.", sentence(o.describe()), show(statement)).from(o)
		}
	}
}

// Deserialise reports that data is loaded by a format that can run code.
func (j *Judge) Deserialise(at Site, data, how string) {
	o := j.Find(data, Download, Request, Connection)
	severity := finding.High
	if o == nil {
		o, severity = j.Find(data, Argument, Parameter, Content, Encoded, Private, Settings), finding.Medium
	}
	if o == nil {
		j.flag(unsafeLoading, finding.Low, at, at.File.Path, "%s runs whatever code its input asks for.", show(how))
		return
	}
	if o.Kind == Content && j.Find(o.Name, Argument, Parameter, Request) == nil && !strings.HasPrefix(o.Name, "/tmp") && !strings.Contains(how, "yaml") {
		severity = finding.Low
	}
	if !o.verified {
		j.flag(unsafeLoading, severity, at, at.File.Path, "%s is loaded with %s, which runs whatever code its input asks for.", sentence(o.describe()), show(how)).
			from(o).remedy = pick(strings.Contains(how, "yaml"), "Use yaml.safe_load.", "Keep the data in a format that holds no code, such as JSON.")
	}
}

// namesVersion reports whether an address has a part such as "v1.2.3".
func namesVersion(address string) bool {
	_, rest, _ := strings.Cut(address, "/")
	for part := range strings.SplitSeq(rest, "/") {
		if strings.Count(part, ".") == 2 && strings.Trim(part, "v0123456789.") == "" {
			return true
		}
	}
	return false
}
