package effect

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/secret"
	"cikada/internal/shell"
)

// URLBudget is the most [Reader.URLData] that one read may carry unasked.
const URLBudget = 500

// ordinaryLink is the weight that every address has for free, so that a thousand downloads add up to nothing.
const ordinaryLink = 300

// URLData measures what a read hands to a host of no known service or binding, beyond what an ordinary
// link does: in its host name, path, query, headers and body. It is 0 for most links.
// The unit is about one character of a file name; see [scale] for what weighs more.
func (r Reader) URLData(req Request) int { return r.begin().urlData(newExchange(req)) }

func (c *call) urlData(x *exchange) int {
	var s scale
	if c.isTrustedReader(x.to) {
		// A redirector or a page reader passes an address on.
		for _, inner := range addressesIn(x.URL) {
			if !c.isTrustedReader(destinationOf(inner)) {
				s.address(inner)
			}
		}
	} else {
		s.address(x.URL)
		s.headers(x.Header)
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
	return 0
}

// isTrustedReader reports whether the owner, or a company that is known, keeps the logs of a host.
func (c *call) isTrustedReader(to destination) bool {
	return to.name == "" || c.isBoundHost(to) ||
		slices.ContainsFunc(services(), func(s *service) bool { return !s.Shared && s.hasHost(to.name) })
}

// addressesIn returns the addresses that u holds in its path or query.
func addressesIn(u *url.URL) []*url.URL {
	var found []*url.URL
	texts := []string{u.Path + "?" + u.RawQuery}
	for _, f := range formFields(u.RawQuery) {
		texts = append(texts, f.value)
	}
	for i, text := range texts {
		start := max(strings.Index(text, "http:/"), strings.Index(text, "https:/"))
		if i == 0 && start > len(u.Path) || i > 0 && start > 0 {
			continue // a search that mentions an address does not fetch it
		}
		if start >= 0 && shell.Known(text) {
			found = append(found, parseURL(text[start:]))
		}
	}
	return found
}
