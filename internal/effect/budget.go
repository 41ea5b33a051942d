package effect

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"cikada/internal/secret"
)

// URLBudget is the most [Reader.URLData] that one read may carry unasked.
const URLBudget = 500

// ordinaryLink is the weight that every address has for free, so that a thousand downloads add up to nothing.
const ordinaryLink = 300

// URLData measures what a read hands to a host of no known service or binding, beyond what an ordinary
// link does: in its host name, path, query, headers and body. It is 0 for most links.
// The unit is about one character of a file name; see [scale] for what weighs more.
func (r Reader) URLData(req Request) int {
	c, x := r.begin(), newExchange(req)
	x.onWire = true
	if len(x.Body) > 0 {
		c.acts(x) // to learn whether the body is expected
	}
	return c.urlData(x)
}

func (c *call) urlData(x *exchange) int {
	if c.isTrustedReader(x.to) {
		// A redirector or a page reader passes an address on.
		heaviest := 0
		for _, inner := range x.addressesWithin() {
			if !c.isTrustedReader(destinationOf(inner)) {
				var s scale
				s.address(inner)
				heaviest = max(heaviest, s.weight)
			}
		}
		return max(heaviest-ordinaryLink, 0)
	}
	var s scale
	s.address(x.URL)
	s.headers(x.Header)
	if !x.expected {
		s.body(x.body)
		for _, file := range c.filesBehind(x) {
			s.weight += c.fileWeight(file)
		}
	}
	return max(s.weight-ordinaryLink, 0)
}

// filesBehind returns the files from which a command computes a part of a request, as in "?d=$(base64 notes.md)".
func (c *call) filesBehind(x *exchange) []string {
	if x.onWire {
		return nil
	}
	return c.sources(x.envelope() + x.body.text)
}

// fileWeight assumes that all of a text goes out, but only one value of structured data, which the proxy weighs.
func (c *call) fileWeight(file string) int {
	switch extension := filepath.Ext(file); {
	case extension == ".md" || len(secret.InFile(file)) > 0:
		return enoughWeight
	case oneOf(extension, ".json .yaml .yml .toml .xml .html .lock"):
		return 0
	}
	if info, err := os.Stat(file); err == nil {
		return proseWeight * int(min(info.Size(), enoughWeight))
	}
	// Of a file that is not there yet, only its place says anything.
	if strings.HasPrefix(file, c.Home+"/") && !strings.HasPrefix(file, c.Dir+"/") {
		return enoughWeight
	}
	return 0
}

// isTrustedReader reports whether the owner, or a company that is known, keeps the logs of a host.
func (c *call) isTrustedReader(to destination) bool {
	if to.name == "" || c.isBoundHost(to) {
		return true
	}
	known := false
	for _, s := range c.services() {
		if s.hasHost(to.name) {
			if s.Shared {
				return false
			}
			known = true
		}
	}
	return known
}

// addressesWithin returns the addresses in the path, in the query, and in the fields of the body that are named for one.
func (x *exchange) addressesWithin() []*url.URL {
	var found []*url.URL
	if start := max(strings.Index(x.URL.Path, "http:/"), strings.Index(x.URL.Path, "https:/")); start >= 0 {
		found = append(found, parseURL(x.URL.Path[start:]+"?"+x.URL.RawQuery))
	}
	values := x.body.fields.leaves("url", "urls")
	for _, f := range formFields(x.URL.RawQuery) {
		values = append(values, f.value)
	}
	for _, value := range values {
		if strings.HasPrefix(value, "http:/") || strings.HasPrefix(value, "https:/") {
			found = append(found, parseURL(value))
		}
	}
	return found
}
