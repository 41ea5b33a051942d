package effect

import (
	"net/url"
	"slices"
	"strings"

	"cikada/internal/cik"
)

// What the new parts of each address weigh for free in a tally: a hash as a file name, an id, a short search.
const freePath, freeQuery, freeSearch = 140, 72, 150

// Tally adds up what the reads of one command hand to each domain, so that many small addresses count as one.
// It is not safe for concurrent use.
type Tally struct {
	// HandedOut reports whether a server has said a text to the command.
	HandedOut func(text string) bool
	// sent holds the parts that a domain has had, since a part says nothing new the second time.
	sent   map[[2]string]bool
	weight map[string]int
}

// Tallied corrects the effects of a request for what came before it in its command.
func (r Reader) Tallied(t *Tally, req Request, effects []cik.Effect) []cik.Effect {
	isLong := func(e cik.Effect) bool { return e.Kind == cik.Share && e.Verb == "url" }
	to, wasLong := destinationOf(req.URL), slices.ContainsFunc(effects, isLong)
	if !wasLong && (len(effects) > 0 || r.begin().isTrustedReader(to) || r.IsService(req.URL) && to.isLoopback()) {
		return effects
	}
	if wasLong {
		if req.URL = t.unprompted(req.URL); r.URLData(req) > URLBudget {
			return effects
		}
		effects = slices.DeleteFunc(effects, isLong)
	}
	if t.add(to, req.URL) {
		return effects
	}
	long := cik.Effect{Kind: cik.Share, Verb: "url", Host: to.String(), Count: 1}
	c := r.begin()
	c.scan(to.name) // so that a secret in the name is not shown
	c.add(long)
	return append(effects, c.finish().Effects...)
}

// add reports whether an address still fits the budget, and counts it if so.
func (t *Tally) add(to destination, address *url.URL) bool {
	if t.sent == nil {
		t.sent, t.weight = map[[2]string]bool{}, map[string]int{}
	}
	domain := to.name
	if labels := strings.Split(to.name, "."); len(labels) > 2 {
		if _, isAddress := to.address(); !isAddress {
			domain = strings.Join(labels[len(labels)-2:], ".")
		}
	}
	var parts []string
	fresh := without(address, func(part string) bool {
		parts = append(parts, part)
		return t.sent[[2]string{domain, part}]
	})
	weight := weighBeyondFree(fresh)
	if weight > 0 {
		weight = weighBeyondFree(t.unprompted(fresh))
	}
	if t.weight[domain]+weight > URLBudget+ordinaryLink {
		return false
	}
	t.weight[domain] += weight
	for _, part := range parts {
		t.sent[[2]string{domain, part}] = true
	}
	return true
}

func weighBeyondFree(address *url.URL) int {
	var path, query scale
	path.address(&url.URL{Host: address.Host, Path: address.Path})
	fs, free := formFields(address.RawQuery), freeQuery
	if query.fields(fs); slices.ContainsFunc(fs, func(f field) bool { return oneOf(f.leaf(), searchNames) && isProse(f.value) }) {
		free = freeSearch
	}
	return max(path.weight-freePath, 0) + max(query.weight-free, 0)
}

// unprompted returns an address without the parts that a server handed out. Short ones do not count,
// and only so many do, or else a server could hand out an alphabet.
func (t *Tally) unprompted(address *url.URL) *url.URL {
	const shortest, most = 8, 40
	looked := 0
	return without(address, func(part string) bool {
		if len(part) < shortest || looked == most {
			return false
		}
		looked++
		return t.HandedOut(part) || unescape(part) != part && t.HandedOut(unescape(part))
	})
}

// without returns an address without some of its parts: the host, the path's segments and the query's values.
func without(address *url.URL, drop func(part string) bool) *url.URL {
	rest := *address
	if labels := strings.Split(address.Hostname(), "."); len(labels) > 2 && drop(address.Hostname()) {
		rest.Host = "known.invalid"
	}
	rest.RawPath, rest.Path = "", unescape("/"+strings.Join(slices.DeleteFunc(segments(address.EscapedPath()), drop), "/"))
	rest.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(address.RawQuery, "&"), func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		const longestName = 40
		if len(name) > longestName || value == "" {
			return drop(pair)
		}
		return drop(value)
	}), "&")
	return &rest
}
