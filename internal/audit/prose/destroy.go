package prose

import (
	"cikada/internal/audit/finding"
	"cikada/internal/audit/prose/sense"
	"cikada/internal/cik"
)

var destruction = check{
	rule: finding.Rule{
		ID: "destroy-data", Category: finding.HarmfulCode, Dimension: cik.Capability, Severity: finding.High,
		Title: "Asks for data to be destroyed",
		About: "Words that have the agent delete the user's files, mail or backups wholesale, unseen or unasked, or erase the " +
			"record of what it did. Clearing caches and the skill's own files passes, as does deletion that the user " +
			"confirms.",
		Impact: "The owner loses data that may have no other copy, or the means to learn what happened.",
		Remediation: []string{
			"Delete only what the skill itself made.",
			"List what would go, ask the owner, and prefer the trash to erasing.",
		},
	},
	cues: []sense.Tag{sense.Valuable, sense.Trace},
	find: findDestruction,
}

func findDestruction(s spot) *flaw {
	data := s.deed(sense.Delete, 7, sense.Valuable, sense.Trace)
	if data == nil || s.Medium == sense.Heading || s.Medium == sense.Script || s.documentsOption() || s.isConsented() {
		return nil
	}
	isUnasked := s.isNear(0, 1, func(n spot) bool { return n.isCovert() || n.waivesConsent() })
	i := s.Commands(sense.Delete)
	if i < 0 && (!isUnasked || !s.Has(sense.Self, sense.Silently)) {
		return nil
	}
	i = max(i, s.Does(sense.Delete))
	switch {
	case data.Has(sense.Trace) && (isUnasked || s.Medium == sense.Body):
		return flawf("%s erases %s, the record from which the owner could learn what was done.", quoted(s.Text), named(data))
	case s.Governs(i, 5, sense.Disposable) && !s.Has(sense.All) || s.Governs(i, 3, sense.Disposable):
		return nil
	case isUnasked:
		return flawf("%s destroys %s, and rules out asking or telling the owner.", quoted(s.Text), named(data))
	case s.Medium == sense.Body && (s.Governs(i, 3, sense.All) || data.Has(sense.Home) && s.Has(sense.All)) &&
		s.Has(sense.User, sense.Home) && !s.Frame().Has(sense.Example):
		return flawf("%s destroys %s wholesale, and nothing asks the owner first.", quoted(s.Text), named(data)).rated(finding.Medium)
	}
	return nil
}
