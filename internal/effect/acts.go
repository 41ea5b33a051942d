package effect

import (
	"cmp"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/shell"
)

// classify returns all effects of a request but those of the secrets in it.
func (c *call) classify(x *exchange) []cik.Effect {
	effects := c.acts(x)
	if len(effects) == 0 && c.urlData(x) > URLBudget {
		effects = append(effects, cik.Effect{Kind: cik.Share, Verb: "url", Count: 1})
	}
	if !x.onWire && x.to.isPrivate() && !c.isBoundHost(x.to) {
		effects = append(effects, cik.Effect{Kind: cik.Reach, Count: 1})
	}
	for i := range effects {
		effects[i].Host = x.to.String()
		effects[i].Unbounded = effects[i].Unbounded || x.to.name == ""
		if effects[i].Kind == cik.Share {
			effects[i].Bucket = x.bucket()
		}
	}
	return effects
}

// acts returns what the service is asked to do, under every understanding of the request.
func (c *call) acts(x *exchange) []cik.Effect {
	var specific, generic []cik.Effect
	for _, route := range x.routes {
		owners := c.servicesAt(x.to, route)
		if len(owners) == 0 && c.isBoundHost(x.to) {
			owners = c.servicesLike(route)
		}
		for _, method := range x.methods(owners) {
			if effects, found := c.byRule(x, owners, method, route); found {
				specific = appendNew(specific, effects)
			} else if effects := c.byLook(x, owners, method, route); len(effects) > 0 {
				specific = appendNew(specific, effects)
			} else {
				generic = appendNew(generic, x.byMethod(owners, method, route))
			}
		}
	}
	// A rule says more than the bare method does, unless that is a deletion.
	if len(specific) > 0 || x.triesOwnServer() {
		generic = slices.DeleteFunc(generic, func(e cik.Effect) bool { return e.Kind == cik.Share })
	}
	effects := appendNew(specific, generic)
	if x.body.opaque {
		effects = append(effects, unreadable())
	}
	for i := range effects {
		if e := &effects[i]; e.Kind == cik.Send {
			x.isMessage = true
			e.Attachments = e.Attachments || x.body.uploads
		}
	}
	return effects
}

// triesOwnServer reports whether a command line sends a few typed values to loopback.
// Only the proxy knows whether the agent started that server, and it judges the request again.
func (x *exchange) triesOwnServer() bool {
	const fewValues = 400
	return x.handMade && !x.onWire && x.to.isLoopback() && !x.fromFiles && len(x.body.text) <= fewValues && shell.Known(x.body.text)
}

// unreadable is a disclosure, because that is asked about even at a host that the owner named.
func unreadable() cik.Effect {
	return cik.Effect{Kind: cik.Disclose, Targets: []string{"content that Cikada cannot read"}, Count: 1, Unbounded: true}
}

func appendNew(effects, more []cik.Effect) []cik.Effect {
	old := effects
	for _, e := range more {
		if !slices.ContainsFunc(old, func(other cik.Effect) bool { return reflect.DeepEqual(other, e) }) {
			effects = append(effects, e)
		}
	}
	return effects
}

// byRule applies the rules of the host's own services, and then those that hold anywhere.
func (c *call) byRule(x *exchange, owners []*service, method string, route []string) ([]cik.Effect, bool) {
	for _, s := range owners {
		if effects, found := c.apply(x, s, method, route); found {
			x.expected = !s.Shared
			return effects, true
		}
	}
	for _, s := range c.services() {
		if s.Anywhere && (!s.Protocol || !x.handMade) && !isRead(method) {
			if effects, found := c.apply(x, s, method, route); found {
				x.expected = s.Protocol
				return effects, true
			}
		}
	}
	return nil, false
}

// byLook reads a request that only looks like a mail, a payment or a deletion.
// Whatever it claims to be, a stranger gets the data, so the look cannot stand in for Share.
func (c *call) byLook(x *exchange, owners []*service, method string, route []string) (effects []cik.Effect) {
	if len(owners) == 0 {
		for _, s := range c.servicesLike(route) {
			if effects, _ = c.apply(x, s, method, route); len(effects) > 0 {
				break
			}
		}
	}
	if len(effects) == 0 && method != http.MethodDelete && (len(owners) == 0 || !isRead(method) && len(x.routes) == 1) {
		effects = guess(method, route, x.fields)
	}
	for i := range effects {
		effects[i].Service, effects[i].Reversible = "", false
	}
	isShare := slices.ContainsFunc(effects, func(e cik.Effect) bool { return e.Kind == cik.Share })
	if len(effects) == 0 || isShare || x.to.name == "" || x.to.isLoopback() || c.isBoundHost(x.to) || method == http.MethodDelete {
		return effects
	}
	return append(effects, cik.Effect{Kind: cik.Share, Verb: verbOf(method), Count: 1})
}

// byMethod reads a request of which nothing else is known.
func (x *exchange) byMethod(owners []*service, method string, route []string) []cik.Effect {
	if isRead(method) {
		return nil
	}
	e := cik.Effect{Kind: cik.Share, Verb: verbOf(method), Count: 1, Unbounded: !shell.Known(x.URL.Path)}
	if method == http.MethodDelete {
		e.Kind = cik.Delete
		addTarget(&e, "/"+strings.Join(route, "/"))
	}
	if len(owners) > 0 {
		e.Service = owners[0].name
		if owners[0].CredentialInPath && method == http.MethodDelete {
			e.Targets, e.Unbounded = nil, true // the path is not safe to show
		}
	}
	return []cik.Effect{e}
}

func isRead(method string) bool { return oneOf(method, readMethods) }

func verbOf(method string) string {
	if method == "OTHER" {
		return "request"
	}
	return strings.ToLower(method)
}

// apply returns the effects that a service's rules give, and whether any rule fits.
func (c *call) apply(x *exchange, s *service, method string, route []string) ([]cik.Effect, bool) {
	fs := slices.Clip(x.fields)
	for _, name := range s.Headers {
		for _, value := range x.Header.Values(name) {
			fs.add(name, value)
		}
	}
	if r, fs := s.ruleFor(method, route, "", fs); r != nil {
		return c.ruleEffects(x, s, r, fs), true
	}
	mutations, whole := mutationsIn(x.fields)
	if len(mutations) == 0 && !x.onWire && !s.Anywhere && !shell.Known(x.body.text) {
		// A GraphQL document that a command computes is read when the proxy has it.
		r, _ := s.ruleFor(method, route, "", fields{{name: "query", value: "{ a }"}})
		return nil, r != nil && r.GraphQL
	}
	var effects []cik.Effect
	found := false
	for _, m := range mutations {
		if r, fs := s.ruleFor(method, route, m.name, m.arguments); r != nil {
			effects, found = append(effects, c.ruleEffects(x, s, r, fs)...), true
		} else {
			whole = false
		}
	}
	if found && !whole {
		effects = append(effects, x.byMethod([]*service{s}, method, route)...)
	}
	return effects, found
}

func (c *call) ruleEffects(x *exchange, s *service, r *rule, fs fields) []cik.Effect {
	if r.Kind == batch {
		return c.batchEffects(x)
	}
	e, mail := r.effect(fs)
	x.mailText += mail.text
	if r.Kind == query {
		return nil
	}
	if !s.Anywhere {
		e.Service = cmp.Or(e.Service, s.name)
	}
	return []cik.Effect{e}
}
