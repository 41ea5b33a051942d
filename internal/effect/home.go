package effect

import (
	"net/url"
	"slices"

	"cikada/internal/secret"
)

// BelongsAt reports whether a secret is a credential for an address: by its service, or by the owner's binding.
func (r Reader) BelongsAt(known secret.Known, address *url.URL) bool {
	return r.begin().belongsAt(known, destinationOf(address), routesOf(address))
}

// IsService reports whether an address belongs to a known service.
func (r Reader) IsService(address *url.URL) bool {
	return len(r.servicesAt(destinationOf(address), routesOf(address)[0])) > 0
}

// KnowsHostsOf reports whether it is known where the credentials of a service go.
func (r Reader) KnowsHostsOf(name string) bool {
	return slices.ContainsFunc(r.services(), func(s *service) bool { return s.Credentials == name && len(s.Hosts) > 0 })
}

// IsServiceHost reports whether a known service has exactly this host, so that no stranger decides where the name leads.
func (r Reader) IsServiceHost(name string) bool {
	return slices.ContainsFunc(r.services(), func(s *service) bool { return slices.Contains(s.Hosts, name) })
}

// IsAmong reports whether a host, with or without a port, fits one of some patterns as [Reader.Bindings] has them.
func IsAmong(host string, patterns []string) bool { return parseDestination(host).isAmong(patterns) }

// HostOf returns a host with its port in the form that effects have.
func HostOf(server string) string { return parseDestination(server).String() }
