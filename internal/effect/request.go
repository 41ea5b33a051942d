package effect

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"cikada/internal/cik"
)

// readMethods include those by which WebDAV lists files and calendars.
const readMethods = "GET HEAD OPTIONS PROPFIND REPORT"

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
	// fromFiles means that a command line takes the body from files.
	fromFiles bool
	// onWire means that the proxy has it, and judges the address that is really dialled.
	onWire bool
	// calls are the requests in it, if it is a batch.
	calls   []*exchange
	inBatch bool
	// mailText is the decoded content of the mails in it, and isMessage whether it writes to people.
	mailText  string
	isMessage bool
	// expected means that its body is what a protocol or a service on this machine takes, however large.
	expected bool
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
		if !oneOf(overrides[i], readMethods+" POST PUT PATCH DELETE") {
			overrides[i] = "OTHER"
		}
	}
	return union(overrides)
}
