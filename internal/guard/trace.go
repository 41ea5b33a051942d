package guard

import (
	"fmt"
	"slices"
	"strings"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/ledger"
	"cikada/internal/state"
)

// Trace is the path from sources, through the entries that they left, to an action that was held.
type Trace struct {
	ID      string        `json:"id"`
	Status  ledger.Status `json:"status"`
	Summary string        `json:"summary"`
	By      cik.Actor     `json:"by"`
	// Entries are in memory now, and each says where it came from.
	Entries []state.Entry `json:"entries"`
	// Direct says where those arguments came from that no entry explains.
	Direct []string `json:"direct"`
}

// Trace follows a hold of effects back, whether or not it still waits.
func (g *Guard) Trace(id string) (trace Trace, err error) {
	err = g.update(func(tx *ledger.Tx, s scene) error {
		found, err := findHold(tx, id)
		if err != nil {
			return err
		}
		if found.Type != ledger.EffectHold {
			return fmt.Errorf("hold %s is not an action; `cikada why %[1]s` tells its story", found.ID)
		}
		attempts := bodies[card.Action](tx, tx.Items(found.ID, ledger.Waiting))
		if len(attempts) == 0 { // a verdict drops what was held
			for _, record := range tx.RecordsOfItems(found) {
				attempts = append(attempts, card.ActionOf(record.Effects))
			}
		}
		effects := card.Effects(attempts...)
		trace = s.traceOf(tx, found, effects, s.trailOf(tx, found, runOf(tx, found.By), effects))
		return nil
	})
	return trace, err
}

func (s scene) traceOf(tx *ledger.Tx, held ledger.Hold, effects []cik.Effect, behind trail) Trace {
	trace := Trace{ID: held.ID, Status: held.Status, By: held.By, Summary: card.Summarise(card.ActionOf(effects)), Direct: slices.Clone(behind.lines)}
	for i, source := range behind.entries {
		trace.Direct = slices.DeleteFunc(trace.Direct, func(line string) bool { return strings.HasSuffix(line, source.Story) })
		if slices.Index(behind.entries, source) == i {
			entries, _ := s.workspace(held.Workspace).BlameSome(tx, source.File, func(said string) bool { return said == source.Text }, 0, 1)
			trace.Entries = append(trace.Entries, entries...)
		}
	}
	return trace
}
