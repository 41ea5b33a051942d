package guard

import (
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/effect"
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
	if rule.Access != zone.Credential || s.ticket.Allowed.MayRead(path) || strings.Contains(path, "/known_hosts") {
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
