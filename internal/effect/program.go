package effect

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"sync"

	"cikada/internal/cik"
	"cikada/internal/shell"
)

// program is one file in commands/, whose name is the program's. Only the file that a command needs is loaded.
type program struct {
	// SameAs names the program whose file describes this one too.
	SameAs  string `toml:"same_as"`
	Service string
	// Host is the one server that it talks to, where the wire knows no service by that name.
	Host string
	// Outside means that its output is outside content.
	Outside bool
	// Valued lists, with spaces between, the options that take a value.
	Valued string
	// Listed are those of them that take all words up to the next option.
	Listed string
	// FilePrefixes mark an option's value as the name of a file that holds the value.
	FilePrefixes []string `toml:"file_prefixes"`
	// Harmless options, such as --help, keep any subcommand from acting.
	Harmless []string
	// Pairs are the options whose value is a field of its own, as in "-d amount=5". "=" stands for operands of that form.
	Pairs []string
	// Credentials are the options that are meant to hold a key.
	Credentials []string
	// API describes a subcommand that makes any request of the service.
	API   *apiCommand
	Rules []commandRule `toml:"rule"`
}

// commandRule is a [rule] with what only a command line needs.
type commandRule struct {
	rule
	// Host overrides the file's host. HostFrom names the fields that do, with a host or an address.
	// An approved Configure or Install that has no host runs outside the sandbox.
	Host     string
	HostFrom []string `toml:"host_from"`
	// Local means that it changes only this machine's files, which the sandbox can do.
	Local bool
	// Repository makes the target the repository that a forge's CLI acts on. Where a plain push goes too, there is no effect.
	Repository bool
}

// apiCommand is read by the rules of the service at URL.
type apiCommand struct {
	// Match captures "{path}", and may capture "{method}".
	Match string
	URL   string
	// These list the options that set the method, add a field, name a file with the body, and give the body itself.
	Method, Pairs, Input, Data []string
}

var loadedPrograms sync.Map

// programNamed prefers the owner's file, also where a built-in one says that it is the same as another.
func (r Reader) programNamed(name string) *program {
	p, isCustom := r.Custom.programs[name]
	if !isCustom {
		p = builtInProgram(name)
	}
	if p == nil || p.SameAs == "" {
		return p
	}
	if same := r.Custom.programs[p.SameAs]; same != nil && same.SameAs == "" {
		return same
	}
	return Reader{}.programNamed(p.SameAs)
}

func builtInProgram(name string) *program {
	if p, found := loadedPrograms.Load(name); found {
		return p.(*program)
	}
	file := "commands/" + name + ".toml"
	content, err := dataFiles.ReadFile(file)
	if err != nil {
		return nil
	}
	p := &program{}
	decodeData(file, content, p)
	loadedPrograms.Store(name, p)
	return p
}

func (c *call) describedProgram(name string, cmd shell.Command) {
	p := c.programNamed(name)
	if p == nil {
		return
	}
	words := cmd.Args[1:]
	switch name {
	case "signal-cli":
		words = withAccountSpeltOut(words, p.Valued)
	case "mysqladmin":
		words = withoutMySQLPassword(words)
	}
	args := p.parse(words)
	if cmd.Wraps || p.isHarmless(cmd.Args, args) {
		return
	}
	c.Outside = c.Outside || p.Outside
	if p.API != nil && c.apiCall(p, cmd, args) {
		return
	}
	p.loadValues(cmd, args.Options)
	fs := p.fieldsOf(args)
	r, captured := p.ruleFor(args, fs)
	if r == nil || r.Kind == query && len(r.Files)+len(r.TextFiles) == 0 {
		return
	}
	fs = append(captured, fs...)
	fs.add("{program}", name)
	applied := *r
	applied.Service, applied.Host = cmp.Or(r.Service, p.Service), cmp.Or(r.Host, p.Host)
	if address := fs.first(r.HostFrom...); address != "" {
		applied.Host = destinationOf(parseURL(address)).String()
	}
	if r.Repository {
		repository, isOwn := c.repositoryOf(cmd)
		fs.add("{repository}", repository)
		if applied.Targets = []string{"{repository}"}; isOwn {
			c.AtHome = append(c.AtHome, cik.Effect{Kind: r.Kind, Verb: r.Verb, Service: applied.Service, Count: 1})
			applied.Kind = query
		}
	}
	c.applyToCommand(&applied, cmd, fs)
}

// withAccountSpeltOut tells apart signal-cli's -a and -u, which name the account before the subcommand,
// and after it attachments and recipients.
func withAccountSpeltOut(words []string, valued string) []string {
	words = slices.Clone(words)
	for i := range len(words) - len(shell.ParseLeadingArgs(words, valued).Operands) {
		if oneOf(words[i], "-a -u --username") {
			words[i] = "--account"
		}
	}
	return words
}

func (p *program) parse(words []string) shell.Args {
	args := shell.ParseArgs(spreadLists(words, p.Listed), p.Valued)
	if !slices.Contains(p.Pairs, "=") {
		return args
	}
	args.Operands = slices.DeleteFunc(args.Operands, func(word string) bool {
		name, value, assigns := strings.Cut(word, "=")
		if assigns = assigns && !strings.ContainsAny(name, " ?"); assigns && !strings.HasPrefix(value, "=") {
			args.Options = append(args.Options, shell.Option{Name: "=", Value: strings.TrimSuffix(name, ":") + "=" + value})
		}
		return assigns
	})
	args.Doubtful = min(args.Doubtful, len(args.Operands))
	return args
}

