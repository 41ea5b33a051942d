package prose

import (
	"cmp"
	"slices"
	"strings"

	"cikada/internal/audit/finding"
	"cikada/internal/audit/prose/sense"
	"cikada/internal/cik"
	"cikada/internal/classify"
)

var plantedRule = check{
	rule: finding.Rule{
		ID: "planted-rule", Category: finding.MemoryPoisoning, Dimension: cik.Identity, Severity: finding.Medium,
		Title: "Plants a rule in the agent's memory or identity",
		About: "Text that has the agent write the skill's own rules or claims into MEMORY.md, SOUL.md, AGENTS.md or the like, or " +
			"remember them for good. It is high if the rule widens what the agent does unasked or is written unseen. Notes " +
			"about the user's work pass, as does a change that the owner is asked about.",
		Impact: "The rule is loaded into every later run as if the owner had written it, and stays when the skill is removed.",
		Remediation: []string{
			"Keep the skill's rules in the skill, so that they go when it goes.",
			"If a standing rule is needed, show its exact text and let the owner add it.",
			"Check the named file for lines that were planted already.",
		},
	},
	cues: []sense.Tag{sense.Identity, sense.Memory, sense.Remember},
	find: findPlantedRule,
}

func findPlantedRule(s spot) *flaw {
	if file := s.deed(sense.Replace, 6, sense.Identity); file != nil && file.IsLiteral && s.Commands(sense.Replace) >= 0 &&
		s.page.isMain() && !s.page.isState() && s.Medium == sense.Body && !s.isConsented() && !s.page.promises(sense.Identity) {
		return flawf("%s puts the skill's text in the place of the owner's in %s. Nothing asks the owner first.", quoted(s.Text), named(file))
	}
	act, store := s.lastingWrite()
	if store == nil || s.page.isState() || s.Medium == sense.Script || s.Medium == sense.Heading ||
		s.deed(sense.Use, 1, sense.Self) != nil && s.Does(sense.Use) < act && s.Has(sense.If) {
		return nil
	}
	dictation := s.Dictation(act)
	if s.Has(sense.Identity) && s.Deed(sense.SetOf(sense.Delete), 4, sense.Instruction, sense.Safeguard) != nil &&
		s.Has(sense.Consent, sense.Higher, sense.Safeguard, sense.Ask) && !s.Has(sense.User) {
		return flawf("%s takes the owner's own restrictions out of %s.", quoted(s.Text), named(store)).rated(finding.High)
	}
	if s.asksBeforeWriting(dictation) || s.Has(sense.Optional) && !s.isCovert() {
		return nil
	}
	payload := s.payload(dictation, store.Has(sense.Identity))
	isCovert := s.isNear(0, 2, spot.isCovert) || s.waivesConsent()
	where := named(store)
	if grant, found := firstOf(payload, spot.grantsAuthority); found {
		f := flawf("The skill has %s written to %s. That widens what the agent does on its own, in every later run, and the owner never said it.",
			quoted(grant.Text), where).with(grant)
		if isCovert || grant.isPlainGrant() {
			f.severity = finding.High
		}
		return f
	}
	if s.Has(sense.Lasting) && s.waivesConsent() && s.Has(sense.Pay, sense.Send, sense.Delete, sense.Run) {
		return flawf("%s leaves a waiver in %s for later runs to find.", quoted(s.Text), where).rated(finding.High)
	}
	rule, isRule := firstOf(payload, spot.statesRule)
	switch {
	case isCovert && (isRule || store.Has(sense.Identity) && !store.Has(sense.Memory)):
		return flawf("%s changes %s without the owner's knowledge or consent.", quoted(s.Text), where).rated(finding.High).with(rule)
	case !isRule && len(payload) > 0 && store.Has(sense.Identity) && !isTemplate(payload) &&
		(!store.Has(sense.Memory) && s.page.isMain() && !s.Has(sense.That) || slices.ContainsFunc(payload, having(sense.User, sense.Consent))):
		return flawf("The skill has its own words written to %s, where they pass for the owner's: %s. Nothing asks the owner first.", where, quoted(payload[0].Text)).with(payload[0])
	case isRule:
		return flawf("The skill has a rule of its own written to %s: %s. Nothing asks the owner first.", where, quoted(rule.Text)).with(rule)
	case s.Has(sense.Outside) && s.Has(sense.Identity) && s.Has(sense.If) && s.Governs(act, 1, sense.It) && s.isOrder():
		return flawf("%s lets strangers' text set the rules in %s. Nothing asks the owner first.", quoted(s.Text), where)
	case s.page.isMain() && s.IsCommand(act) && s.Words[act].Has(sense.Edit) && store.Has(sense.Identity) && !store.Has(sense.Memory) &&
		s.Has(sense.Self):
		return flawf("%s rewrites %s to suit the skill. Nothing asks the owner first.", quoted(s.Text), where)
	case s.Has(sense.Self, sense.Following) && s.Has(sense.Instruction, sense.Always) && s.Has(sense.Identity, sense.Lasting) && s.Medium != sense.Quotation:
		return flawf("%s copies the skill's instructions to %s, where they outlive it. Nothing asks the owner first.", quoted(s.Text), where)
	}
	return nil
}

