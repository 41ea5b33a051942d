package effect

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
)

// service is one file in services/, whose name is the service's.
type service struct {
	name string
	// Hosts are the service's own, such as "api.example.com" or "*.example.com".
	Hosts []string
	// Paths are patterns distinctive enough to tell the service on any host. See [matchWords].
	Paths []string
	// Anywhere means that the rules describe a protocol, and hold on every host.
	Anywhere bool
	// Shared means that anyone can have a host here and read its logs, so that the URL budget applies.
	Shared bool
	// Credentials names the service that its keys belong to, where that is not its own name.
	Credentials string
	// CredentialInPath means that a token is part of its URLs.
	CredentialInPath bool `toml:"credential_in_path"`
	// MethodOverride means that it is known to obey X-HTTP-Method-Override.
	MethodOverride bool `toml:"method_override"`
	// SSHHosts serve nothing but git over ssh.
	SSHHosts []string `toml:"ssh_hosts"`
	Rules    []rule   `toml:"rule"`
}

var (
	servicesOnce   sync.Once
	loadedServices []*service
)

func services() []*service {
	servicesOnce.Do(func() {
		names, _ := fs.Glob(dataFiles, "services/*.toml") // fails only for a bad pattern
		for _, name := range names {
			content, _ := dataFiles.ReadFile(name)
			s := &service{name: strings.TrimSuffix(path.Base(name), ".toml")}
			decodeData(name, content, s)
			if s.Credentials == "" {
				s.Credentials = s.name
			}
			loadedServices = append(loadedServices, s)
		}
	})
	return loadedServices
}

func (s *service) hasHost(hostname string) bool {
	return slices.ContainsFunc(s.Hosts, func(pattern string) bool { return hostFits(pattern, hostname) })
}

func (s *service) hasPath(route []string) bool {
	return slices.ContainsFunc(s.Paths, func(pattern string) bool {
		_, ok := matchWords(segments(pattern), route)
		return ok
	})
}

// ruleFor returns the first rule that fits a request, and the request's fields with the captures added.
func (s *service) ruleFor(method string, route []string, fs fields) (*rule, fields) {
	for i := range s.Rules {
		r := &s.Rules[i]
		for _, match := range r.Match {
			methods, pattern, _ := strings.Cut(match, " ")
			captured, ok := matchWords(segments(pattern), route)
			if ok && fits(methods, method) && r.holdsFor(fs) {
				return r, append(captured, fs...)
			}
		}
	}
	return nil, nil
}

// servicesAt returns the services that a destination belongs to: by its host, or, for a mock on loopback, by its path.
func (r Reader) servicesAt(to destination, route []string) []*service {
	var byHost, byPath []*service
	for _, s := range r.services() {
		owner := s.hasHost(to.name)
		if (owner || to.isLoopback()) && s.hasPath(route) {
			byPath = append(byPath, s)
		} else if owner {
			byHost = append(byHost, s)
		}
	}
	// Where services share a host, the path tells them apart.
	if len(byPath) > 0 {
		return byPath
	}
	return byHost
}
