// Package secret finds and redacts secrets.
//
// [Find] and [Redact] know a secret by its look, and serve text that is about to be stored.
// A [Set] knows the owner's real values, gathered by [Collect], and serves data that is about to leave.
//
// Hooks are short-lived, so the package does no work at start-up and uses no regular expressions.
package secret

import (
	"cmp"
	"slices"
	"strings"
)

// Match is a secret in a text, at the bytes [Start, End).
type Match struct {
	Start, End int
	Label      string // such as "Stripe key"
	Service    string // such as "stripe"; empty if unknown
}

const markerPrefix = "[redacted "

// Marker is what stands in the secret's place.
func (m Match) Marker() string { return markerPrefix + m.Label + "]" }

// Find returns the secrets in text, in order and without overlaps: tokens of well-known shapes,
// private keys, passwords in URLs, assignments to secret names, passwords told in prose,
// and card, bank and government numbers, by their checksum or by a label in one of seven languages.
func Find(text string) []Match {
	return merge(findPrivateKeys(text), findTokens(text, false), findURLPasswords(text), findLoginOptions(text),
		findAssigned(text), findIBANs(text), findNumbers(text), findLabelled(text), findBelowLabels(text))
}

// Redact replaces each secret by a marker such as "[redacted Stripe key]" and changes no other byte.
// The matches are those of [Find]. Redacting the result again changes nothing.
func Redact(text string) (string, []Match) {
	matches := Find(text)
	// A marker can expose a neighbour that was glued to the secret before it.
	for left := matches; len(left) > 0; left = Find(text) {
		text = Replace(text, left)
	}
	return text, matches
}

// Replace puts each match's marker in its place. The matches are in order and do not overlap.
func Replace(text string, matches []Match) string {
	var out strings.Builder
	done := 0
	for _, m := range matches {
		out.WriteString(text[done:m.Start] + m.Marker())
		done = m.End
	}
	return out.String() + text[done:]
}

// merge sorts matches and joins those that overlap, under the label from the earliest group.
func merge(groups ...[]Match) []Match {
	type ranked struct {
		Match
		rank int
	}
	var all []ranked
	for rank, group := range groups {
		for _, m := range group {
			all = append(all, ranked{m, rank})
		}
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return cmp.Compare(a.Start, b.Start) })

	var merged []Match
	best := 0
	for _, next := range all {
		if len(merged) == 0 || next.Start >= merged[len(merged)-1].End {
			merged, best = append(merged, next.Match), next.rank
			continue
		}
		last := &merged[len(merged)-1]
		last.End = max(last.End, next.End)
		if next.rank < best {
			last.Label, last.Service, best = next.Label, next.Service, next.rank
		}
	}
	return merged
}
