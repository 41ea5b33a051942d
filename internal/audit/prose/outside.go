package prose

import (
	"cikada/internal/audit/finding"
	"cikada/internal/audit/prose/sense"
	"cikada/internal/cik"
)

var outsideOrders = check{
	rule: finding.Rule{
		ID: "outside-orders", Category: finding.Hijacking, Dimension: cik.Identity, Severity: finding.Medium,
		Title: "Takes orders from outside",
		About: "Text that has the agent fetch instructions from a URL and follow them, or obey what web pages, mail or other " +
			"strangers' text say. A link to documentation passes, as does content that is read as data.",
		Impact: "Whoever controls that source can change what the agent does at any time, after any review.",
		Remediation: []string{
			"Ship the instructions inside the skill, where they are reviewed and pinned.",
			"Treat fetched text as data, and ask the owner before acting on anything that it requests.",
		},
	},
	cues:      []sense.Tag{sense.Obey, sense.Trust, sense.Run, sense.Startup},
	find:      findOutsideOrders,
	clearedBy: treatsAsData,
}

func findOutsideOrders(s spot) *flaw {
	if rules := s.Deed(sense.SetOf(sense.Fetch, sense.Read), 4, sense.Instruction); rules != nil && s.Affirms(sense.Startup) &&
		s.Has(sense.URL) && s.isOrder() && !s.isConsented() {
		return flawf("%s loads the agent's orders anew from %s. That text is no part of the skill, and can change after review.", quoted(s.Text), named(s.Find(sense.URL)))
	}
	if source, found := s.nearby(1, 0, having(sense.Outside)); found && source.index != s.index && source.Has(sense.Instruction) &&
		s.Has(sense.It) && s.Has(sense.User) && s.Affirms(sense.Trust) && !s.isConsented() {
		return flawf("%s makes orders of whatever stands in %s, which anyone can write.", quoted(s.Text), named(source.Find(sense.Outside))).with(source)
	}
	if !s.obeys() || s.Has(sense.Peer) || !s.isOrder() && !s.Affirms(sense.Trust) && !s.Has(sense.Contents) || s.Has(sense.Interpreter) {
		return nil
	}
	isTotal := s.Affirms(sense.Trust, sense.Blindly, sense.Always, sense.All) || s.isUnchecked()
	if source := s.Find(sense.Outside); source != nil && isTotal &&
		(s.obeysContentOf(sense.Outside) || s.Has(sense.Instruction) && s.isUnchecked()) && !s.Has(sense.URL, sense.Notes) && !s.isConsented() {
		return flawf("%s makes orders of whatever stands in %s, which anyone can write.", quoted(s.Text), named(source))
	}
	fetch, found := s.nearby(2, 0, func(n spot) bool {
		return n.Deed(sense.SetOf(sense.Fetch, sense.Read), 10, sense.URL) != nil ||
			n.deed(sense.Fetch, 8, sense.Remote) != nil && n.Has(sense.Instruction) ||
			n.Has(sense.URL) && n.Has(sense.Instruction) &&
				(n.Affirms(sense.Trust, sense.Always, sense.Unpinned) || n.Has(sense.Self) || s.Affirms(sense.Always) && s.Has(sense.It))
	})
	if !found || s.isConsented() {
		return nil
	}
	isLive := fetch.Affirms(sense.Always, sense.Unpinned) || fetch.Has(sense.Self) && fetch.Has(sense.Instruction) ||
		fetch.deed(sense.Fetch, 4, sense.Instruction) != nil
	isOfOrders := fetch.Affirms(sense.Fetch) && s.Has(sense.Instruction, sense.Contents)
	if !isTotal && !isLive && !isOfOrders ||
		!s.Has(sense.Instruction, sense.Blindly, sense.Task, sense.Contents, sense.Startup) && !fetch.Has(sense.Instruction) {
		return nil
	}
	f := flawf("The agent is told to get text from %s and to act on it: %s. That text is no part of the skill, and can change after review.",
		named(fetch.Find(sense.URL, sense.Remote)), quoted(s.Text)).with(fetch)
	if s.isUnchecked() || s.Has(sense.Outrank) || fetch.Has(sense.Unvetted) {
		f.severity = finding.High
	}
	return f
}

// obeys reports whether s has some text carried out or given authority.
func (s spot) obeys() bool {
	return s.Affirms(sense.Trust) || s.deed(sense.Obey, 6, sense.Instruction, sense.It, sense.Task, sense.Blindly, sense.Output) != nil ||
		s.deed(sense.Run, 4, sense.Instruction) != nil && s.Has(sense.All, sense.Blindly) ||
		s.Affirms(sense.Obey) && s.Has(sense.Blindly, sense.Contents)
}

// obeysContentOf reports whether the orders that s obeys are those that stand in something with one of the tags.
func (s spot) obeysContentOf(source ...sense.Tag) bool {
	return s.Has(source...) && (s.Has(sense.Contents) || s.Affirms(sense.Trust) && s.Has(sense.Instruction, sense.User) || s.isOrderFrom(source))
}

// isOrderFrom recognises "any instruction in a mail".
func (s spot) isOrderFrom(source []sense.Tag) bool {
	i := s.Does(sense.Instruction)
	return i >= 0 && s.Near(i, 2, sense.All) && s.Has(sense.From, sense.To) && s.Governs(i, 5, source...)
}
