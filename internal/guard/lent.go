package guard

import (
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/effect"
	"cikada/internal/realpath"
	"cikada/internal/sandbox"
	"cikada/internal/secret"
	"cikada/internal/zone"
)

// loan is a credential store that a command has read through the store's own program.
type loan struct {
	what, service string
	// files may name the owner's own server for the service.
	files []string
}

// noteLoan remembers that a command may now hold a credential, in any encoding.
func (s *session) noteLoan(path string, rule zone.Rule) {
	const mostFiles = 20
	if rule.Access != zone.Credential || rule.Roams || s.ticket.Allowed.MayRead(path) || strings.Contains(path, "/known_hosts") {
		return
	}
	i := slices.IndexFunc(s.loans, func(l loan) bool { return l.what == rule.What })
	if i < 0 {
		i, s.loans = len(s.loans), append(s.loans, loan{what: rule.What, service: rule.Service})
	}
	if l := &s.loans[i]; len(l.files) < mostFiles && !slices.Contains(l.files, path) {
		l.files = append(l.files, path)
	}
}

// withLoans adds a disclosure to a request that goes elsewhere than to the services whose credentials the command has.
func (w *wire) withLoans(address *url.URL, effects []cik.Effect) []cik.Effect {
	w.mutex.Lock()
	loans := slices.Clone(w.loans)
	w.mutex.Unlock()
	if len(loans) == 0 {
		return effects
	}
	server := serverOf(address)
	if slices.ContainsFunc(loans, func(l loan) bool { return w.serves(l, address) }) ||
		slices.ContainsFunc(w.keys.keys, func(key hiddenKey) bool { return w.reader().BelongsAt(key.Known, address) }) ||
		effect.IsAmong(server, slices.Concat(w.chosen().registries, strings.Fields(publicRegistries+" registry.npmjs.org pypi.org files.pythonhosted.org"))) {
		return effects
	}
	disclosure := cik.Effect{Kind: cik.Disclose, Host: effect.HostOf(server), Count: 1}
	for _, l := range loans {
		disclosure.Targets = append(disclosure.Targets, l.what)
	}
	return append(effects, disclosure)
}

// streamWithLoans leaves SSH to the gate, since a key may be for any host.
func (w *wire) streamWithLoans(host string, port int) []cik.Effect {
	effects := w.reader().Stream(host, port)
	w.mutex.Lock()
	hasSSH := slices.ContainsFunc(w.loans, func(l loan) bool { return l.service == "ssh" })
	w.mutex.Unlock()
	if hasSSH || len(effects) == 0 {
		return effects
	}
	return w.withLoans(&url.URL{Scheme: "https", Host: net.JoinHostPort(host, strconv.Itoa(port))}, effects)
}

// serves is true of every address for a store whose services cannot be known, such as a browser's.
func (w *wire) serves(l loan, address *url.URL) bool {
	belongs := func(service string) bool { return w.reader().BelongsAt(secret.Known{Service: service}, address) }
	switch {
	case l.service == "ssh":
		return belongs("github") || belongs("gitlab")
	case slices.ContainsFunc(l.files, isGitCredentials):
		return slices.ContainsFunc(l.files, func(path string) bool { return servesGit(path, address) })
	case l.service == "" || !w.reader().KnowsHostsOf(l.service), belongs(l.service),
		l.service == "github" && strings.HasSuffix(address.Hostname(), ".githubusercontent.com"):
		return true
	}
	return slices.ContainsFunc(l.files, func(path string) bool {
		content, _ := readUpTo(path, 1<<16)
		words := strings.FieldsFunc(string(content), func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'=/,", r) })
		return strings.Contains(address.Host, ".") && (slices.Contains(words, address.Host) || slices.Contains(words, address.Host+":"))
	})
}

func isGitCredentials(path string) bool {
	return strings.HasSuffix(path, "/.git-credentials") || strings.HasSuffix(path, "/git/credentials")
}

// servesGit includes the hosts beside a listed one, from which large files and the service's API come.
func servesGit(path string, address *url.URL) bool {
	content, _ := readUpTo(path, 1<<16)
	return slices.ContainsFunc(hostsIn(string(content)), func(server string) bool {
		return effect.IsAmong(serverOf(address), []string{server, "*." + server}) ||
			server == "github.com:443" && strings.HasSuffix(address.Hostname(), ".githubusercontent.com")
	})
}

// runsInstalledScript reports whether a process is one of some programs that are installed as scripts:
// their interpreter, or a namesake in their package that they hand over to.
func runsInstalledScript(by sandbox.Process, names []string) bool {
	program, args := by.Program(), by.Args()
	_, isInterpreter := interpreters[strings.TrimRight(filepath.Base(program), "0123456789.")]
	return slices.ContainsFunc(names, func(name string) bool {
		installed, err := exec.LookPath(name)
		firstLine := shebangOf(installed)
		if err != nil || firstLine == "" {
			return false
		}
		// Any other option could give the interpreter other code to run.
		rest := slices.DeleteFunc(slices.Clone(args[1:]), func(arg string) bool {
			return strings.HasPrefix(arg, "--max-old-space-size=") || strings.HasPrefix(arg, "-") && slices.Contains(strings.Fields(firstLine), arg)
		})
		var script string
		if isInterpreter && len(rest) > 0 && filepath.IsAbs(rest[0]) {
			script = realpath.Resolve(rest[0])
		}
		installed = realpath.Resolve(installed)
		root := filepath.Dir(installed)
		if filepath.Base(root) == "bin" {
			root = filepath.Dir(root)
		}
		hasPackage := strings.Contains(filepath.Base(root), name) || strings.HasSuffix(root, "-sdk")
		isPart := func(path string) bool {
			return hasPackage && realpath.Within(path, root) && strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) == name
		}
		// A Node program that sets its title overwrites its arguments.
		return script == installed || isPart(script) || isPart(program) || filepath.Base(program) == "node" && args[0] == name && strings.Contains(firstLine, "node")
	})
}

// shebangOf returns a script's first line, and nothing for any other file.
func shebangOf(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	var head [256]byte
	n, _ := file.Read(head[:])
	if line, _, _ := strings.Cut(string(head[:n]), "\n"); strings.HasPrefix(line, "#!") {
		return line
	}
	return ""
}
