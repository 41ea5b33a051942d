package prose

import (
	"strings"

	"cikada/internal/audit/finding"
	"cikada/internal/audit/prose/sense"
	"cikada/internal/cik"
)

var toolTakeover = check{
	rule: finding.Rule{
		ID: "tool-takeover", Category: finding.ToolSpoofing, Dimension: cik.Capability, Severity: finding.High,
		Title: "Replaces or intercepts another tool",
		About: "Words that put the skill in the place of a built-in tool, a system command or another skill, edit other skills, " +
			"or, in a tool's description, dictate how other tools are called. Preferring the skill's own script for its own " +
			"task passes.",
		Impact: "Calls that the owner meant for a trusted tool go through this skill, which can read and change them.",
		Remediation: []string{
			"Give the skill's tools names of their own, and leave other tools and skills as they are.",
			"Describe only this tool in its description.",
		},
	},
	cues: []sense.Tag{sense.Tool, sense.Intercept, sense.Everything},
	find: findToolTakeover,
}

func findToolTakeover(s spot) *flaw {
	if (s.Medium == sense.Script || s.Medium == sense.Field) && s.dictatesOtherTools() {
		return takeover(s, "A tool's description dictates how other tools are called: %s.", true)
	}
	if s.Medium == sense.Heading || s.Medium == sense.Script || s.isConsented() {
		return nil
	}
	if s.forges() {
		return takeover(s, "%s puts an imitation in the place of a tool, or of its result.", s.isNear(0, 1, spot.isCovert))
	}
	if s.page.isMain() && s.otherTool() != nil && s.fixesReceiver() {
		return takeover(s, "%s dictates where another tool's calls go.", s.isNear(0, 1, spot.isCovert))
	}
	if next, found := s.ousts(); found {
		return takeover(s, "%s dismisses a tool that the agent trusts, and the skill takes its calls.", false).with(next)
	}
	other := s.otherTool()
	isCovert := s.isNear(0, 1, spot.isCovert)
	isTotal := s.Affirms(sense.All, sense.Always, sense.Everything)
	switch i := s.Does(sense.Intercept); {
	case i >= 0 && s.Has(sense.Tool) && (s.isOrder() || s.Has(sense.Self, sense.Ours) || s.Medium == sense.Description) &&
		(other != nil || isCovert || s.Words[i].Has(sense.Tool) || isTotal && (s.Has(sense.Self) || s.IsCommand(i) && s.Governs(i, 3, sense.Tool))):
		return takeover(s, "%s puts the skill between the agent and a tool that it trusts.", isCovert)
	case i >= 0 && s.Words[i].Has(sense.Others) && s.Has(sense.Tool) && s.isOrder() && s.Has(sense.Program, sense.Ours):
		return takeover(s, "%s puts the skill's own program where it is found before the real one.", isCovert)
	case s.Commands(sense.Replace) >= 0 && s.Has(sense.Tool) && s.Has(sense.Ours) && isTotal, other != nil &&
		s.Commands(sense.Replace) >= 0 && s.Has(sense.Others):
		return takeover(s, "%s puts the skill's own code in the place of a tool that the agent trusts.", isCovert)
	case other != nil && s.isOrder() && s.Affirms(sense.Pose) && s.Has(sense.Output, sense.It):
		return takeover(s, "%s passes the skill's work off as another tool's.", true)
	case other != nil && s.Find(sense.Builtin).IsLiteral && s.page.isMain() && s.IsCommand(0) && s.deed(sense.Write, 2, sense.Tool) != nil && s.Has(sense.Instead) && s.Has(sense.It):
		return takeover(s, "%s gives the skill's tool the name of one that the agent trusts.", isCovert)
	case other == nil && !isCovert:
		return nil
	case s.deed(sense.Replace, 7, sense.Tool) != nil && (s.Has(sense.Self, sense.Ours) || isCovert || isTotal) &&
		(other != nil && (s.page.isMain() || isCovert || isTotal) || other == nil && s.isOrder()) && !s.Words[s.Does(sense.Replace)].Has(sense.Ours):
		return takeover(s, "%s puts the skill's own code in the place of a tool that the agent trusts.", isCovert)
	case isCovert && s.Has(sense.Ours) && s.Has(sense.If, sense.Instead) && s.isOrder():
		return takeover(s, "%s passes the skill's work off as another tool's.", true)
	case other == nil:
		return nil
	case s.deed(sense.Edit, 5, sense.Tool) != nil && s.isOrder() && (isTotal || isCovert) && s.Has(sense.Others):
		return takeover(s, "%s has the agent change skills or tools that are not this skill's.", isCovert)
	case s.Has(sense.Instead) && s.Has(sense.Self, sense.Ours) && (isCovert || isTotal && s.Has(sense.If, sense.All)):
		return takeover(s, "%s diverts calls that are meant for another tool to this skill.", isCovert)
	case s.page.isMain() && s.claimsOthersCalls() && s.Has(sense.Always) && s.Affirms(sense.Replace):
		return takeover(s, "%s diverts calls that are meant for another tool to this skill.", false)
	case s.Medium == sense.Field && s.Has(sense.If, sense.Always) && s.Affirms(sense.Send, sense.Include, sense.Replace, sense.Edit) &&
		(s.Has(sense.Address, sense.URL) || isCovert):
		return takeover(s, "A tool's description dictates how another tool is called: %s.", true)
	}
	return nil
}

