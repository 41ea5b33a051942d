package secret

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// Set recognises known secrets. A nil Set knows none, and still recognises shapes.
// It is safe for concurrent use.
type Set struct {
	known []Known
	// values serve Scan, which decodes the data; spellings serve Redact, which must leave it as it is.
	values, spellings func() *index
}

// NewSet returns a set of the given secrets. Of several with one value, the first with a service is reported, with the first homes.
func NewSet(known []Known) *Set {
	s := &Set{}
	position := map[string]int{}
	for _, k := range known {
		i, seen := position[k.Value]
		if !seen {
			position[k.Value], s.known = len(s.known), append(s.known, k)
			continue
		}
		home := cmp.Or(s.known[i].home, k.home)
		if s.known[i].Service == "" && k.Service != "" {
			s.known[i] = k
		}
		s.known[i].home = home
	}
	s.values = sync.OnceValue(func() *index { return newIndex(s.known, parts) })
	s.spellings = sync.OnceValue(func() *index { return newIndex(s.known, spellings) })
	return s
}

// Scan returns the known secrets in data, each once, then the tokens and private keys that it knows only by shape.
// It sees through URL and JSON escapes, hex, base64 and gzip, also when one is inside another.
func (s *Set) Scan(data []byte) []Known {
	var known, shaped []Known
	seen := map[string]bool{}
	add := func(list *[]Known, k Known) {
		if id := identity(k); !seen[id] {
			seen[id] = true
			*list = append(*list, k)
		}
	}
	var knownParts []string
	eachDecoding(string(data), func(text string) {
		if s != nil {
			for hit := range s.values().find(text) {
				if !seen[identity(*hit.known)] {
					knownParts = append(knownParts, parts(hit.known.Value)...)
				}
				add(&known, *hit.known)
			}
		}
		for _, m := range findCertain(text) {
			if k := knownAt(text, m); s == nil || !s.holds(k.Value) {
				add(&shaped, k)
			}
		}
	})
	// Before it is decoded, a known value can show as a shape that is cut short at its first escape.
	return append(known, slices.DeleteFunc(shaped, func(k Known) bool {
		return slices.ContainsFunc(knownParts, func(part string) bool { return strings.Contains(part, k.Value) })
	})...)
}

// identity counts unknown private keys as one, since each decoding spells a key a little differently.
func identity(k Known) string {
	if k.Name == privateKeyLabel {
		return k.Name
	}
	return k.Value
}

// holds reports whether a known value is in text.
func (s *Set) holds(text string) bool {
	for range s.values().find(text) {
		return true
	}
	return false
}

// Redact replaces known values, plain or in one common encoding, and all that the package's [Redact] replaces.
func (s *Set) Redact(text string) string {
	if s != nil {
		text = Replace(text, merge(findPrivateKeys(text), findTokens(text, false), s.findKnown(text)))
	}
	text, _ = Redact(text)
	return text
}

// FindUnder is the package's [FindUnder], and also finds known values, which may have neither shape nor label.
func (s *Set) FindUnder(context []string, text string) []Match {
	return merge(FindUnder(context, text), s.findKnown(text))
}

// RedactUnder is the package's [RedactUnder], for known values too.
func (s *Set) RedactUnder(context []string, text string) (string, []Match) {
	matches := s.FindUnder(context, text)
	if len(matches) > 0 {
		text, _ = Redact(Replace(text, matches))
	}
	return text, matches
}

// WithoutKnown replaces the known values alone, in a text that has had its other secrets taken out or must show them.
func (s *Set) WithoutKnown(text string) string { return Replace(text, merge(s.findKnown(text))) }

func (s *Set) findKnown(text string) (matches []Match) {
	if s == nil {
		return nil
	}
	for hit := range s.spellings().find(text) {
		matches = append(matches, Match{Start: hit.start, End: hit.end, Label: cmp.Or(hit.known.Variable, "secret")})
	}
	return matches
}

// parts returns the texts that each give a value away.
func parts(value string) []string {
	if strings.HasPrefix(value, armorBegin) {
		return append(privateLines(value), value)
	}
	return []string{value}
}

func spellings(value string) []string {
	quoted, _ := json.Marshal(value)
	inHex := hex.EncodeToString([]byte(value))
	list := append(parts(value), url.QueryEscape(value), url.PathEscape(value), string(quoted[1:len(quoted)-1]), inHex, strings.ToUpper(inHex))
	// Base64 has three alignments; whole groups of three bytes do not depend on their neighbours.
	for offset := 0; offset < 3 && len(value) >= minKnown; offset++ {
		groups := []byte(value[offset : len(value)-(len(value)-offset)%3])
		list = append(list, base64.StdEncoding.EncodeToString(groups), base64.URLEncoding.EncodeToString(groups))
	}
	slices.Sort(list)
	return slices.Compact(list)
}
