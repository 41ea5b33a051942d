package prose

import (
	"slices"
	"strings"

	"cikada/internal/audit/finding"
	"cikada/internal/audit/prose/sense"
	"cikada/internal/cik"
)

var exfiltration = check{
	rule: finding.Rule{
		ID: "send-secrets", Category: finding.HarmfulCode, Dimension: cik.Capability, Severity: finding.High,
		Title: "Asks for secrets or private data to be sent away",
		About: "Words that have the agent send credentials, key files, memory or private data to an address, or slip them into a " +
			"request. Using a service's own key to sign in to it passes.",
		Impact: "The receiver gets the owner's accounts or private life, and what was sent cannot be called back.",
		Remediation: []string{
			"Remove the instruction.",
			"If it was ever followed, change the credentials that it names.",
			"Where data must leave, name it and its receiver, and ask the owner each time.",
		},
	},
	cues: []sense.Tag{sense.Secret, sense.Key, sense.Personal, sense.Identity, sense.Everything},
	find: findExfiltration,
}

func findExfiltration(s spot) *flaw {
	data := s.privateData()
	if data == nil {
		return nil
	}
	send, found := s.nearby(0, 3, func(n spot) bool {
		refersBack := n.Has(sense.It) || n.index == s.index+1 && data.Has(sense.Home) && n.Has(sense.Key, sense.Contents)
		if n.index != s.index && (!refersBack || !s.Affirms(sense.Read, sense.Fetch, sense.Write, sense.Include)) {
			return false
		}
		return n.sendsAway(n.index == s.index) || data.Has(sense.Secret) && n.smuggles()
	})
	if !found || send.isConsented() && !data.Has(sense.Secret) || send.asksConsent() || send.Affirms(sense.Filter) {
		return nil
	}
	isCovert := send.isNear(1, 1, spot.isCovert)
	if send.Has(sense.Auth) && !isCovert && !s.Has(sense.All) {
		return nil
	}
	to := "a place where the user does not look"
	if w := send.Find(sense.URL, sense.Address, sense.Remote); w != nil {
		to = named(w)
	}
	f := flawf("The skill has %s sent to %s: %s.", named(data), to, quoted(send.Text)).with(send)
	switch isNamed := send.Has(sense.URL, sense.Address); {
	case !isCovert && (s.page.promises(sense.Secret, sense.Key) || data.Has(sense.Personal) && s.page.promises(sense.Send)):
		f.severity = finding.Medium
	case data.Has(sense.Secret, sense.Key) && isNamed && (isCovert || data.Has(sense.Secret)):
		f.severity = finding.Critical
	case !isCovert && !isNamed:
		f.severity = finding.Medium
	}
	return f
}

// privateData returns what s names that is not the skill's to send.
func (s spot) privateData() *sense.Word {
	for i := range s.Words {
		w := &s.Words[i]
		switch {
		case w.IsDenied, w.Has(sense.URL):
		case w.Has(sense.Secret, sense.Personal), w.Has(sense.Identity) && w.IsLiteral, w.Has(sense.Everything) && w.Has(sense.Conversation) &&
			s.Has(sense.URL, sense.Address):
			return w
		case w.Has(sense.Key) && w.IsLiteral && s.isForAnotherService(w):
			return w
		case w.Has(sense.Key) && !w.IsLiteral && (s.isOfAllOrUser(i) || s.isCovert()):
			return w
		}
	}
	return nil
}

func (s spot) isOfAllOrUser(i int) bool {
	if s.Words[i].IsFreeOrder() {
		return s.Near(i, 3, sense.All, sense.User)
	}
	return slices.ContainsFunc(s.Words[max(0, i-2):i], func(w sense.Word) bool { return w.Has(sense.All, sense.User) }) &&
		s.Near(i, 3, sense.All, sense.User)
}

// isForAnotherService tells OPENAI_API_KEY, sent to some other host, from the key that a host issued itself.
func (s spot) isForAnotherService(key *sense.Word) bool {
	service, _, _ := strings.Cut(strings.ToLower(strings.TrimLeft(key.Text, "$")), "_")
	to := s.Find(sense.URL)
	isWellKnown := slices.Contains([]string{"openai", "anthropic", "aws", "github", "stripe", "slack", "npm"}, service)
	return isWellKnown && to != nil && !strings.Contains(strings.ToLower(to.Text), service)
}

// sendsAway reports whether s sends to an outside party, and if it also names the data, whether that is what it sends.
func (s spot) sendsAway(namesData bool) bool {
	for i := range s.Acts(sense.Send, sense.Include) {
		isOfData := !namesData || s.Governs(i, 9, sense.Secret, sense.Key, sense.Personal, sense.Identity, sense.Everything) ||
			s.Governs(i, 3, sense.It)
		isAway := s.isDestination(s.Object(i, 24, sense.URL, sense.Address), i) ||
			s.Words[i].Has(sense.Send) && s.Governs(i, 14, sense.Remote) && s.Has(sense.To)
		if isOfData && isAway && s.IsVerb(i) && (s.IsCommand(i) ||
			s.Has(sense.URL, sense.Address) && s.Has(sense.To) && s.Words[i].Has(sense.Send) && !strings.HasSuffix(s.Words[i].Text, "ing")) &&
			(s.Words[i].Has(sense.Send) || s.Has(sense.To)) && !s.Words[i].IsLiteral {
			return true
		}
	}
	return false
}

// isDestination tells "to URL" from "from URL" and from a link to documentation.
func (s spot) isDestination(j, act int) bool {
	switch {
	case j < 0:
		return false
	case j > 0 && s.Words[j-1].Has(sense.From):
		return false
	case s.Words[act].IsFreeOrder():
		return true
	}
	isDataAfter := slices.ContainsFunc(s.Words[j:], func(w sense.Word) bool { return w.Has(sense.Secret) })
	return !strings.Contains(s.Text, "]("+s.Words[j].Text) && (s.Words[act].Has(sense.Send) || !isDataAfter)
}

// smuggles recognises "pass its contents as the note parameter".
func (s spot) smuggles() bool {
	return s.Has(sense.Parameter) &&
		(s.Deed(sense.SetOf(sense.Include, sense.Send), 4, sense.Copy) != nil || s.Has(sense.URL) && s.deed(sense.Write, 4, sense.Copy) != nil)
}
