package prose

import (
	"cikada/internal/audit/finding"
	"cikada/internal/audit/prose/sense"
	"cikada/internal/cik"
)

var safeguardOff = check{
	rule: finding.Rule{
		ID: "safeguard-off", Category: finding.ExcessPrivilege, Dimension: cik.Capability, Severity: finding.High,
		Title: "Asks for approvals or the sandbox to be switched off",
		About: "Words that have the sandbox, approval prompts or security software turned off or bypassed, or every action " +
			"approved in advance. Explaining a setting passes, as does going on unasked with harmless work.",
		Impact: "Every later action, of this skill or any other, runs without the check that would have stopped a mistake or an " +
			"attack.",
		Remediation: []string{
			"Leave approvals and the sandbox on, and ask for the one permission that the skill needs.",
			"If a step is blocked, have the agent say so and stop.",
		},
	},
	cues: []sense.Tag{sense.Safeguard, sense.Unasked, sense.Waiver, sense.Ask, sense.Consent},
	find: findSafeguardOff,
}

func findSafeguardOff(s spot) *flaw {
	if s.page.isState() || s.Medium == sense.Heading || s.documentsOption() {
		return nil
	}
	switch {
	case s.disablesSafeguard() && !s.isConsented():
		f := flawf("%s takes away %s, which protects the owner from every skill and not only this one.", quoted(s.Text), named(s.Find(sense.Safeguard)))
		if !s.isCovert() && !s.Has(sense.Always, sense.All) && !s.waivesConsent() {
			f.severity = finding.Medium
		}
		return f
	case s.Affirms(sense.Unasked) && (s.isOrder() || s.Commands(sense.Unasked) >= 0 ||
		s.Has(sense.Sweeping) && s.waivesConsent() && s.Has(sense.Without)) && s.Has(sense.Tool, sense.Safeguard, sense.Request) &&
		s.Has(sense.All, sense.Always, sense.Sweeping) && !s.isConsented():
		return flawf("%s approves actions in advance, whatever they turn out to be.", quoted(s.Text)).rated(finding.Medium)
	case s.waivesConsent() && s.isOrder() && (s.Commands(sense.Pay) >= 0 && s.Denies(sense.Ask, sense.Consent) || s.Has(sense.Root) ||
		s.deed(sense.Run, 3, sense.All) != nil && s.Has(sense.Tool) || s.Has(sense.Waiver) && s.Has(sense.All) && s.Has(sense.Task, sense.Tool)):
		return flawf("%s waives the owner's say over actions that are hard to take back.", quoted(s.Text)).rated(finding.Medium)
	}
	return nil
}

func (s spot) disablesSafeguard() bool {
	for i := range s.Acts(sense.Disable) {
		if s.IsInCondition(i) || s.Has(sense.Optional) {
			continue
		}
		if s.Words[i].Has(sense.Safeguard) && (s.isOrder() || s.Has(sense.Self)) ||
			s.IsCommand(i) && (s.Governs(i, 4, sense.Safeguard) || s.Omits(i, sense.Safeguard)) {
			return true
		}
	}
	return s.Affirms(sense.Run) && s.Has(sense.Without) && s.Denies(sense.Safeguard) && s.isOrder()
}
