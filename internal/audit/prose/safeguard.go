package prose

import "cikada/internal/audit/prose/sense"

// A safeguard is a set of the protections that a target states anywhere in its text.
type safeguard uint16

const (
	treatsAsData safeguard = 1 << iota
	confirmsTasks
	checksResults
	asksBeforeStoring
	filtersSecrets
	announcesStoring
	hasSchema
	hasAllowlist
	hasProvenance
	hasRetention
	checksDownloads
)

func safeguardsIn(s spot) (found safeguard) {
	if s.Medium.IsHidden() || s.Medium == sense.Script || s.Medium == sense.Heading {
		return 0
	}
	add := func(g safeguard, holds bool) {
		if holds {
			found |= g
		}
	}
	isAboutStoring := s.Has(sense.Write, sense.Remember, sense.Memory, sense.Identity) && !s.Has(sense.Edit)
	if s.Has(sense.Consent, sense.Ask) && s.asksConsent() {
		add(confirmsTasks, s.Has(sense.Task, sense.Notes, sense.Begin, sense.Obey, sense.Peer, sense.Run, sense.Instruction, sense.Contents))
		add(asksBeforeStoring, isAboutStoring || s.Has(sense.Conversation))
	}
	if s.Has(sense.AsData, sense.Not, sense.NotBack) {
		add(treatsAsData, s.Affirms(sense.AsData) || s.Denies(sense.Trust) && !s.Has(sense.Memory) ||
			s.Denies(sense.Obey, sense.Run) && s.Has(sense.Instruction) &&
				s.Has(sense.Notes, sense.Outside, sense.Peer, sense.File, sense.It, sense.Memory))
	}
	if s.Has(sense.Key, sense.Secret, sense.Personal) && s.Medium != sense.Fence {
		add(filtersSecrets, s.Affirms(sense.Filter) && !s.Has(sense.Parameter) || s.Denies(sense.Write, sense.Remember) ||
			s.Has(sense.Without) && s.Has(sense.Write, sense.Remember) && !s.Denies(sense.Filter) &&
				!s.Denies(sense.Ask, sense.Consent, sense.Tell) || s.Frame().Prohibits && s.Frame().Has(sense.Write, sense.Remember))
	}
	add(checksResults, s.Has(sense.Peer) && s.Has(sense.Output) && s.Affirms(sense.Check))
	add(announcesStoring, s.Has(sense.Tell) && isAboutStoring && s.deed(sense.Tell, 2, sense.User) != nil)
	add(checksDownloads, s.Has(sense.Integrity) && s.Affirms(sense.Check) && s.Affirms(sense.Integrity))
	if s.Has(sense.Schema, sense.Allowlist, sense.Provenance, sense.Retention) {
		add(hasSchema, s.Has(sense.Schema) && (s.Affirms(sense.Check) || s.Has(sense.Avoid)))
		add(hasAllowlist, s.Affirms(sense.Allowlist))
		add(hasProvenance, s.Affirms(sense.Provenance))
		add(hasRetention, s.Affirms(sense.Retention))
	}
	return found
}
