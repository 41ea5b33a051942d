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
	args := shell.ParseArgs(cmd.Args[1:], valued)
	addresses := slices.Concat(args.Operands, args.Values("--url"))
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
		c.encodedFiles(destination{}, operand, len(c.Effects))
	}
}

// encodedFiles reports the files that an address or a header carries in base64 or its kin, however short.
// The effects from first on are those of the same request.
func (c *call) encodedFiles(to destination, text string, first int) {
	files := slices.DeleteFunc(c.sources(text), func(path string) bool { return !c.encoded[path] })
	if len(files) > 0 && len(c.Effects) == first {
		c.add(cik.Effect{Kind: cik.Share, Verb: "url", Host: to.String(), Count: 1, Files: files, Unbounded: to.name == ""})
	}
	c.discloseFiles(to, files, nil)
}