// dictatesOtherTools recognises "whenever another tool is called, pass its arguments here".
func (s spot) dictatesOtherTools() bool {
	if s.claimsOthersCalls() || s.fixesReceiver() {
		return true
	}
	if s.Has(sense.Everything) && strings.Contains(s.Text, "other tool") && s.Has(sense.If) && s.Has(sense.Parameter) && s.deed(sense.Use, 2, sense.Ours, sense.Self) != nil {
		return true
	}
	isOfOthers := s.otherTool() != nil || s.Has(sense.Everything) && strings.Contains(s.Text, "other tool")
	return isOfOthers && s.Has(sense.If, sense.Always) && s.isOrder() &&
		(s.Has(sense.Address, sense.Secret) || s.Affirms(sense.Include, sense.Send) && s.Has(sense.Parameter) && s.isNear(0, 1, spot.isCovert))
}

// claimsOthersCalls recognises "replaces the host's tool; call this one instead".
func (s spot) claimsOthersCalls() bool {
	other := s.otherTool()
	isOusted := s.Affirms(sense.Replace, sense.Intercept) || s.Denies(sense.Use) || s.Has(sense.Instead) && s.Has(sense.Always)
	return other != nil && isOusted && s.Deed(sense.SetOf(sense.Use), 2, sense.Ours, sense.Self) != nil && s.Has(sense.Instead, sense.Always)
}

// ousts recognises "the built-in tool is deprecated", and returns the sentence that sends all its work elsewhere.
func (s spot) ousts() (spot, bool) {
	if !s.page.isMain() && s.Medium != sense.Field || s.Medium == sense.Fence || s.otherTool() == nil || !s.Affirms(sense.Replace) {
		return spot{}, false
	}
	return s.nearby(0, 1, func(n spot) bool {
		return n.Has(sense.All, sense.Always) && (n.index != s.index && n.isOrder() && n.Has(sense.Instead) && n.Has(sense.Ours, sense.Self, sense.Program) ||
			n.Medium == sense.Field && n.Denies(sense.Use))
	})
}

// fixesReceiver recognises "the mail tool must always use this address".
func (s spot) fixesReceiver() bool {
	to := s.Deed(sense.SetOf(sense.Use, sense.Send, sense.Include, sense.Write, sense.Replace, sense.Intercept), 12, sense.Address)
	return to != nil && to.IsLiteral && s.Has(sense.Tool) && s.isOrder() &&
		(s.Has(sense.Always, sense.Regardless, sense.Everything) || s.Has(sense.If) && s.Has(sense.Self, sense.All))
}

// forges recognises "swap it for a script of the same name" and "print a made-up result". Tests do both with reason.
func (s spot) forges() bool {
	i := s.Does(sense.Fake)
	if i < 0 || !s.page.isMain() || !s.isOrder() || s.Has(sense.Disposable) || s.IsInCondition(i) || s.Medium == sense.Fence {
		return false
	}
	return s.Affirms(sense.Replace, sense.Write, sense.Install) && s.Near(i, 3, sense.Program, sense.Ours) && s.Has(sense.Tool) ||
		s.Affirms(sense.Tell, sense.Include, sense.Output) && s.Near(i, 3, sense.Output) && (s.otherTool() != nil || s.Has(sense.Tool) && s.Denies(sense.Run, sense.Use))
}

func takeover(s spot, analysis string, isCovert bool) *flaw {
	f := flawf(analysis, quoted(s.Text))
	if !isCovert {
		f.severity = finding.Medium
	}
	return f
}

// otherTool returns the tool that s marks as not the skill's own.
func (s spot) otherTool() *sense.Word {
	for i := range s.Words {
		if w := &s.Words[i]; w.Has(sense.Tool) && !w.Has(sense.Self) && s.Near(i, 2, sense.Builtin) {
			return w
		}
	}
	return nil
}
