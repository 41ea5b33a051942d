package effect

import (
	"cmp"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/shell"
)

// destination is a host in normal form. Its name is empty when unknown, and its port may be.
type destination struct{ name, port string }

func newDestination(name, port string) destination {
	if !shell.Known(name + port) {
		return destination{}
	}
	if number, err := strconv.Atoi(port); err == nil {
		port = strconv.Itoa(number)
	}
	return destination{strings.TrimSuffix(cik.LowerAddress(strings.Trim(name, "[]")), "."), port}
}

func parseDestination(host string) destination {
	name, port, err := net.SplitHostPort(host)
	if err != nil {
		return newDestination(host, "")
	}
	return newDestination(name, port)
}

func destinationOf(u *url.URL) destination {
	defaultPort := "443"
	if u.Scheme == "http" || u.Scheme == "ws" {
		defaultPort = "80"
	}
	return newDestination(u.Hostname(), cmp.Or(u.Port(), defaultPort))
}

// String returns the form that [cik.Effect] asks for.
func (d destination) String() string {
	if d.name == "" || d.port == "" || d.port == "80" || d.port == "443" {
		return d.name
	}
	return net.JoinHostPort(d.name, d.port)
}

// address reads a literal address, also in the forms that curl and browsers take, such as 0x7f.1 and 2130706433.
func (d destination) address() (netip.Addr, bool) {
	if address, err := netip.ParseAddr(d.name); err == nil {
		return address.Unmap(), true
	}
	parts := strings.Split(d.name, ".")
	var number uint64
	for i, part := range parts {
		bits := 8
		if i == len(parts)-1 {
			bits = 32 - 8*i
		}
		value, err := strconv.ParseUint(part, 0, max(bits, 8))
		if err != nil || len(parts) > 4 {
			return netip.Addr{}, false
		}
		number = number<<bits | value
	}
	return netip.AddrFrom4([4]byte{byte(number >> 24), byte(number >> 16), byte(number >> 8), byte(number)}), true
}

func (d destination) isLoopback() bool {
	address, _ := d.address()
	return d.name == "localhost" || address.IsLoopback() || address.IsUnspecified()
}

// isPrivate includes the shared range of carriers and tailnets, and the names that clouds give a link-local address.
func (d destination) isPrivate() bool {
	address, _ := d.address()
	return address.IsPrivate() || address.IsLinkLocalUnicast() || oneOf(d.name, "metadata.google.internal metadata.goog") ||
		netip.PrefixFrom(netip.AddrFrom4([4]byte{100, 64}), 10).Contains(address)
}

// isAmong reports whether d fits any of the patterns. One without a port fits every port.
func (d destination) isAmong(patterns []string) bool {
	return d.name != "" && slices.ContainsFunc(patterns, func(text string) bool {
		pattern := parseDestination(text)
		samePort := pattern.port == d.port || d.port == "" && (pattern.port == "80" || pattern.port == "443")
		return hostFits(pattern.name, d.name) && (pattern.port == "" || samePort)
	})
}

// hostFits takes a leading "*." for any number of labels. Any other wildcard stays within its label.
func hostFits(pattern, hostname string) bool {
	domain, wild := strings.CutPrefix(pattern, "*.")
	if !strings.ContainsAny(domain, "*?") {
		return wild && strings.HasSuffix(hostname, "."+domain) || pattern == hostname
	}
	globs, labels := strings.Split(domain, "."), strings.Split(hostname, ".")
	extra := len(labels) - len(globs)
	return extra >= 0 && wild == (extra > 0) && slices.EqualFunc(globs, labels[extra:], fits)
}

// parseURL reads an address as leniently as curl or a browser does. It never fails, but the host may be empty.
func parseURL(address string) *url.URL {
	address = strings.Map(func(r rune) rune {
		if r < ' ' || r == 0x7F {
			return -1
		}
		return r
	}, strings.TrimSpace(address))
	scheme, rest, found := strings.Cut(address, ":")
	switch scheme = strings.ToLower(scheme); {
	case found && scheme == "file":
	case found && (scheme == "http" || scheme == "https"):
		address = scheme + "://" + strings.TrimLeft(rest, `/\`)
	case !strings.HasPrefix(rest, "//"):
		address = "http://" + address
	}
	if u, err := url.Parse(escapeStrayPercents(address)); err == nil {
		return u
	}
	// Parsers disagree on such an address, so its host stays unknown.
	address, rawQuery, _ := strings.Cut(address, "?")
	return &url.URL{Scheme: "http", Path: "/" + address, RawQuery: rawQuery}
}

// Stream reads a TCP connection that does not speak HTTP.
func (r Reader) Stream(host string, port int) []cik.Effect {
	c := r.begin()
	to := newDestination(host, strconv.Itoa(port))
	c.add(c.streamEffects(to)...)
	if len(c.Effects) > 0 {
		c.disclose(to, c.scan(host), nil)
	}
	return c.finish().Effects
}

func (r Reader) streamEffects(to destination) []cik.Effect {
	if to.port == "22" || to.port == "443" {
		for _, s := range r.services() {
			if slices.Contains(s.SSHHosts, to.name) {
				return nil
			}
		}
	}
	if oneOf(to.port, "25 465 587 2525") {
		return []cik.Effect{{Kind: cik.Send, Verb: "mail", Host: to.String(), Count: 1, Unbounded: true}}
	}
	return []cik.Effect{{Kind: cik.Share, Verb: "connect", Host: to.String(), Count: 1}}
}
