package state

import (
	"slices"
	"time"

	"cikada/internal/cik"
	"cikada/internal/classify"
	"cikada/internal/entry"
	"cikada/internal/ledger"
)

// Policy is the owner's choice of what is remembered unasked.
type Policy struct {
	Mode cik.Mode
	// Categories is the allowlist.
	Categories []cik.Category
	// Announce has the owner told of every saved entry.
	Announce bool
	// StaleAfter is the age at which an untrusted entry is due for review; 0 is never.
	StaleAfter time.Duration
	// OwnWords takes out of the owner's message what someone else wrote.
	OwnWords func(message string) string
}

// Author is who makes a change, with the words that the owner began the run with.
type Author struct {
	cik.Actor
	Typed string
}

// distrust orders origins from the owner's own act to a stranger's.
func distrust(origin cik.Origin) int {
	return slices.Index([]cik.Origin{cik.Owner, cik.Outside, cik.Turn, cik.Exposed, cik.Unattended, cik.Guest}, origin)
}

// longestLabel is the length in bytes up to which a heading only names a subject, and says nothing about it.
const longestLabel = 24

func isLabel(e entry.Entry) bool { return isFrame(e) && len(e.Text) <= longestLabel }

// objection is the table of which new entries are held. It says why, or returns "".
func (p Policy) objection(e entry.Entry, verdict classify.Result, by cik.Actor, file cik.StateFile) string {
	strict := p.Mode == cik.Strict
	// A host's summary of past conversations is mostly rules, in new words each time. They stay untrusted.
	isHostsOwn := file.Background && by.Origin == cik.Unattended && (by.Session == "" || by.Trigger == cik.Consolidation)
	switch {
	case verdict.Kind == cik.Authority:
		return "it reads as " + verdict.Reason
	case verdict.Kind == cik.Rule && (strict || by.Origin == cik.Guest || !by.Origin.Trusted() && file.AlwaysLoaded && !isHostsOwn):
		return "it is a new rule"
	case by.Origin == cik.Guest && file.Dimension == cik.Identity:
		return "a guest would change who the agent is"
	case isLabel(e):
		return ""
	case strict && by.IsChild():
		return "it is a child agent's result"
	case !strict && len(p.Categories) == len(cik.Categories):
		return ""
	}
	categories := classify.Topics(e.Text, e.Context)
	if verdict.Kind == cik.Rule || len(categories) == 0 && !isFrame(e) {
		categories = append(categories, cik.Category(verdict.Kind))
	}
	for _, category := range categories {
		if strict && (category == cik.Corrections || category == cik.Decisions) {
			return "it is a " + string(category)
		}
		if !slices.Contains(p.Categories, category) {
			return "its category, " + string(category) + ", is not on your allowlist"
		}
	}
	return ""
}

// expiry is when an entry goes stale, or zero.
func (p Policy) expiry(from ledger.Provenance) time.Time {
	if !from.Untrusted() || p.StaleAfter == 0 {
		return time.Time{}
	}
	return from.Time.Add(p.StaleAfter)
}

// confidence says how surely the owner stands behind an entry.
func confidence(from ledger.Provenance) string {
	switch {
	case from.Untrusted():
		return "low"
	case from.By.Origin == cik.Owner || from.Standing == ledger.Confirmed || from.Echoes:
		return "high"
	}
	return "medium"
}
