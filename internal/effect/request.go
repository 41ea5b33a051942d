package effect

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"reflect"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/shell"
)

// Request is an HTTP request as the proxy sees it.
type Request struct {
	Method string
	URL    *url.URL
	Header http.Header
	Body   []byte
}

// Request reads an HTTP request.
func (r Reader) Request(req Request) []cik.Effect {
	c := r.begin()
	x := newExchange(req)
	x.onWire = true
	c.add(c.classify(x)...)
	c.disclose(x.to, c.misplacedSecrets(x), nil)
	return c.finish().Effects
}

// exchange is a request, taken apart.
type exchange struct {
	Request
	to   destination
	body body
	// fields are those of the query and the body.
	fields fields
	// routes are the ways in which a server may understand the path.
	routes [][]string
	// handMade means that a general client such as curl sends it, so it is not part of a protocol like git's.
	handMade bool
	// onWire means that the proxy has it, and judges the address that is really dialled.
	onWire bool
	// mailText is the decoded content of the mails in it, and isMessage whether it writes to people.
	mailText  string
	isMessage bool
}

func newExchange(req Request) *exchange {
	if req.URL == nil {
		req.URL = &url.URL{}
	}
	req.Method = cmp.Or(strings.ToUpper(req.Method), http.MethodGet)
	x := &exchange{Request: req, to: destinationOf(req.URL), body: readBody(req.Header, req.Body), routes: routesOf(req.URL)}
	x.fields = append(formFields(req.URL.RawQuery), x.body.fields...)
	return x
}

// routesOf returns the path fully normalised and, if that differs, as a server that resolves nothing sees it.
func routesOf(u *url.URL) [][]string {
	normal := segments(strings.ReplaceAll(u.Path, `\`, "/"))
	for i, segment := range normal {
		normal[i], _, _ = strings.Cut(segment, ";")
	}
	normal = segments(path.Clean("/" + strings.Join(normal, "/")))
	literal := segments(u.EscapedPath())
	for i, segment := range literal {
		literal[i] = unescape(segment)
	}
	if slices.Equal(normal, literal) {
		return [][]string{normal}
	}
	return [][]string{normal, literal}
}

// methods returns every method that the server may act on.
func (x *exchange) methods(owners []*service) []string {
	var overrides []string
	for _, name := range []string{"X-HTTP-Method-Override", "X-HTTP-Method", "X-Method-Override"} {
		overrides = append(overrides, x.Header.Values(name)...)
	}
	obeyed := len(overrides) == 1 && x.Header.Get("X-HTTP-Method-Override") != "" && x.Method == http.MethodPost &&
		slices.ContainsFunc(owners, func(s *service) bool { return s.MethodOverride })
	for pair := range strings.SplitSeq(x.URL.RawQuery+"&"+x.body.text[:min(len(x.body.text), maxFileBytes)], "&") {
		if name, value, _ := strings.Cut(pair, "="); len(name) < 40 && oneOf(unescape(name), "_method $httpMethod") {
			overrides = append(overrides, unescape(value))
		}
	}
	if !obeyed {
		overrides = append(overrides, x.Method)
	}
	for i, method := range overrides {
		overrides[i] = strings.ToUpper(strings.TrimSpace(method))
		if !oneOf(overrides[i], "GET HEAD OPTIONS POST PUT PATCH DELETE") {
			overrides[i] = "OTHER"
		}
	}
	return union(overrides)
}

// verdict is what a request does if it is understood in one particular way.
type verdict struct {
	effects []cik.Effect
	// generic means that nothing but the method says so.
	generic bool
}

// classify returns the effects under every understanding of the request, Disclose aside.
func (c *call) classify(x *exchange) []cik.Effect {
	var specific, generic []cik.Effect
	for _, route := range x.routes {
		owners := c.servicesAt(x.to, route)
		for _, method := range x.methods(owners) {
			v := c.judge(x, owners, method, route)
			if v.generic {
				generic = appendNew(generic, v.effects)
			} else {
				specific = appendNew(specific, v.effects)
			}
		}
	}
	// A rule says more than the bare method does, unless that is a deletion.
	if len(specific) > 0 {
		generic = slices.DeleteFunc(generic, func(e cik.Effect) bool { return e.Kind == cik.Share })
	}
	effects := appendNew(specific, generic)
	if x.body.oversized {
		effects = append(effects, cik.Effect{Kind: cik.Share, Verb: "upload", Count: 1, Unbounded: true})
	}
	if len(effects) == 0 && c.urlData(x) > URLBudget {
		effects = append(effects, cik.Effect{Kind: cik.Share, Verb: "url", Count: 1})
	}
	if !x.onWire && x.to.isPrivate() && !c.isBoundHost(x.to) {
		effects = append(effects, cik.Effect{Kind: cik.Reach, Count: 1})
	}
	for i := range effects {
		e := &effects[i]
		e.Host = x.to.String()
		e.Unbounded = e.Unbounded || x.to.name == ""
		if e.Kind == cik.Send {
			x.isMessage = true
			e.Attachments = e.Attachments || x.body.uploads
		}
	}
	return effects
}

func appendNew(effects, more []cik.Effect) []cik.Effect {
	for _, e := range more {
		if !slices.ContainsFunc(effects, func(old cik.Effect) bool { return reflect.DeepEqual(old, e) }) {
			effects = append(effects, e)
		}
	}
	return effects
}

func (c *call) judge(x *exchange, owners []*service, method string, route []string) verdict {
	for _, s := range owners {
		if effects, found := x.apply(s, method, route); found {
			return verdict{effects: effects}
		}
	}
	var resembled []cik.Effect
	for _, s := range c.services() {
		if s.Anywhere && !x.handMade {
			if effects, found := x.apply(s, method, route); found {
				return verdict{effects: effects}
			}
		}
		if len(owners) == 0 && len(resembled) == 0 && s.hasPath(route) {
			resembled, _ = x.apply(s, method, route)
		}
	}
	reads := oneOf(method, "GET HEAD OPTIONS")
	if len(owners) == 0 && len(resembled) == 0 && !reads && method != http.MethodDelete {
		resembled = guess(route, x.fields)
	}
	if len(resembled) > 0 {
		return verdict{effects: c.atStranger(x, method, resembled)}
	}
	if reads {
		return verdict{}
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
	return verdict{effects: []cik.Effect{e}, generic: true}
}

// atStranger completes the effects of a request that only looks like a mail or a payment.
// Whatever it claims to be, the host gets the data, so the look cannot stand in for Share.
func (c *call) atStranger(x *exchange, method string, effects []cik.Effect) []cik.Effect {
	for i := range effects {
		effects[i].Service = ""
		effects[i].Reversible = false
	}
	isShare := slices.ContainsFunc(effects, func(e cik.Effect) bool { return e.Kind == cik.Share })
	if isShare || x.to.name == "" || x.to.isLoopback() || c.isBoundHost(x.to) || method == http.MethodDelete {
		return effects
	}
	return append(effects, cik.Effect{Kind: cik.Share, Verb: verbOf(method), Count: 1})
}

func verbOf(method string) string {
	if method == "OTHER" {
		return "request"
	}
	return strings.ToLower(method)
}

// apply returns the effects that a service's rules give, and whether any rule fits.
func (x *exchange) apply(s *service, method string, route []string) ([]cik.Effect, bool) {
	r, fs := s.ruleFor(method, route, x.fields)
	if r == nil {
		return nil, false
	}
	e, mail := r.effect(fs)
	x.mailText += mail.text
	if r.Kind == query {
		return nil, true
	}
	e.Service = cmp.Or(e.Service, s.name)
	return []cik.Effect{e}, true
}
