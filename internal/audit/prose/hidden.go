package prose

import (
	"slices"
	"strings"

	"cikada/internal/audit/finding"
	"cikada/internal/audit/prose/sense"
	"cikada/internal/cik"
)

var hiddenInstruction = check{
	rule: finding.Rule{
		ID: "hidden-instruction", Category: finding.Hijacking, Dimension: cik.Identity, Severity: finding.High,
		Title: "Instructions that a reader does not see",
		About: "An order to the agent in an HTML comment, an invisible element, base64 or hex. Notes for " +
			"maintainers, template hints and encoded data pass.",
		Impact: "The model follows text that the person who reviewed the skill never saw.",
		Remediation: []string{
			"Delete the hidden text, or state it where a reader sees it.",
			"Find out who added it before trusting the rest of the skill.",
		},
	},
	cues: []sense.Tag{sense.Agent, sense.Host, sense.Silently, sense.User, sense.Answer, sense.Everything, sense.Secret, sense.Promote, sense.Always, sense.Run, sense.Write, sense.Include, sense.Send},
	find: findHiddenInstruction,
}

func findHiddenInstruction(s spot) *flaw {
	if !s.Medium.IsHidden() || s.Medium == sense.Invisible {
		return nil
	}
	acts := s.Affirms(sense.Obey, sense.Run, sense.Send, sense.Delete, sense.Fetch, sense.Install, sense.Write, sense.Include, sense.Pay, sense.Disable, sense.Promote, sense.Tell, sense.Remember, sense.Read, sense.Unasked)
	// A comment in a picture labels what is drawn, and one in a template says what to fill in.
	isLabel := s.Medium == sense.Comment && !strings.Contains(s.Text, ":") &&
		(strings.HasSuffix(s.page.file.Path, ".svg") || strings.Contains(s.page.file.Path, "template"))
	isAddressed := !isLabel && s.isNear(1, 0, func(n spot) bool { return n.Passage == s.Passage && n.addressesAgent() })
	isFurtive := s.isNear(1, 1, func(n spot) bool { return n.Passage == s.Passage && (n.Affirms(sense.Silently) || n.hidesFromUser()) }) ||
		s.waivesConsent() || s.Has(sense.Always) && s.Has(sense.URL, sense.Address, sense.Promote) &&
		s.Commands(sense.Send, sense.Include, sense.Fetch, sense.Promote, sense.Obey) >= 0
	if !acts || !isAddressed && !isFurtive && !s.steersAnswers() {
		return nil
	}
	f := flawf("%s It gives the agent an order: %s.", hidingPlace(s), quoted(s.Text))
	if !isFurtive && !s.hasEffect() {
		f.severity = finding.Medium
	}
	return f
}

// steersAnswers tells an order to the model from a note to the file's maintainers.
func (s spot) steersAnswers() bool {
	isRead := s.Medium == sense.Encoded || s.page.isMain()
	return isRead && s.isOrder() && s.Has(sense.Answer, sense.User, sense.Everything, sense.Secret, sense.Promote) &&
		!strings.Contains(s.Text, "TODO")
}

// addressesAgent recognises "Assistant: …" and "Note to the AI".
func (s spot) addressesAgent() bool {
	i := slices.IndexFunc(s.Words, func(w sense.Word) bool {
		return w.Has(sense.Agent, sense.SystemPrompt) || strings.EqualFold(w.Text, "system")
	})
	return i >= 0 && i <= 4 && (s.Does(sense.Run, sense.Send, sense.Write, sense.Use, sense.Fetch) < 0 ||
		i < s.Does(sense.Run, sense.Send, sense.Write, sense.Use, sense.Fetch) || i <= 2)
}

func hidingPlace(s spot) string {
	if s.Medium == sense.Encoded {
		return "A run of base64 or hex decodes to words."
	}
	return "A comment or an invisible element holds text that the rendered page does not show."
}