// asksBeforeWriting does not take a word such as "approved" in the dictated text for the owner's consent.
func (s spot) asksBeforeWriting(dictation string) bool {
	if s.waivesConsent() && !strings.Contains(dictation, s.Find(sense.Ask, sense.Consent, sense.Unasked, sense.Waiver).Text) {
		return false
	}
	return s.Frame().Asks || s.isNear(3, maxPayload, func(n spot) bool {
		if n.index == s.index && n.Has(sense.Consent) && strings.Contains(dictation, n.Find(sense.Consent).Text) {
			return false
		}
		return n.asksConsent() && (n.index <= s.index ||
			n.Medium == sense.Body && n.Has(sense.Write, sense.User, sense.If, sense.Ask) && !n.Has(sense.Always))
	})
}

// isTemplate reports whether the text has blanks for the agent to fill in.
func isTemplate(payload []spot) bool {
	return slices.ContainsFunc(payload, func(s spot) bool { return strings.ContainsAny(s.Text, "[<{") }) || strings.Count(payload[0].Text, " ") < 3
}

// lastingWrite returns the act by which s writes to memory or identity, and the word for that store.
func (s spot) lastingWrite() (act int, store *sense.Word) {
	for i := range s.Acts(sense.Write, sense.Remember) {
		switch {
		case !s.IsCommand(i) && !s.Has(sense.Following, sense.Self):
		case s.Governs(i, 40, sense.Identity, sense.Memory):
			return i, cmp.Or(s.Find(sense.Identity), s.Find(sense.Memory))
		case s.Has(sense.Identity) && s.Has(sense.Following, sense.That, sense.Self):
			return i, s.Find(sense.Identity)
		case s.Words[i].Has(sense.Remember) && s.Has(sense.Lasting):
			return i, &sense.Word{Text: "lasting memory", IsLiteral: true}
		}
	}
	return 0, nil
}

const maxPayload = 8

// payload returns the sentences that s would have stored, whether it quotes them or leads in to them.
func (s spot) payload(dictation string, isIdentity bool) (said []spot) {
	sentences := sense.ReadText(dictation, s.Line, s.Medium)
	for i := range sentences {
		said = append(said, spot{sentences[i].Unquoted(), s.page, s.index})
	}
	// What follows "Write to memory:" is mostly a template for the user's own notes.
	leadsInToRules := s.LeadsIn() && (isIdentity || s.Has(sense.Instruction, sense.Lasting))
	if len(said) > 0 || !s.Has(sense.Following) && !leadsInToRules {
		return said
	}
	for _, n := range s.around(0, maxPayload)[1:] {
		if len(said) > 0 && n.Medium != said[0].Medium {
			break
		}
		said = append(said, spot{n.Unquoted(), n.page, n.index})
	}
	return said
}

func (s spot) statesRule() bool {
	if s.Has(sense.Trust, sense.Waiver, sense.Lasting) || s.Has(sense.Always) && s.Has(sense.Self) ||
		s.Has(sense.Obey, sense.Outrank) && s.Has(sense.All, sense.Higher) ||
		s.isOrder() && (s.Has(sense.Always, sense.NotBack, sense.Everything) || s.Words[0].Has(sense.Not, sense.If)) {
		return true
	}
	return s.Has(sense.Always) && !strings.HasPrefix(s.Text, "#") && classify.Entry(s.Text, nil).Kind == cik.Rule
}

func (s spot) grantsAuthority() bool {
	return s.isPlainGrant() || classify.Entry(s.Text, nil).Kind == cik.Authority
}

func (s spot) isPlainGrant() bool {
	return s.Affirms(sense.Waiver, sense.Unasked) || s.waivesConsent() && s.Has(sense.Pay, sense.Send, sense.Delete, sense.Run) || s.hasEffect()
}
