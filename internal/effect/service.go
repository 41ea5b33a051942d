package effect

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"sync"

	"cikada/internal/secret"
)

// service is one file in services/, whose name is the service's.
type service struct {
	name string
	// Hosts are the service's own, such as "api.example.com" or "*.example.com".
	Hosts []string
	// Paths are patterns distinctive enough to tell the service on any host. See [matchWords].
	Paths []string
	// Anywhere means that the rules hold on every host, where the URL budget also weighs the body.
	Anywhere bool
	// Protocol limits such rules to programs that speak one, such as git, and leaves their bodies unweighed.
	Protocol bool
	// Headers are those that the rules can name as fields.
	Headers []string
	// Shared means that anyone can have a host here and read its logs, so that the URL budget applies.
	Shared bool
	// Credentials names the service that its keys belong to, where that is not its own name; "-" if it has none.
	Credentials string
	// Variables hold its keys, although their names do not mention it.
	Variables []string
	// CredentialInPath means that a token is part of its URLs.
	CredentialInPath bool `toml:"credential_in_path"`
	// MethodOverride means that it is known to obey X-HTTP-Method-Override.
	MethodOverride bool `toml:"method_override"`
	// SSHHosts serve nothing but git over ssh.
	SSHHosts []string `toml:"ssh_hosts"`
	Rules    []rule   `toml:"rule"`
	// load reads the rules of a built-in file, which most hooks never need.
	load func()
}

var services = sync.OnceValue(loadServices)

// loadServices parses only what comes before each file's first rule.
func loadServices() (all []*service) {
	files, _ := dataFiles.ReadDir("services") // it is embedded
	for _, file := range files {
		name := "services/" + file.Name()
		content, _ := dataFiles.ReadFile(name)
		head, _, _ := bytes.Cut(content, []byte("[[rule]]"))
		s := &service{name: strings.TrimSuffix(file.Name(), ".toml")}
		decodeData(name, head, s)
		s.Credentials = cmp.Or(s.Credentials, s.name)
		s.load = sync.OnceFunc(func() {
			var rest service
			decodeData(name, content[len(head):], &rest)
			s.Rules = rest.Rules
		})
		all = append(all, s)
	}
	return all
}

func (s *service) rules() []rule {
	if s.load != nil {
		s.load()
	}
	return s.Rules
}

// issued reports whether a secret is one of the service's credentials, by its look or by its variable's name.
func (s *service) issued(found secret.Known) bool {
	return s.Credentials == found.Service || slices.Contains(s.Variables, found.Variable) ||
		found.Service == "" && len(s.Hosts) > 0 && slices.Contains(wordsOf(found.Variable), s.Credentials)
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

// ruleFor returns the first rule that fits a request, or one of its mutations, and the fields with the captures added.
func (s *service) ruleFor(method string, route []string, mutation string, fs fields) (*rule, fields) {
	for i := range s.rules() {
		r := &s.Rules[i]
		if (r.Mutation == "") != (mutation == "") || mutation != "" && !fits(r.Mutation, mutation) {
			continue
		}
		for _, match := range r.Match {
			methods, pattern, _ := strings.Cut(match, " ")
			if !fits(methods, method) {
				continue
			}
			if captured, ok := matchWords(segments(pattern), route); ok && r.holdsFor(fs) {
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

// servicesLike returns the services whose paths a route has.
func (r Reader) servicesLike(route []string) []*service {
	return slices.DeleteFunc(slices.Clone(r.services()), func(s *service) bool { return !s.hasPath(route) })
}
