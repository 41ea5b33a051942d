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

// loan is a credential that a command has read, and may now hold in any encoding.
type loan struct {
	what string
	// keys tell by their services, variables and homes where it belongs.
	keys  []secret.Known
	hosts []string
	files []string
	// isHeld is false while Cikada has only signed for the command.
	isHeld bool
}

func (s *session) loanOf(what string) *loan {
	i := slices.IndexFunc(s.loans, func(l loan) bool { return l.what == what })
	if i < 0 {
		i, s.loans = len(s.loans), append(s.loans, loan{what: what})
	}
	return &s.loans[i]
}

// noteLoan is told of each file that is read, and whether an agent stands in for it.
func (s *session) noteLoan(path string, rule zone.Rule, byAgent bool) {
	store := rule.Store
	if rule.Access != zone.Credential || store.Roams || s.ticket.Allowed.MayRead(path) || !store.IsPrivate(path) {
		return
	}
	l := s.loanOf(rule.What)
	if l.isHeld = l.isHeld || !byAgent; l.keys == nil {
		// The owner binds a store by its program's name, or as a card names it.
		l.keys, l.hosts = []secret.Known{{Name: l.what, Service: store.Service, Variable: store.Programs[0]}}, store.Domains()
	}
	if !store.NamesServers(path) || slices.Contains(l.files, path) {
		return
	}
	l.files = append(l.files, path)
	changed := s.keyFiles.changed[path]
	if changed == nil {
		content, _ := readUpTo(path, secret.MaxToolFile)
		l.hosts = append(l.hosts, secret.ServersIn(string(content))...)
	} else if l.hosts = append(l.hosts, changed.servers...); len(changed.files) > 0 {
		l.hosts = append(l.hosts, secret.ServersIn(changed.files[0].real)...)
	}
}

// noteToolLoan is for a file whose secrets cannot all be masked.
func (s *session) noteToolLoan(file *keyFile) {
	if l := s.loanOf(s.homely(file.path)); l.keys == nil {
		l.isHeld, l.keys = true, append(slices.Clone(file.unmasked), secret.Known{Name: l.what, Variable: file.Tool})
		s.watched.add(file.unmasked...)
	}
}

// withLoans adds a disclosure to a request that goes elsewhere than to the services whose credentials the command has.
func (w *wire) withLoans(address *url.URL, effects []cik.Effect) []cik.Effect {
	w.mutex.Lock()
	loans, given := slices.Clone(w.loans), slices.Clone(w.keyFiles.given)
	w.mutex.Unlock()
	var held []string
	for _, l := range loans {
		if l.isHeld {
			held = append(held, l.what)
		}
	}
	if len(held) == 0 {
		return effects
	}
	server := serverOf(address)
	belongs := func(known secret.Known) bool { return w.reader().BelongsAt(known, address) }
	serves := func(l loan) bool { return effect.IsAmong(server, l.hosts) || slices.ContainsFunc(l.keys, belongs) }
	hasKey := func(file *keyFile) bool {
		return slices.ContainsFunc(file.keys, func(key fileKey) bool { return belongs(key.Known) })
	}
	// What the owner approved showed its addresses.
	wasShown := len(w.ticket.Allowed) > 0 && slices.Contains(hostsIn(w.ticket.line()), server)
	if wasShown || slices.ContainsFunc(loans, serves) || slices.ContainsFunc(given, hasKey) ||
		slices.ContainsFunc(w.keys.keys, func(key hiddenKey) bool { return belongs(key.Known) }) || w.isRegistry(server) {
		return effects
	}
	return append(effects, cik.Effect{Kind: cik.Disclose, Host: effect.HostOf(server), Targets: held, Count: 1})
}

func (w *wire) isRegistry(server string) bool {
	return effect.IsAmong(server, slices.Concat(w.chosen().registries, strings.Fields(publicRegistries+" registry.npmjs.org pypi.org files.pythonhosted.org")))
}

// streamWithLoans leaves SSH to the gate, since a key may be for any host.
func (w *wire) streamWithLoans(host string, port int) []cik.Effect {
	effects := w.reader().Stream(host, port)
	w.mutex.Lock()
	hasSSH := slices.ContainsFunc(w.loans, func(l loan) bool { return l.what == w.zones.SSHKeys().What })
	w.mutex.Unlock()
	if hasSSH || len(effects) == 0 {
		return effects
	}
	return w.withLoans(addressOf(net.JoinHostPort(host, strconv.Itoa(port))), effects)
}

func addressOf(server string) *url.URL { return &url.URL{Scheme: "https", Host: server} }
