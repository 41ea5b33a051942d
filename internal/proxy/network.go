package proxy

import (
	"cmp"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpproxy"
)

// Network is how the owner's machine reaches servers. It is stored in holds, since whoever
// approves one may have another environment, so its JSON names are part of the ledger's format.
type Network struct {
	HTTPProxy  string `json:"http_proxy,omitempty"`
	HTTPSProxy string `json:"https_proxy,omitempty"`
	NoProxy    string `json:"no_proxy,omitempty"`
	// Trust are files of certificates that count besides the system's.
	Trust []string `json:"trust,omitempty"`
	// Closed are the ports of this machine that are never dialled.
	Closed []int `json:"closed,omitempty"`
	// Pinned are the hosts whose TLS is passed on unopened: "api.example.com" or "*.example.com".
	Pinned []string `json:"pinned,omitempty"`
}

// NetworkOf reads the proxies and certificates that an environment names.
func NetworkOf(environ []string) Network {
	either := func(name string) string {
		return cmp.Or(valueIn(environ, name), valueIn(environ, strings.ToUpper(name)))
	}
	network := Network{HTTPProxy: cmp.Or(either("http_proxy"), either("all_proxy")),
		HTTPSProxy: cmp.Or(either("https_proxy"), either("all_proxy")), NoProxy: either("no_proxy")}
	for _, name := range trustVariables {
		if file := valueIn(environ, name); file != "" && !slices.Contains(network.Trust, file) {
			network.Trust = append(network.Trust, file)
		}
	}
	return network
}

func valueIn(environ []string, name string) string {
	for _, variable := range slices.Backward(environ) {
		if value, found := strings.CutPrefix(variable, name+"="); found {
			return value
		}
	}
	return ""
}

// IsProxyVariable reports whether a variable names a proxy.
func IsProxyVariable(name string) bool {
	return slices.Contains([]string{"http_proxy", "https_proxy", "all_proxy"}, strings.ToLower(name))
}

// withoutSOCKS returns the variables that make a command speak HTTP to the owner's SOCKS proxy.
// It is this package that answers, and that speaks SOCKS on the command's behalf.
func withoutSOCKS(environ []string) (changed []string) {
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		if _, rest, _ := strings.Cut(value, "://"); IsProxyVariable(name) && strings.HasPrefix(value, "socks5") {
			changed = append(changed, name+"=http://"+rest)
		}
	}
	return changed
}

// proxyFor returns the owner's proxy for a server, or nil.
func (n Network) proxyFor(to *url.URL) (*url.URL, error) {
	settings := httpproxy.Config{HTTPProxy: n.HTTPProxy, HTTPSProxy: n.HTTPSProxy, NoProxy: n.NoProxy}
	if !isLoopback(to.Hostname()) {
		return settings.ProxyFunc()(to)
	}
	// Go never proxies loopback, but curl and Python do, and it can only mean this machine to a proxy that is on it.
	through, err := n.proxyOf(to.Scheme)
	if through == nil || !isLoopback(through.Hostname()) {
		return nil, err
	}
	return through, nil
}

// proxyOf returns the owner's proxy for a scheme, or nil.
func (n Network) proxyOf(scheme string) (*url.URL, error) {
	settings := httpproxy.Config{HTTPProxy: n.HTTPProxy, HTTPSProxy: n.HTTPSProxy}
	return settings.ProxyFunc()(&url.URL{Scheme: scheme, Host: "any.invalid"})
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}

func (n Network) pins(host string) bool {
	return slices.ContainsFunc(n.Pinned, func(pattern string) bool {
		domain, wild := strings.CutPrefix(strings.ToLower(pattern), "*")
		return host == domain || wild && strings.HasSuffix(host, domain)
	})
}
