package guard

import (
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"cikada/internal/cik"
	"cikada/internal/effect"
	"cikada/internal/proxy"
	"cikada/internal/sandbox"
	"cikada/internal/zone"
)

// publicRegistries are where package managers go by default. If the owner's network sends
// one of these names to a private address, that is its mirror.
const publicRegistries = "proxy.golang.org sum.golang.org go.dev dl.google.com crates.io index.crates.io static.crates.io static.rust-lang.org " +
	"rubygems.org index.rubygems.org repo.maven.apache.org repo1.maven.org plugins.gradle.org services.gradle.org api.nuget.org " +
	"conda.anaconda.org repo.anaconda.com repo.packagist.org nodejs.org jsr.io npm.jsr.io pub.dev repo.hex.pm cran.r-project.org " +
	"deb.debian.org security.debian.org archive.ubuntu.com security.ubuntu.com dl-cdn.alpinelinux.org formulae.brew.sh"

// isPrivate includes the ranges of carriers and tailnets, the addresses from which clouds
// serve a machine its credentials, and IPv6 addresses that translate to any of them.
func isPrivate(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	within := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(address) })
	}
	switch raw := address.As16(); {
	case address.IsLoopback() || address.IsUnspecified():
		return false
	case within("64:ff9b::/96"):
		return isPrivate(netip.AddrFrom4([4]byte(raw[12:])))
	case within("2002::/16"):
		return isPrivate(netip.AddrFrom4([4]byte(raw[2:6])))
	}
	return address.IsPrivate() || address.IsLinkLocalUnicast() ||
		within("0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "168.63.129.16/32", "fec0::/10", "64:ff9b:1::/48")
}

// neighbourhood is all that decides whether a private address may be dialled unasked.
type neighbourhood struct {
	// chosen are the hosts that the owner bound a key to, approved for this command, or installs packages from.
	chosen []string
	// isWellKnown reports whether a name is a public service's, so that only the owner's network can redirect it.
	isWellKnown func(name string) bool
	isAgents    func(netip.AddrPort) bool
	resolve     func(host string) []netip.Addr
}

// effectsOf returns what it means to dial an address, to which some names are known to lead.
func (n neighbourhood) effectsOf(to netip.AddrPort, names []string) []cik.Effect {
	if !isPrivate(to.Addr()) {
		return nil
	}
	isChosen := func(name string) bool {
		return effect.IsAmong(net.JoinHostPort(name, strconv.Itoa(int(to.Port()))), n.chosen)
	}
	// A program may have found a chosen host's address without asking the proxy.
	leadsHere := func(pattern string) bool {
		host, _, err := net.SplitHostPort(pattern)
		if err != nil {
			host = pattern
		}
		return !strings.HasPrefix(host, "*") && isChosen(host) && slices.Contains(n.resolve(host), to.Addr())
	}
	isWeb := to.Port() == 80 || to.Port() == 443
	if isChosen(to.Addr().String()) || slices.ContainsFunc(names, isChosen) || isWeb && slices.ContainsFunc(names, n.isWellKnown) ||
		n.isAgents(to) || slices.ContainsFunc(n.chosen, leadsHere) {
		return nil
	}
	return []cik.Effect{{Kind: cik.Reach, Verb: "connect", Host: effect.HostOf(to.String()), Count: 1}}
}

// Reach implements proxy.Judge.
func (w *wire) Reach(to netip.AddrPort, names []string) bool {
	if w.isPage(to) {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		_ = w.refuse("reach", to.String(), zone.Rule{What: "the owner's page"}) // the proxy has its own error
		return false
	}
	if _, known := w.reached.Load(to); known || !isPrivate(to.Addr()) {
		return true
	}
	around := neighbourhood{resolve: proxy.Resolve,
		isWellKnown: func(name string) bool {
			return slices.Contains(strings.Fields(publicRegistries), name) || w.reader().IsServiceHost(name)
		},
		isAgents: func(to netip.AddrPort) bool {
			return proxy.IsThisMachine(to.Addr()) && sandbox.MayUsePort(w.session, to.Port())
		}}
	for _, hosts := range w.chosen().bindings {
		around.chosen = append(around.chosen, hosts...)
	}
	// Whoever approved an upload to a host has approved connecting to it.
	for _, approved := range w.ticket.Allowed {
		if approved.Host != "" {
			around.chosen = append(around.chosen, approved.Host)
		}
	}
	hosts, _ := os.ReadFile("/etc/hosts") // without it, no name comes from there
	allowed := w.passNow(around.effectsOf(to, append(names, namesIn(string(hosts), to.Addr())...)))
	if allowed {
		w.reached.Store(to, true)
	}
	return allowed
}

// namesIn returns the names that a hosts file gives an address.
func namesIn(hosts string, address netip.Addr) (names []string) {
	for line := range strings.Lines(hosts) {
		line, _, _ = strings.Cut(line, "#")
		if words := strings.Fields(strings.ToLower(line)); len(words) > 1 && words[0] == address.String() {
			names = append(names, words[1:]...)
		}
	}
	return names
}

// portHolders remembers for a moment who listens on a port, since finding out takes milliseconds.
type portHolders struct{ known sync.Map }

func (p *portHolders) of(port string) sandbox.Holder {
	type sighting struct {
		holder sandbox.Holder
		at     time.Time
	}
	if last, found := p.known.Load(port); found && time.Since(last.(sighting).at) < time.Second {
		return last.(sighting).holder
	}
	number, _ := strconv.ParseUint(port, 10, 16) // nobody listens on 0
	holder := sandbox.HolderOf(uint16(number))
	p.known.Store(port, sighting{holder, time.Now()})
	return holder
}
