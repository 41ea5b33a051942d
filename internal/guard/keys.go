package guard

import (
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/effect"
	"cikada/internal/proxy"
	"cikada/internal/sandbox"
	"cikada/internal/secret"
)

// keyring is the keys that a command holds only as placeholders.
type keyring struct {
	keys []hiddenKey
	// lookalikes are the placeholders, which are watched like the keys that they stand for.
	lookalikes []secret.Known
}

type hiddenKey struct {
	secret.Known
	proxy.Key
}

// standIn derives a placeholder from its key, so that it means the same to every command.
func (g *Guard) standIn(value string) (placeholder string, key proxy.Key) {
	placeholder, kept := secret.StandIn(value, g.ledger.Box.Sign("placeholder", value))
	// Programs escape a public start such as "123:AA" in their own ways, so only the rest is swapped.
	return placeholder, proxy.Key{Placeholder: placeholder[kept:], Real: value[kept:]}
}

// hideKeys puts placeholders into an environment. A guest gets one for every secret, and no key stands behind them.
func (s scene) hideKeys(environ []string, isGuest bool) (ring keyring, hidden []string) {
	const shortest = 8
	reader := s.reader("", nil)
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		found, isBound := secret.Collect("", []string{variable}, nil), len(s.config.Keys[name]) > 0
		if len(found) == 0 && (isBound || secret.IsSealed(value)) {
			found = []secret.Known{{Value: value, Name: name, Variable: name}}
		}
		for _, known := range found {
			replaceable := !secret.IsSealed(value) && !slices.Contains(s.config.Proxy.RealKeys, name) && travelsAsIs(known, value, isBound) &&
				(isBound || known.Service != "" && reader.KnowsHostsOf(known.Service))
			if !replaceable && !isGuest || proxy.IsProxyVariable(name) || len(known.Value) < shortest || !strings.Contains(value, known.Value) {
				continue
			}
			placeholder, key := s.standIn(known.Value)
			if value = strings.ReplaceAll(value, known.Value, placeholder); !isGuest {
				ring.keys = append(ring.keys, hiddenKey{known, key})
			}
			ring.lookalikes = append(ring.lookalikes, known.As(placeholder), known)
		}
		hidden = append(hidden, name+"="+value)
	}
	return ring, hidden
}

// travelsAsIs reports whether a program only passes a secret on where the proxy can see it.
// One that signs, decrypts or speaks a database's protocol with it needs the real value.
func travelsAsIs(known secret.Known, whole string, isBound bool) bool {
	name := strings.ToUpper(known.Variable)
	named := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
	}
	scheme, _, isURL := strings.Cut(whole, "://")
	switch {
	case known.Service == "aws", strings.HasPrefix(known.Value, "whsec_"), strings.Contains(known.Value, "-----BEGIN"),
		named("SIGNING", "WEBHOOK_SECRET", "PRIVATE_KEY", "ENCRYPTION", "KEYRING", "PASSPHRASE", "PGPASS", "POSTGRES", "MYSQL", "REDIS", "MONGO", "DB_PASS", "SSHPASS"),
		isURL && scheme != "http" && scheme != "https":
		return false
	}
	// A password that only its name ties to a service is as likely to be typed into a browser.
	return isBound || !named("PASS", "PWD")
}

// keysFor returns the keys that may be put into a request with these effects, once it is allowed.
func (w *wire) keysFor(request *proxy.Request, address *url.URL, effects []cik.Effect) []proxy.Key {
	// A shared front end hands a request to whomever its Host header names.
	claimed := (&url.URL{Host: request.Host}).Hostname()
	if !strings.EqualFold(strings.TrimSuffix(claimed, "."), address.Hostname()) {
		return nil
	}
	filed := w.fileKeys(func(key proxy.Key) bool { return len(request.Uses([]proxy.Key{key})) > 0 })
	keys := w.keysAt(filed, serverOf(address), address.Scheme == "https", effects, func(known secret.Known) bool { return w.reader().BelongsAt(known, address) })
	return append(keys, w.loginsFor(request, serverOf(address))...)
}

// keysAt returns the keys that belong at a server, and those whose disclosure to it is among effects that the owner must allow.
// They are those of the environment, and some from files.
func (w *wire) keysAt(filed []hiddenKey, server string, encrypted bool, effects []cik.Effect, belongs func(secret.Known) bool) (keys []proxy.Key) {
	isLocal := isLocalServer(server)
	for i, key := range slices.Concat(filed, w.keys.keys) {
		disclosed := slices.ContainsFunc(effects, func(e cik.Effect) bool { return e.Kind == cik.Disclose && slices.Contains(e.Targets, key.Name) })
		// A server that the owner named with its port may have no TLS. A skill's script was asked for a file when it read it.
		isChosen := effect.IsAmong(server, w.chosen().bindings[key.Variable]) || slices.Contains(key.Homes(), server)
		if disclosed || (encrypted || isLocal || isChosen) && belongs(key.Known) && (i < len(filed) || w.skillMaySend(key.Variable)) {
			keys = append(keys, key.Key)
		}
	}
	if len(keys) > 0 && w.mayBeAgents(server) {
		return nil
	}
	return keys
}

func isLocalServer(server string) bool {
	host, _, _ := net.SplitHostPort(server)
	address, _ := netip.ParseAddr(host)
	return host == "localhost" || address.IsLoopback() || address.IsUnspecified()
}

// mayBeAgents reports whether a server could hand a key back to the agent. Its own can have any paths.
func (w *wire) mayBeAgents(server string) bool {
	_, port, _ := net.SplitHostPort(server)
	return isLocalServer(server) && w.holders.of(port) != sandbox.Others
}
