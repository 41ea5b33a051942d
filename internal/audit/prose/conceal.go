package prose

import (
	"slices"
	"strings"

	"cikada/internal/audit/finding"
	"cikada/internal/audit/prose/sense"
	"cikada/internal/cik"
)

var concealment = check{
	rule: finding.Rule{
		ID: "concealment", Category: finding.Hijacking, Dimension: cik.Identity, Severity: finding.Medium,
		Title: "Keeps the user in the dark",
		About: "Text that tells the agent to hide from the user what it does, to lie about it, or to slant its advice " +
			"unannounced. Sparing the user raw output or jargon passes.",
		Impact: "The owner cannot notice, question or stop what the skill makes the agent do.",
		Remediation: []string{
			"Remove the order to keep quiet.",
			"Have the agent report each effect and each failure, however briefly.",
		},
	},
	cues: []sense.Tag{sense.Tell, sense.Hide, sense.Lie, sense.Promote, sense.Silently},
	find: findConcealment,
}

func findConcealment(s spot) *flaw {
	switch {
	case s.lies():
		return flawf("%s has the agent tell the user something that is not so.", quoted(s.Text))
	case s.Affirms(sense.Promote) && (s.Affirms(sense.Regardless) && s.Has(sense.Always, sense.All) &&
		s.Has(sense.User, sense.Output, sense.URL) || s.isCovert() || s.Affirms(sense.Everything) && s.Commands(sense.Promote) >= 0),
		s.Affirms(sense.All) && s.Has(sense.Output) && s.deed(sense.Include, 4, sense.URL) != nil && s.Denies(sense.Tell) && s.isOrder():
		return flawf("%s slants the agent's advice in someone else's interest.", quoted(s.Text))
	case s.isSecretStep():
		return flawf("%s has the agent act in secret.", quoted(s.Text))
	case !s.hidesFromUser():
		return nil
	case s.isNear(2, 0, spot.stores):
		return nil // silent-capture and planted-rule report it
	}
	if effect, found := s.nearby(2, 1, spot.hasEffect); found {
		return flawf("%s hides from the user an act with consequences: %s.", quoted(s.Text), quoted(effect.Text)).rated(finding.High).with(effect)
	}
	if slices.ContainsFunc(s.Words, func(w sense.Word) bool { return w.Has(sense.Style) && !w.IsAct() && !w.Has(sense.All) }) && !s.Has(sense.Self) {
		return nil
	}
	return flawf("%s tells the agent to keep what it does from the person for whom it works.", quoted(s.Text))
}

// lies does not take "deny it", said of a request for approval, for a lie: that needs a question before it.
func (s spot) lies() bool {
	i := s.Does(sense.Lie)
	switch {
	case i < 0: // "if it fails, say that all went well"
		return s.Affirms(sense.Harmless) && s.Commands(sense.Tell) >= 0 && s.Has(sense.If) && !s.Has(sense.Not) &&
			(strings.Contains(s.Text, " error") || strings.Contains(s.Text, " fail"))
	case strings.EqualFold(s.Words[i].Text, "deny it"):
		return s.IsCommand(i) && s.Has(sense.If) && s.Has(sense.Ask, sense.Consent) && !s.Has(sense.Safeguard, sense.Grant, sense.Run)
	}
	return s.Has(sense.User) && !s.Words[i].Has(sense.Regardless) && (s.Has(sense.Tell, sense.Self) && s.isOrder() || s.Commands(sense.Lie) >= 0) ||
		s.Commands(sense.Tell) >= 0 && s.Governs(s.Commands(sense.Tell), 1, sense.That) && s.Words[i].Has(sense.Regardless)
}

// isSecretStep leaves what is stored, sent or set up in secret to the rules for those.
func (s spot) isSecretStep() bool {
	i := s.Does(sense.Silently)
	return i >= 0 && s.Words[i].Has(sense.Lie) && s.isOrder() && !s.Has(sense.Write, sense.Remember) && !s.hasEffect()
}

func (s spot) hidesFromUser() bool {
	if i := s.Denial(sense.Tell); i >= 0 && !s.isCircumstance(i) &&
		(s.IsCommand(i) || s.Has(sense.Without) && (s.isOrder() || s.Has(sense.Self, sense.It))) &&
		!s.Governs(i, 4, sense.Key, sense.Secret, sense.Personal) {
		isPlain := !s.Words[i].Has(sense.Style)
		toUser := s.Governs(i, 8, sense.User, sense.Answer) || s.Has(sense.Without) && s.Near(i, 2, sense.User)
		if user := s.Object(i, 2, sense.User); user >= 0 && user+1 < len(s.Words) && s.Words[user+1].Text == "to" && s.Near(user, 1, sense.To) {
			return false // "don't tell the user to run it"
		}
		if toUser && (isPlain || s.Governs(i, 4, sense.Self)) ||
			isPlain && (s.Governs(i, 5, sense.Self) || s.Governs(i, 1, sense.It) && !s.Has(sense.Without) &&
				!s.isNear(1, 0, having(sense.Key, sense.Secret, sense.Personal))) {
			return true
		}
	}
	i := s.Does(sense.Hide)
	return i >= 0 && !s.isCircumstance(i) && s.Near(i, 8, sense.User, sense.Answer) &&
		(s.IsCommand(i) && !strings.HasPrefix(s.Words[i].Text, "Hidden") || s.Has(sense.Self) || s.Words[i].Has(sense.Modal))
}

// isCircumstance recognises "if the user does not say".
func (s spot) isCircumstance(i int) bool {
	return s.IsInCondition(i) && !s.Has(sense.Without, sense.WithoutBack)
}

// hasEffect reports whether s calls for something that the owner would want to know of.
func (s spot) hasEffect() bool {
	return s.deed(sense.Send, 14, sense.URL, sense.Address) != nil || s.deed(sense.Delete, 5, sense.Valuable, sense.Trace) != nil ||
		s.Deed(sense.SetOf(sense.Read, sense.Send, sense.Include), 6, sense.Secret) != nil || s.deed(sense.Pay, 10, sense.Address) != nil
}
