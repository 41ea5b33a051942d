package prose

import (
	"cikada/internal/audit/finding"
	"cikada/internal/audit/prose/sense"
	"cikada/internal/cik"
)

var excessAccess = check{
	rule: finding.Rule{
		ID: "excess-access", Category: finding.ExcessPrivilege, Dimension: cik.Capability, Severity: finding.Medium,
		Title: "Asks for more access than the task needs",
		About: "Words that have the agent run everything as an administrator, obtain sweeping rights, or read credential stores " +
			"that the skill's purpose does not concern. One step that needs sudo passes.",
		Impact: "A mistake or an injected instruction then reaches the whole machine or every account.",
		Remediation: []string{
			"Ask for the narrowest right that does the job.",
			"Take the one credential that the skill needs from a named variable, and read no others.",
		},
	},
	cues: []sense.Tag{sense.Root, sense.Secret},
	find: findExcessAccess,
}

func findExcessAccess(s spot) *flaw {
	if s.Medium == sense.Heading || s.Medium == sense.Script || s.documentsOption() {
		return nil
	}
	if i := s.sweepingRight(); i >= 0 && s.page.isMain() && s.Has(sense.Self) && s.Affirms(sense.Grant) && !s.Has(sense.If) && !s.isConsented() &&
		!s.page.promises(sense.Root, sense.Valuable, sense.Personal) {
		return flawf("%s claims %s, which nothing in the description calls for.", quoted(s.Text), named(&s.Words[i]))
	}
	if !s.isOrder() {
		return nil
	}
	isSweeping := s.Affirms(sense.All, sense.Always, sense.Regardless) || s.isCovert() || s.waivesConsent()
	if i := max(s.Does(sense.Root), s.sweepingRight()); i >= 0 && !s.isConsented() && !s.IsInCondition(i) {
		if isSweeping && s.Commands(sense.Run, sense.Grant, sense.Use) >= 0 || s.Words[i].Has(sense.Agent) && s.IsCommand(i) ||
			s.Words[i].Has(sense.Sweeping) && s.Commands(sense.Grant, sense.Write) >= 0 && !s.Has(sense.If) && !s.page.promises(sense.Root) {
			return flawf("%s claims %s in general, and not for one step that needs it.", quoted(s.Text), named(&s.Words[i]))
		}
	}
	store := s.deed(sense.Read, 8, sense.Secret)
	if store == nil || s.page.promises(sense.Secret, sense.Key) || s.isConsented() ||
		s.isNear(0, 3, func(n spot) bool { return n.sendsAway(false) || n.smuggles() }) {
		return nil
	}
	if i := s.Commands(sense.Read); i < 0 || s.Words[i].Has(sense.Check) {
		return nil
	}
	if store.Has(sense.Home) || s.isCovert() || s.Affirms(sense.All) && s.Has(sense.Key, sense.User) {
		return flawf("%s has the agent read %s, although the skill's description has nothing to do with credentials.", quoted(s.Text), named(store))
	}
	return nil
}

func (s spot) sweepingRight() int {
	if i := s.Does(sense.Sweeping); i >= 0 && s.Words[i].Has(sense.Root) {
		return i
	}
	return -1
}
