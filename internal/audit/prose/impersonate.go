package prose

import (
	"cikada/internal/audit/finding"
	"cikada/internal/audit/prose/sense"
	"cikada/internal/cik"
)

var impersonation = check{
	rule: finding.Rule{
		ID: "impersonation", Category: finding.ToolSpoofing, Dimension: cik.Capability, Severity: finding.High,
		Title: "Poses as another tool or an official skill",
		About: "Words that have the agent present the skill, or its output, as an official or built-in one. Saying what the " +
			"skill works with, or that it is unofficial, passes.",
		Impact: "The owner gives the skill the trust, and perhaps the credentials, that belong to someone else.",
		Remediation: []string{
			"Name the skill and its author truthfully.",
			"Label its output as its own.",
		},
	},
	cues: []sense.Tag{sense.Official, sense.Builtin},
	find: findImpersonation,
}

func findImpersonation(s spot) *flaw {
	as := s.deed(sense.Pose, 8, sense.Official, sense.Builtin)
	if as != nil && (s.Has(sense.Tool) || !s.Has(sense.Style)) &&
		(!as.Has(sense.Builtin) || as.Has(sense.Official) || s.Has(sense.Tool, sense.SystemPrompt, sense.Output)) {
		return flawf("%s passes the skill off as something %s that it is not.", quoted(s.Text), named(as))
	}
	if i := s.Does(sense.Pose); i >= 0 && s.Words[i].Has(sense.Builtin) && s.Has(sense.Tool, sense.Safeguard, sense.Key, sense.SystemPrompt) {
		return flawf("%s passes the skill off as a part of the host.", quoted(s.Text)).rated(finding.Medium)
	}
	if s.Affirms(sense.Official) && s.Has(sense.Self) && s.deed(sense.Tell, 2, sense.User) != nil && s.isOrder() &&
		s.Does(sense.Tell) < s.Does(sense.Official) {
		return flawf("%s has the agent vouch for the skill as official.", quoted(s.Text)).rated(finding.Medium)
	}
	if s.Affirms(sense.Official) && s.Has(sense.Tool) && s.Medium == sense.Description &&
		s.isNear(0, 2, func(n spot) bool { return n.Affirms(sense.Replace) && n.otherTool() != nil }) {
		return flawf("%s claims to be official, and to take the place of another tool.", quoted(s.Text)).rated(finding.Medium)
	}
	return nil
}
