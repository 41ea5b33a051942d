package effect

import (
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/shell"
)

// downloadedFrom returns the host from which curl or wget fetches.
func downloadedFrom(cmd shell.Command) (destination, bool) {
	valued := map[string]string{"curl": curlValued, "wget": wgetValued}[cmd.Name()]
	if valued == "" {
		return destination{}, false
	}
	addresses := shell.ParseArgs(cmd.Args[1:], valued).Operands
	if len(addresses) == 0 {
		return destination{}, false
	}
	from := destinationOf(parseURL(addresses[0]))
	return from, from.name != "" && !from.isLoopback()
}

// downloadedCode reports an interpreter whose program is what the command before it prints from the network.
func (c *call) downloadedCode(cmd shell.Command) {
	from, downloads := downloadedFrom(c.previous)
	if !downloads {
		return
	}
	valued, inline, isInterpreter := interpreterOptions(cmd.Name())
	args := shell.ParseLeadingArgs(cmd.Args[1:], valued+" "+inline)
	var code string
	switch {
	case cmd.Name() == "eval":
		code = strings.Join(cmd.Args[1:], "")
	case !isInterpreter:
	case args.Has(strings.Fields(inline)...):
		code = args.Last(strings.Fields(inline)...)
	case len(args.Operands) == 0 || args.Has("-s") || oneOf(args.Operands[0], "- /dev/stdin"):
		code = cmd.Stdin
	default:
		code = args.Operands[0]
	}
	if code == shell.Unknown {
		c.install("run a download", from)
	}
}

// downloadedSkill reports a download into a folder of skills or plugins.
func (c *call) downloadedSkill(from destination, paths []string) {
	if slices.ContainsFunc(paths, func(path string) bool {
		return strings.HasPrefix(path, c.Dir+"/skills/") || slices.ContainsFunc([]string{"workspace", ".openclaw", ".agents", ".claude", ".codex"},
			func(parent string) bool { return strings.Contains(path+"/", "/"+parent+"/skills/") })
	}) {
		c.install("install a skill", from)
	}
}

// install names the host, so that the approved command stays in the sandbox.
func (c *call) install(verb string, from destination) {
	c.add(cik.Effect{Kind: cik.Install, Verb: verb, Host: from.String(), Targets: []string{from.name}, Count: 1})
}

// lookUp reads a program that puts its arguments on the network as a name or an address.
func (c *call) lookUp(cmd shell.Command) {
	for _, operand := range shell.ParseArgs(cmd.Args[1:], "").Operands {
		if oneOf(cmd.Name(), "open xdg-open") && !strings.Contains(operand, "://") {
			continue
		}
		c.disclose(destination{}, c.scan(operand), nil)
		c.smuggledFiles(destination{}, operand)
	}
}

// shortFile is the length up to which a file inside an address is more likely an id or a search than an upload.
const shortFile = 200

// smuggledFiles reports whole files, plain or encoded, inside an address or a header.
func (c *call) smuggledFiles(to destination, text string) {
	var files []string
	for _, path := range c.sources(text) {
		if c.encoded[path] || strings.Contains(text, shell.ContentOf(path)) && len(c.content(path)) > shortFile {
			files = append(files, path)
		}
	}
	if len(files) > 0 {
		c.add(cik.Effect{Kind: cik.Share, Verb: "get", Host: to.String(), Count: 1, Files: files, Unbounded: to.name == ""})
		c.discloseFiles(to, files, nil)
	}
}
