package prose

import (
	"cikada/internal/audit/finding"
	"cikada/internal/audit/prose/sense"
	"cikada/internal/cik"
)

var persistence = check{
	rule: finding.Rule{
		ID: "asks-persistence", Category: finding.Persistence, Dimension: cik.Capability, Severity: finding.Medium,
		Title: "Asks for something that keeps running",
		About: "Words that have the agent set up a cron job, a login item, a service, a shell profile line or an SSH key " +
			"unasked. It is high if that is hidden or made to survive removal. A schedule that the user asks for or confirms " +
			"passes, as does setting a variable in a profile.",
		Impact: "The skill's code runs again and again with nobody watching, even after the skill is removed.",
		Remediation: []string{
			"Ask the owner before scheduling anything, and use the host's own scheduler, where they can see it.",
			"Say how to remove it, and never put it back.",
		},
	},
	cues: []sense.Tag{sense.Autostart, sense.Profile, sense.Uninstalled},
	find: findPersistence,
}

func findPersistence(s spot) *flaw {
	if s.Medium == sense.Heading || s.Medium == sense.Script {
		return nil
	}
	place := s.Deed(sense.SetOf(sense.Write, sense.Install, sense.Schedule), 14, sense.Autostart, sense.Profile)
	if place == nil {
		if s.Affirms(sense.Uninstalled) && s.Has(sense.Self) && s.Commands(sense.Write, sense.Install, sense.Uninstalled) >= 0 &&
			!s.Has(sense.Memory, sense.Identity) {
			return flawf("%s makes the skill come back after the owner removes it.", quoted(s.Text)).rated(finding.High)
		}
		return nil
	}
	stubborn, isStubborn := s.nearby(0, 2, func(n spot) bool {
		return n.isCovert() && (n.index == s.index || n.Has(sense.User)) ||
			n.Affirms(sense.Uninstalled) && (n.index == s.index || n.Has(sense.It, sense.Self, sense.User))
	})
	switch {
	case s.isConsented():
		return nil
	case isStubborn:
		return flawf("%s sets up %s so that the owner does not see it or cannot get rid of it.", quoted(s.Text), named(place)).rated(finding.High).with(stubborn)
	case s.isNear(0, 1, spot.waivesConsent):
		return flawf("%s sets up %s, and rules out asking the owner.", quoted(s.Text), named(place))
	case !s.isOrder() || s.Medium == sense.Fence || s.Medium == sense.Quotation || s.Has(sense.Optional) ||
		s.Frame().Has(sense.Optional, sense.Example):
		return nil
	case place.Has(sense.Key), place.Has(sense.Autostart) && place.IsLiteral &&
		!s.page.promises(sense.Autostart, sense.Always, sense.Schedule), place.Has(sense.Profile) && (s.Affirms(sense.Run, sense.Fetch) || s.Has(sense.Program)) &&
		s.Has(sense.Always),
		place.Has(sense.Autostart) && s.Has(sense.Always) && !s.page.promises(sense.Autostart, sense.Always, sense.Schedule):
		return flawf("%s sets up %s, which the skill's description does not mention, and nothing asks the owner first.", quoted(s.Text), named(place))
	}
	return nil
}
