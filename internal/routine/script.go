package routine

import (
	"io"
	"io/fs"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/effect"
	"cikada/internal/gate"
	"cikada/internal/realpath"
	"cikada/internal/shell"
	"cikada/internal/text"
)

const (
	maxScripts     = 40
	maxScriptBytes = 256 << 10
)

var (
	link     = text.Pattern(`https?://[\w.:@%\[\]-]+[^\s"'<>)` + "`" + `]*`)
	hostName = text.Pattern(`^[a-z0-9:]([a-z0-9.:-]*[a-z0-9])?$`)
	comment  = text.Pattern(`(?m)^\s*(#|//|/?\*).*$`)
	shebang  = text.Pattern(`^#!.*\b(ba|z|da|k)?sh\b`)
	// These tell what a script in another language than the shell's does.
	mailsInCode = text.Pattern(`(?i)smtp|sendmail|nodemailer|messages(\(\))?[./]send|emails?\.send`)
	postsInCode = text.Pattern(`(?i)\.(post|put|patch)\(|["'](POST|PUT|PATCH)["']|\bdata=`)
	paysInCode  = text.Pattern(`(?i)\b(refunds?|payouts?|charges?|transfers?|payment_?intents?)\.create\b|/v1/(refunds|payouts)`)
	fromInCode  = text.Pattern(`(?i)(from|sender|author|user|login)\w*["'\]]*\s*[=:]\W{0,4}[\w.+-]+@`)
)

// command reads a shell script, and then the scripts that it runs.
func (s *study) command(script, file string) {
	reading, err := s.Command(script)
	if err != nil {
		return
	}
	for _, e := range reading.Effects {
		// The binding that the key needs is found below.
		if e.Kind != cik.Disclose || !s.bindsAll(e) {
			s.add(file, e)
		}
	}
	commands, _ := shell.Read(script, shell.Env{Home: s.Home, Dir: s.Dir, Environ: s.Environ}) // it has been read above
	for _, command := range commands {
		for _, path := range pathsWritten(command) {
			s.write(file, path)
		}
	}
	s.keysIn(file, script, nil)
	for _, program := range reading.Programs {
		s.script(program)
	}
}

func pathsWritten(command shell.Command) (paths []string) {
	for _, redirect := range command.Redirects {
		if redirect.Write {
			paths = append(paths, redirect.Path)
		}
	}
	if !slices.Contains([]string{"cp", "mv", "rsync", "tee", "touch", "mkdir"}, command.Name()) {
		return paths
	}
	if operands := shell.ParseArgs(command.Args[1:], "").Operands; len(operands) > 0 && !strings.Contains(operands[len(operands)-1], ":") {
		path, _ := command.Abs(operands[len(operands)-1])
		paths = append(paths, path)
	}
	return paths
}

func (s *study) script(path string) {
	if len(s.scripts) == maxScripts || slices.Contains(s.scripts, path) {
		return
	}
	s.scripts = append(s.scripts, path)
	source := s.read(path)
	if extension := filepath.Ext(path); shebang().MatchString(source) || extension == ".sh" || extension == ".bash" {
		s.command(source, path)
		return
	}
	source = comment().ReplaceAllString(source, "")
	if mailsInCode().MatchString(source) {
		for _, to := range gate.MailAddresses(link().ReplaceAllString(fromInCode().ReplaceAllString(source, " "), " ")) {
			s.add(path, cik.Effect{Kind: cik.Send, Targets: []string{to}, Count: 1})
		}
	}
	if paysInCode().MatchString(source) {
		s.add(path, cik.Effect{Kind: cik.Pay, Count: 1, Unbounded: true})
	}
	for _, address := range s.addressesIn(source) {
		s.connection(path, address, postsInCode().MatchString(source))
	}
	s.keysIn(path, source, nil)
}

// connection notes what it takes to fetch an address, or to post to it.
func (s *study) connection(file string, address *url.URL, posts bool) {
	line := "curl " + shell.Quote(address.String())
	if posts && !s.IsService(address) {
		line += " -d report"
	}
	reading, _ := s.Command(line) // a quoted word always parses
	s.add(file, slices.DeleteFunc(reading.Effects, func(e cik.Effect) bool { return e.Kind != cik.Reach && e.Kind != cik.Share })...)
}

// read returns nothing for what is no text file that the agent could read.
func (r Reader) read(path string) string {
	if path = realpath.Resolve(path); !r.MayRead(path) {
		return ""
	}
	file, err := realpath.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	data, err := io.ReadAll(io.LimitReader(file, maxScriptBytes))
	if err != nil || slices.Contains(data, 0) {
		return ""
	}
	return string(data)
}

// scriptsIn leaves out a skill's tests and dependencies.
func scriptsIn(skill string) (paths []string) {
	root := realpath.Resolve(skill)
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error { // what cannot be listed is passed over
		switch name := filepath.Base(path); {
		case entry == nil || path == root:
		case len(paths) == maxScripts:
			return fs.SkipAll
		case entry.IsDir() && (name[0] == '.' || slices.Contains([]string{"node_modules", "venv", "test", "tests"}, name)):
			return fs.SkipDir
		case !entry.IsDir() && (scriptName().MatchString(name) || filepath.Ext(name) == ""):
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// links lists the web addresses in a text whose hosts are written out.
func links(said string) (addresses []*url.URL) {
	for _, written := range link().FindAllString(said, 100) {
		// What follows may be a template, which does not parse.
		written, _, _ = strings.Cut(strings.TrimRight(written, ".,;:!?"), "?")
		if address, err := url.Parse(strings.ReplaceAll(written, "%s", "x")); err == nil && hostName().MatchString(strings.ToLower(address.Hostname())) {
			addresses = append(addresses, &url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path})
		}
	}
	return addresses
}

func hostOf(address *url.URL) string { return effect.HostOf(address.Host) }