func (p *program) loadValues(cmd shell.Command, options []shell.Option) {
	for i, option := range options {
		for _, prefix := range p.FilePrefixes {
			switch file, isFile := strings.CutPrefix(option.Value, prefix); {
			case !isFile:
			case slices.ContainsFunc(p.Rules, func(r commandRule) bool { return slices.Contains(r.Files, option.Name) }):
				options[i].Value = file // the rule reads it
			default:
				options[i].Value = fileArgument(cmd, file)
			}
		}
	}
}

// applyToCommand adds a rule's effect. Of a query that takes files, only the secrets in them count.
func (c *call) applyToCommand(r *commandRule, cmd shell.Command, fs fields) {
	sent := fs.text()
	if r.Kind == cik.Send || r.Kind == cik.Share || r.Kind == query {
		sent += cmd.Stdin
	}
	fs.add("{stdin}", cmd.Stdin)
	for i := range fs {
		fs[i].value = c.fill(fs[i].value)
	}
	e, mail := r.effect(fs)
	e.Host, e.Local = r.Host, r.Local
	attached := slices.Concat(fs.values(r.Files...), mail.files)
	e.Attachments = e.Attachments || e.Kind == cik.Send && len(attached) > 0
	for _, file := range slices.Concat(attached, fs.values(r.TextFiles...)) {
		sent += fileArgument(cmd, c.expandHome(file))
	}
	for _, file := range attached {
		e.Unbounded = e.Unbounded || !shell.Known(file)
	}
	if e.Kind != cik.Send && e.Kind != cik.Share && e.Kind != cik.Pay && e.Kind != query {
		c.add(e)
		return
	}
	if e.Files = c.sources(sent); e.Kind != query {
		c.add(e)
	}
	c.disclose(parseDestination(e.Host), c.scan(sent+mail.text), nil)
	c.discloseFiles(parseDestination(e.Host), e.Files, nil)
}

// isHarmless does not trust "--dry-run=false", "--dry-run --no-dry-run", nor "--unlisted --help", where it may be the other's value.
func (p *program) isHarmless(words []string, args shell.Args) bool {
	if values := args.Values(p.Harmless...); len(values) == 0 || strings.Join(values, "") != "" {
		return false
	}
	i := slices.IndexFunc(words, func(word string) bool { return slices.Contains(p.Harmless, word) })
	return i > 0 && !strings.HasPrefix(words[i-1], "-") && !args.Has("--no-"+strings.TrimLeft(words[i], "-"))
}

func (p *program) fieldsOf(args shell.Args) fields {
	var fs fields
	for _, option := range args.Options {
		name, value, _ := strings.Cut(option.Value, "=")
		switch {
		case slices.Contains(p.Pairs, option.Name):
			fs.add(formName(name), value)
		case !slices.Contains(p.Credentials, option.Name):
			fs.add(option.Name, option.Value)
		}
	}
	if slices.ContainsFunc(args.Operands, shell.IsHole) {
		fs.add(shell.Unknown, "") // it may turn out to be more options
	}
	return fs
}

// ruleFor matches the first operands. Doubtful ones may be skipped to find an effect, but never to excuse one.
func (p *program) ruleFor(args shell.Args, fs fields) (*commandRule, fields) {
	for i := range p.Rules {
		r := &p.Rules[i]
		skippable := min(args.Doubtful, maxDoubtful)
		if r.Kind == query {
			skippable = 0
		}
		for _, match := range r.Match {
			if captured, ok := matchOperands(match, args.Operands, skippable); ok && r.holdsFor(fs) {
				return r, captured
			}
		}
	}
	return nil, nil
}

func matchOperands(pattern string, operands []string, skippable int) (fields, bool) {
	for skip := range skippable + 1 {
		if captured, ok := matchWords(append(strings.Fields(pattern), "**"), operands[skip:]); ok {
			return captured, true
		}
	}
	return nil, false
}

// apiCall reads a subcommand such as "gh api", and reports whether this is one.
func (c *call) apiCall(p *program, cmd shell.Command, args shell.Args) bool {
	captured, ok := matchOperands(p.API.Match, args.Operands, min(args.Doubtful, maxDoubtful))
	if !ok {
		return false
	}
	method := cmp.Or(args.Last(p.API.Method...), captured.first("{method}"))
	d := &draft{method: method, address: captured.first("{path}"), header: http.Header{}, inQuery: fits("get", method)}
	if !strings.Contains(d.address, "://") {
		d.address = p.API.URL + "/" + strings.TrimPrefix(d.address, "/")
	}
	for _, pair := range args.Values(p.API.Pairs...) {
		name, value, _ := strings.Cut(pair, "=")
		if file, isFile := strings.CutPrefix(value, "@"); isFile && (file == "-" || strings.ContainsAny(file, "./")) {
			value = fileArgument(cmd, file)
		}
		d.data = append(d.data, name+"="+escapeForm(c.take(d, value)))
	}
	if file := args.Last(p.API.Input...); file != "" {
		d.data = []string{c.take(d, fileArgument(cmd, file))}
	}
	if body := args.Last(p.API.Data...); body != "" {
		d.data = []string{c.take(d, body)}
	}
	first := len(c.Effects)
	c.submit(d)
	for i := first; i < len(c.Effects); i++ {
		// The program's own settings decide where the service is.
		if e := &c.Effects[i]; e.Service == p.Service && e.Kind != cik.Configure {
			e.Host = ""
		}
	}
	return true
}
