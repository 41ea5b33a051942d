// Package effect says what a command, a tool call or a network request does to
// the world: whom it writes to, what it pays, deletes or gives away.
//
// Start with [Reader]. The package holds no policy, runs nothing and opens no
// connection. No effect that it returns holds a secret's value.
package effect

import (
	"net/http"
	"net/url"

	"cikada/internal/cik"
	"cikada/internal/secret"
)

// Reader reads calls in the setting of one owner's machine.
type Reader struct {
	Home, Dir string
	Environ   []string
	Secrets   func() *secret.Set
	Bindings  map[string][]string
}

// Reading is what a command or a tool call does and touches.
type Reading struct {
	Effects  []cik.Effect
	Paths    []string
	Programs []string
	URLs     []string
	Outside  bool
}

// Request is an HTTP request as the proxy sees it.
type Request struct {
	Method string
	URL    *url.URL
	Header http.Header
	Body   []byte
}

// Command reads a shell script.
func (r Reader) Command(script string) (Reading, error) { return Reading{}, nil }

// Tool reads a call of one of the host's tools.
func (r Reader) Tool(name string, params map[string]any) Reading { return Reading{} }

// Request reads an HTTP request.
func (r Reader) Request(req Request) []cik.Effect { return nil }

// Stream reads a TCP connection that does not speak HTTP.
func (r Reader) Stream(host string, port int) []cik.Effect { return nil }

// Leaks reports the secrets in data that is bound for host.
func (r Reader) Leaks(host string, data []byte) []cik.Effect { return nil }

// ReadOnlyTools lists the tools that only read local state or search.
func ReadOnlyTools() []string { return nil }

// Merge joins like effects.
func Merge(effects []cik.Effect) []cik.Effect { return effects }
