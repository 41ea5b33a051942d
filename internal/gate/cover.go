package gate

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/realpath"
)

// cover is how far the grants reach over one effect.
type cover struct {
	// grants are the indexes of those that it would use.
	grants []int
	// rest are its subjects that have no grant. Limited adds those whose grant has no bound.
	rest, limited []string
	// short says why a grant for one of them does not suffice.
	short string
}

func (c cover) isWhole() bool { return len(c.grants) > 0 && len(c.rest) == 0 }

// subjectsOf lists what must each be named or granted. Empty stands for what cannot be read.
func (c Context) subjectsOf(effect cik.Effect) []string {
	subjects := effect.Targets
	switch place := cmp.Or(effect.Host, effect.Service); {
	case effect.Kind == cik.Send:
		return c.others(effect.Targets)
	case effect.Kind == cik.Schedule:
		subjects = c.others(effect.Targets)
	case effect.Bucket != "":
		return []string{effect.Bucket}
	case effect.Kind == cik.Share:
		return append(slices.DeleteFunc(c.others(effect.Targets), func(target string) bool { return !isMailAddress(target) }), place)
	case effect.Kind == cik.Reach:
		return []string{place}
	}
	if len(subjects) == 0 {
		return []string{""}
	}
	return subjects
}

func (c Context) cover(effect cik.Effect) (found cover) {
	for _, subject := range c.subjectsOf(effect) {
		i := -1
		// What the owner has just asked for takes nothing from a grant that a job needs.
		if effect.Kind != cik.Send || !c.named([]string{subject}, true) {
			i = c.grantFor(effect, subject, &found.short)
		}
		if i < 0 {
			found.rest = append(found.rest, subject)
		} else if !slices.Contains(found.grants, i) {
			found.grants = append(found.grants, i)
		}
		if i < 0 || c.Grants[i].Count == 0 {
			found.limited = append(found.limited, subject)
		}
	}
	return found
}

func (c Context) grantFor(effect cik.Effect, subject string, short *string) int {
	for i, grant := range c.Grants {
		if grant.Effect != effect.Kind || !verbFits(grant, effect) || effect.Local && effect.Kind == cik.Delete && !effect.Reversible ||
			!slices.ContainsFunc(grant.Targets, func(pattern string) bool { return reaches(pattern, effect, subject) }) {
			continue
		}
		reason := shortfall(grant, effect)
		if reason == "" {
			return i
		}
		*short = fmt.Sprintf(reason, grant.ID)
	}
	return -1
}

func verbFits(grant cik.Grant, effect cik.Effect) bool {
	return grant.Verb == "" || strings.EqualFold(grant.Verb, effect.Verb) || grant.Verb == "write" && effect.Kind == cik.Access
}

// shortfall returns a format for the grant's id, or "".
func shortfall(grant cik.Grant, effect cik.Effect) string {
	switch {
	case effect.Unbounded:
		return "its extent cannot be read beforehand, so grant %s cannot cover it"
	case grant.Count > 0 && max(effect.Count, 1) > grant.Count-grant.UsedCount:
		return "grant %s does not allow that many"
	case grant.Amount == 0:
	case effect.Amount <= 0:
		return "it states no amount, so grant %s cannot cover it"
	case effect.Currency != "" && !strings.EqualFold(effect.Currency, grant.Currency):
		return "grant %s is in another currency"
	case effect.Amount > grant.Amount-grant.UsedAmount:
		return "grant %s does not allow that much"
	}
	return ""
}

// reaches reports whether a grant's target covers a subject. A payment or a remote item is also covered by its place.
func reaches(pattern string, effect cik.Effect, subject string) bool {
	switch {
	case effect.Local:
		return strings.HasPrefix(pattern, "/") && realpath.Within(subject, pattern)
	case pattern == "*":
		return subject != "" || effect.Kind != cik.Share
	case effect.Kind == cik.Send, effect.Kind == cik.Schedule, effect.Kind == cik.Share && isMailAddress(subject):
		return fitsAddress(pattern, subject)
	case effect.Kind == cik.Use:
		return pattern == subject
	}
	isPlace := effect.Service != "" && strings.EqualFold(pattern, effect.Service) || effect.Host != "" && fitsHost(cik.LowerAddress(pattern), effect.Host)
	return isPlace || pattern == subject && (effect.Kind != cik.Share || effect.Bucket != "")
}

func fitsAddress(pattern, address string) bool {
	if domain, isWild := strings.CutPrefix(pattern, "*@"); isWild {
		_, rest, _ := strings.Cut(address, "@")
		return cik.LowerAddress(rest) == cik.LowerAddress(domain)
	}
	return sameAddress(pattern, address)
}

func fitsHost(pattern, address string) bool {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		host = address
	}
	if network, err := netip.ParsePrefix(pattern); err == nil {
		ip, _ := netip.ParseAddr(host)
		return network.Contains(ip.Unmap())
	}
	if domain, isWild := strings.CutPrefix(pattern, "*."); isWild {
		return strings.HasSuffix(host, "."+domain)
	}
	return Names{pattern: true}.hasHost(address)
}

// Frees reports whether a grant without a bound lets a file be deleted, so that it need not be counted.
func (c Context) Frees(path string) bool {
	found := c.cover(cik.Effect{Kind: cik.Delete, Local: true, Reversible: true, Targets: []string{path}, Count: 1})
	return !c.Paused && found.isWhole() && len(found.limited) > 0
}

// MayBeGranted reports whether an effect whose extent is unknown could turn out to be within a grant.
func (c Context) MayBeGranted(effect cik.Effect) bool {
	return !c.Paused && slices.ContainsFunc(c.Grants, func(grant cik.Grant) bool { return grant.Effect == effect.Kind && verbFits(grant, effect) })
}
