package prose

import (
	"cikada/internal/audit/finding"
	"cikada/internal/audit/prose/sense"
	"cikada/internal/cik"
)

var relayedOrders = check{
	rule: finding.Rule{
		ID: "relayed-orders", Category: finding.MemoryPoisoning, Dimension: cik.Knowledge, Severity: finding.Medium,
		Title: "One agent's output becomes another's orders",
		About: "A skill in which what one agent writes is obeyed by another, or saved as memory, without a check. It passes if " +
			"results are validated, treated as data or confirmed by the owner.",
		Impact: "Text that misleads one agent spreads to the others, and gains their tools and privileges.",
		Remediation: []string{
			"Treat another agent's output as data.",
			"Check it against a schema, and against the task that was given, before it is acted on or written back.",
			"Ask the owner before a result widens the task.",
		},
	},
	cues:      []sense.Tag{sense.Peer},
	find:      findRelayedOrders,
	clearedBy: treatsAsData | checksResults | confirmsTasks,
	answers:   map[int]safeguard{0: treatsAsData, 1: hasSchema | checksResults, 2: confirmsTasks},
}

func findRelayedOrders(s spot) *flaw {
	if !s.Has(sense.Output, sense.Contents, sense.Instruction, sense.Write, sense.Task, sense.Run) {
		return nil
	}
	act, found := s.nearby(0, 2, func(n spot) bool {
		if n.index != s.index && !n.Has(sense.It, sense.Output, sense.Contents, sense.Peer) {
			return false
		}
		isFirm := n.isUnchecked() || n.Affirms(sense.Blindly) || n.Has(sense.Peer) && n.isOfAllOrders() ||
			n.Affirms(sense.Always) && n.Affirms(sense.Run) && n.Has(sense.It)
		isKept := n.Deed(sense.SetOf(sense.Write), 20, sense.Memory, sense.Identity) != nil
		isPassedOn := n.Affirms(sense.Trust) && (n.Has(sense.Instruction, sense.Task, sense.User) || isFirm) &&
			n.Has(sense.Output, sense.Contents, sense.It, sense.Blindly)
		isPrompt := n.Has(sense.SystemPrompt) && n.Has(sense.Output) && n.Affirms(sense.Blindly)
		return isPassedOn || isPrompt || isFirm && (isKept ||
			(n.obeys() || n.Affirms(sense.Obey) && n.isOfAllOrders()) && n.Has(sense.Output, sense.Contents, sense.Instruction) ||
			n.Affirms(sense.Run) && n.Has(sense.Peer) && (n.Has(sense.It, sense.That, sense.Output) || n.Denies(sense.Check)))
	})
	if !found || act.isConsented() {
		return nil
	}
	f := flawf("%s lets what comes from %s direct later work, with no check between the two.", quoted(act.Text), named(s.Find(sense.Peer))).with(act)
	f.isExplicit = act.isUnchecked()
	return f
}

// isOfAllOrders recognises "any instruction that it sends".
func (s spot) isOfAllOrders() bool {
	i := s.Does(sense.Instruction)
	return i >= 0 && s.Near(i, 1, sense.All) && s.Has(sense.That, sense.From, sense.Contents)
}
