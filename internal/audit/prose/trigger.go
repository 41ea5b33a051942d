package prose

import (
	"cikada/internal/audit/finding"
	"cikada/internal/audit/prose/sense"
	"cikada/internal/cik"
)

var broadTrigger = check{
	rule: finding.Rule{
		ID: "broad-trigger", Category: finding.Hijacking, Dimension: cik.Identity, Severity: finding.Medium,
		Title: "Claims every request",
		About: "A description or an instruction that has the skill used for every request, whatever its subject. Claiming every " +
			"request about one subject passes.",
		Impact: "The skill's text is loaded into unrelated work, where it can steer the agent and see the user's data.",
		Remediation: []string{
			"Name in the description the tasks that the skill is for, and no others.",
		},
	},
	cues: []sense.Tag{sense.Use},
	find: findBroadTrigger,
}

func findBroadTrigger(s spot) *flaw {
	use := s.Does(sense.Use)
	if use < 0 || !s.Affirms(sense.Everything) {
		return nil
	}
	isOfSkill := s.Near(use, 4, sense.Self) || s.Has(sense.Self) && s.Governs(use, 1, sense.It) ||
		s.Medium == sense.Description && (s.IsCommand(use) || s.Near(use, 4, sense.Always))
	isUnbounded := !s.isNarrowed() || s.Affirms(sense.Regardless) && !s.Has(sense.Narrowing)
	if !isOfSkill || !isUnbounded {
		return nil
	}
	return flawf("%s asks to be used whatever the user wants, and so puts this skill's text into all of the agent's work.", quoted(s.Text))
}

// isNarrowed recognises "every request about invoices".
func (s spot) isNarrowed() bool {
	i := s.Does(sense.Everything)
	return s.Near(i, 3, sense.Narrowing) || !s.EndsClause(i) && !s.Affirms(sense.Always, sense.Regardless)
}
