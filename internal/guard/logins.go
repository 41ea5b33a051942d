package guard

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"cikada/internal/cik"
	"cikada/internal/effect"
	"cikada/internal/proxy"
	"cikada/internal/secret"
)

// login is a password in a file such as ~/.netrc, which commands read as a placeholder.
type login struct {
	proxy.Key
	file  string
	hosts []string
}

// maskLogins returns what is read in place of a file. A placeholder shows nothing of its password, not even the length.
func (g *Guard) maskLogins(path string) (masked string, logins []login) {
	content, _ := readUpTo(path, 1<<20)
	masked = secret.MaskLogins(path, string(content), func(found secret.Login) string {
		placeholder := fmt.Sprintf("cikada%.13x", sha256.Sum256([]byte(g.ledger.Box.Sign("login", found.Value))))
		if found.Value != "" {
			logins = append(logins, login{proxy.Key{Placeholder: placeholder, Real: found.Value}, path, found.Hosts})
		}
		return placeholder
	})
	return masked, logins
}

func (g *Guard) holdsLogins(path string) bool {
	_, logins := g.maskLogins(path)
	return len(logins) > 0
}

// lendLogins gives the real file only to a command that may send or change it, which would else write placeholders back.
func (s *session) lendLogins(path string) (masked string, hasLogins bool) {
	if s.ticket.Allowed.MayRead(path) || s.ticket.Allowed.MayChange(cik.Configure, path) {
		return "", false
	}
	masked, logins := s.maskLogins(path)
	if s.ticket.By.Origin != cik.Guest {
		s.logins = append(slices.DeleteFunc(s.logins, func(old login) bool { return old.file == path }), logins...)
	}
	return masked, len(logins) > 0
}

// loginsFor returns the logins that a request holds as placeholders, and that belong at its server.
func (w *wire) loginsFor(request *proxy.Request, server string) (keys []proxy.Key) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, one := range w.logins {
		if !effect.IsAmong(server, one.hosts) || len(request.Uses([]proxy.Key{one.Key})) == 0 || w.mayBeAgents(server) {
			continue
		}
		if limits := w.skills.limits; limits == nil || w.covers(limits.allowed.Read, one.file) || w.denySkill("use a login in", "read", one.file) == nil {
			keys = append(keys, one.Key)
		}
	}
	return keys
}
