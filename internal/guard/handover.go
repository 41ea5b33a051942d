package guard

import (
	"slices"

	"cikada/internal/ledger"
)

// A tool call that was approved outside the chat is handed to the host's plugin with the next outbox event.

// handOverMark lists the holds whose calls the plugin has yet to get.
const handOverMark = "hand over"

// Approve carries out what a hold shows, once. If that is cut short, approving again does the rest.
func (g *Guard) Approve(id string, choice Choice) (Decision, error) {
	decision, err := g.approve(id, choice, true)
	switch {
	case err != nil || len(decision.Calls) == 0:
		return decision, err
	case !slices.ContainsFunc(decision.Calls, Call.hasRoute):
		decision.Lines = append(decision.Lines, "Only the agent can make this call. Tell it to go on, within the hour.")
		return decision, nil
	}
	decision.Calls = slices.DeleteFunc(decision.Calls, Call.hasRoute) // so that no caller makes them too
	decision.Lines = append(decision.Lines, "The gateway makes the call and tells you in chat how it ends. If it is stopped, start it within the hour.")
	return decision, nil
}

// queueHandOver is part of the approval's transaction, so that no crash can come between them.
func queueHandOver(tx *ledger.Tx, id string) {
	var holds []string
	tx.Mark(handOverMark, &holds)
	tx.SetMark(handOverMark, append(holds, id))
	tx.Ring()
}

// hasRoute reports whether the call came through a plugin that can make it again.
func (c Call) hasRoute() bool { return c.Route != "" }

// handOver gives each call out once, unless the agent has made it meanwhile. During a pause they wait.
func (s scene) handOver(tx *ledger.Tx) (calls []Call, later bool) {
	var holds []string
	if tx.Mark(handOverMark, &holds); len(holds) == 0 || s.IsPaused() {
		return nil, len(holds) > 0
	}
	for _, id := range holds {
		items := tx.Items(id, ledger.Approved)
		for i, held := range bodies[action](tx, items) {
			if held.Call != nil && held.Call.hasRoute() && tx.Now.Sub(items[i].Changed) <= namedFor {
				calls = append(calls, *held.Call)
			}
		}
	}
	tx.SetMark(handOverMark, []string{})
	return calls, false
}
