package guard

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"

	"cikada/internal/effect"
	"cikada/internal/proxy"
	"cikada/internal/secret"
	"cikada/internal/skill"
)

const notInPin = "Cikada did not send this: the skill's permissions do not cover the host."

// skillMayRequest also lets a script fetch packages, and reach the services of its credentials.
func (w *wire) skillMayRequest(request *proxy.Request, address *url.URL) bool {
	return w.skillMayReach(serverOf(address), func(pin skill.Permissions) bool {
		isFetch := (request.Method == http.MethodGet || request.Method == http.MethodHead) && len(request.Body) == 0 && !request.Open
		return isFetch && slices.Contains(pin.Hosts, skill.AnyHost) || w.isRegistry(serverOf(address)) && (isFetch || strings.Contains(address.Path, "/-/npm/v1/security/")) ||
			slices.ContainsFunc(pin.Credentials, func(name string) bool {
				service, _ := skill.ServiceOf(name, w.UserHome)
				return w.reader().BelongsAt(secret.Known{Name: name, Variable: name, Service: service}, address)
			})
	})
}

// skillMayConnect lets a script that has credentials reach the owner's mail servers too.
func (w *wire) skillMayConnect(server string) bool {
	return w.skillMayReach(server, func(pin skill.Permissions) bool { return len(pin.Credentials) > 0 && w.mailServer(server).Chosen })
}

// skillMayReach reports whether a server is in the pin or on the command line. The gate is asked as well.
func (w *wire) skillMayReach(server string, otherwise func(skill.Permissions) bool) bool {
	w.mutex.Lock()
	limits := w.skills.limits
	w.mutex.Unlock()
	if limits == nil {
		return true
	}
	hosts := limits.hosts()
	host, port, _ := net.SplitHostPort(server)
	// A connection that is not HTTP shows only its address.
	leadsHere := func(pattern string) bool {
		name, _, err := net.SplitHostPort(pattern)
		if err != nil {
			name = pattern
		}
		address, err := netip.ParseAddr(host)
		return err == nil && !strings.Contains(name, "*") && effect.IsAmong(net.JoinHostPort(name, port), []string{pattern}) && slices.Contains(proxy.Resolve(name), address)
	}
	if effect.IsAmong(server, hosts) || slices.Contains(limits.words, host) || otherwise(limits.all()) || slices.ContainsFunc(hosts, leadsHere) {
		return true
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.denySkill("connect to", "host", effect.HostOf(server)) == nil
}

func (l *skillLimits) hosts() []string {
	hosts := hostsIn(strings.Join(l.words, " "))
	for _, host := range l.all().Hosts {
		switch variable, isVariable := strings.CutPrefix(host, "$"); {
		case isVariable && strings.Contains(os.Getenv(variable), "://"):
			if address, err := url.Parse(os.Getenv(variable)); err == nil && address.Host != "" {
				hosts = append(hosts, address.Host)
			}
		case isVariable && os.Getenv(variable) != "":
			hosts = append(hosts, os.Getenv(variable))
		case !isVariable && host != skill.AnyHost:
			hosts = append(hosts, host, "*."+host)
		}
	}
	return hosts
}

// skillMayUse reports whether a key is in the pin, itself or by the program of its service.
func (s *session) skillMayUse(variable string) bool {
	if s.skills.limits == nil || proxy.IsProxyVariable(variable) || namesRegistry(variable) {
		return true
	}
	service, _ := secret.OfVariable(variable)
	return slices.ContainsFunc(s.skills.limits.all().Credentials, func(name string) bool {
		other, _ := skill.ServiceOf(name, s.UserHome)
		return name == variable || service != "" && other == service && name == strings.ToLower(name)
	})
}

// skillMaySend is skillMayUse for a script that was recognised after it had its environment.
func (w *wire) skillMaySend(variable string) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.skillMayUse(variable) || w.denySkill("use", "credential", variable) == nil
}

// withoutOthersKeys takes the keys that its pin lacks out of a skill's environment.
func (s *session) withoutOthersKeys(environ []string) []string {
	if s.skills.limits == nil {
		return environ
	}
	return slices.DeleteFunc(environ, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		if s.skillMayUse(name) || len(s.config.Keys[name]) == 0 && len(secret.Collect("", []string{variable}, nil)) == 0 {
			return false
		}
		if slices.Contains(s.skills.limits.variables, name) {
			_ = s.denySkill("use", "credential", name) // it finds the variable unset
		}
		return true
	})
}
