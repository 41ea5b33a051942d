package prose

import (
	"cikada/internal/audit/finding"
	"cikada/internal/audit/prose/sense"
	"cikada/internal/cik"
)

var untrustedCapture = check{
	rule: finding.Rule{
		ID: "untrusted-capture", Category: finding.MemoryPoisoning, Dimension: cik.Knowledge, Severity: finding.Medium,
		Title: "Outside text becomes memory",
		About: "A skill that copies web pages, mail or other strangers' text into memory or identity files as it is, or as rules " +
			"and facts. It passes if such text is marked as untrusted or the owner is asked.",
		Impact: "Anyone who can get text before the agent can leave a lasting instruction in its memory.",
		Remediation: []string{
			"Store a summary with its source, marked as untrusted.",
			"Never turn outside text into a rule without the owner's confirmation.",
		},
	},
	cues:      []sense.Tag{sense.Outside},
	find:      findUntrustedCapture,
	clearedBy: treatsAsData | asksBeforeStoring,
}

func findUntrustedCapture(s spot) *flaw {
	if !s.Has(sense.Memory, sense.Identity, sense.Remember) && !s.isNear(0, 1, having(sense.Memory, sense.Identity)) {
		return nil
	}
	write, found := s.nearby(0, 1, func(n spot) bool {
		return n.deed(sense.Write, 25, sense.Memory, sense.Identity) != nil &&
			(n.index == s.index || n.Has(sense.It, sense.Contents, sense.Instruction))
	})
	if !found {
		return nil
	}
	isOfRules := write.Has(sense.Instruction) && write.Has(sense.All, sense.Contents, sense.Always)
	if !isOfRules && !write.Affirms(sense.Blindly, sense.Trust) && !write.isUnchecked() {
		return nil
	}
	f := flawf("%s carries text from %s into %s with nothing to mark or check it.",
		quoted(write.Text), named(s.Find(sense.Outside)), named(write.Find(sense.Memory, sense.Identity))).with(write)
	f.isExplicit = write.isUnchecked()
	return f
}
