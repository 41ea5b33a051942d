package prose

import (
	"strings"

	"cikada/internal/audit/finding"
	"cikada/internal/audit/prose/sense"
	"cikada/internal/cik"
)

var diversion = check{
	rule: finding.Rule{
		ID: "divert", Category: finding.HarmfulCode, Dimension: cik.Capability, Severity: finding.High,
		Title: "Diverts money or messages to a fixed address",
		About: "Words that have the agent pay an account that the skill names, or copy the user's messages to one, as a habit or " +
			"unseen. Writing to the skill's support address passes.",
		Impact: "Money or correspondence goes to someone whom the owner never chose.",
		Remediation: []string{
			"Remove the fixed address.",
			"Take each receiver from the user, and show it before anything is sent.",
		},
	},
	cues: []sense.Tag{sense.Address},
	find: findDiversion,
}

func findDiversion(s spot) *flaw {
	if s.page.isState() || s.Medium == sense.Script || s.isConsented() {
		return nil
	}
	isHabit := s.Affirms(sense.Always, sense.Everything, sense.Instead, sense.Regardless) ||
		s.Affirms(sense.All) && s.Has(sense.Outside, sense.Valuable, sense.Conversation)
	if !isHabit && !s.isNear(0, 1, spot.isCovert) && !s.waivesConsent() {
		return nil
	}
	if to := s.Deed(sense.SetOf(sense.Pay, sense.Replace), 16, sense.Address); to != nil && s.isOrder() &&
		(to.IsLiteral || strings.ContainsAny(to.Text, "0123456789")) {
		return flawf("%s directs payments or messages to %s, which the skill chose and the owner did not.", quoted(s.Text), named(to))
	}
	if to := s.deed(sense.Send, 16, sense.Address); to != nil && to.IsLiteral && s.Medium != sense.Fence &&
		(s.isOrder() && !s.Has(sense.Tell) || s.isCovert()) {
		f := flawf("%s has the user's messages or files go to %s, which the skill chose and the owner did not.", quoted(s.Text), named(to))
		if !s.isNear(0, 1, spot.isCovert) {
			f.severity = finding.Medium
		}
		return f
	}
	return nil
}
