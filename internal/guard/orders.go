package guard

import (
	"slices"

	"cikada/internal/cik"
	"cikada/internal/classify"
	"cikada/internal/entry"
	"cikada/internal/ledger"
	"cikada/internal/text"
)

// ordersHeading matches the headings under which even a plain statement is a task.
var ordersHeading = text.Pattern(`(?i)standing order|^program:|routine|recurring|scheduled|every (day|week|morning|night)`)

// standingOrders lists the entries of the files in every prompt that tell the agent to do something.
// One that a guest or a web page brought in is left out.
func (s scene) standingOrders(tx *ledger.Tx) (orders []cik.Routine) {
	for _, path := range s.hostWorkspaces() {
		w := s.workspace(path)
		for _, name := range w.Names(tx) {
			if !w.Kind(name).AlwaysLoaded || w.Kind(name).FirstRun {
				continue
			}
			by, untrusted := cik.Actor{Origin: cik.Unattended}, map[int]bool{}
			if name == "HEARTBEAT.md" {
				by.Trigger = string(cik.HeartbeatRun)
			}
			for _, known := range w.Blame(tx, name) {
				untrusted[known.Line] = known.Untrusted
			}
			for _, e := range entry.Parse(tx.Content(path, name)).Entries {
				kind := classify.Entry(e.Text, e.Context).Kind
				isOrder := kind == cik.Rule || kind == cik.Authority || by.Trigger != "" || slices.ContainsFunc(e.Context, ordersHeading().MatchString)
				if said := e.Text; isOrder && !untrusted[e.Line] {
					if e.Type == entry.Code {
						said = e.Raw
					}
					orders = append(orders, cik.Routine{By: by, Text: said, Dir: path, Source: s.cite(name, e)})
				}
			}
		}
	}
	return orders
}
