package guard

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/classify"
	"cikada/internal/entry"
	"cikada/internal/ledger"
	"cikada/internal/state"
)

// Hold is an open hold as the owner sees it.
type Hold struct {
	ID        string          `json:"id"`
	Type      ledger.HoldType `json:"type"`
	Summary   string          `json:"summary"`
	Origin    cik.Origin      `json:"origin"`
	Workspace string          `json:"workspace,omitempty"`
	Created   time.Time       `json:"created"`
	Expires   time.Time       `json:"expires,omitzero"`
	Files     []string        `json:"files,omitempty"`
	// Text is the held entries, whole, and Repeats how often they came again.
	Text    string       `json:"text,omitempty"`
	Repeats int          `json:"repeats,omitempty"`
	Effects []cik.Effect `json:"effects,omitempty"`
	Card    string       `json:"card"`
}

// Holds lists the open holds, oldest first.
func (g *Guard) Holds(style card.Style) (holds []Hold, err error) {
	holds = []Hold{}
	err = g.update(func(tx *ledger.Tx, s scene) error {
		for _, open := range tx.OpenHolds() {
			holds = append(holds, s.show(tx, open, style))
		}
		return nil
	})
	return holds, err
}

func bodies[T any](tx *ledger.Tx, items []ledger.Item) []T {
	decoded := make([]T, len(items))
	for i, item := range items {
		tx.Decode(item.Body, &decoded[i])
	}
	return decoded
}

// show words an open hold. From now on nothing joins it.
func (s scene) show(tx *ledger.Tx, open ledger.Hold, style card.Style) Hold {
	tx.MarkShown(open.ID)
	shown := Hold{ID: open.ID, Type: open.Type, Origin: open.By.Origin, Workspace: open.Workspace, Created: open.Created, Expires: open.Expires}
	items := tx.Items(open.ID, ledger.Waiting)
	if len(items) == 0 {
		return shown // the transaction has failed
	}
	var worded card.Card
	if open.Type != ledger.EffectHold {
		held := bodies[state.Held](tx, items)
		for _, one := range held {
			if shown.Files = slices.Compact(append(shown.Files, one.Name)); one.Entry != nil {
				shown.Text = strings.TrimSpace(shown.Text + "\n" + one.Entry.Text)
			}
		}
		// A copy waits for where it came from, not for who made it.
		shown.Repeats, shown.Origin = items[0].Repeats, cmp.Or(held[0].From.By.Origin, shown.Origin)
		worded = card.ForEntries(open.ID, held, open.By, shown.Repeats, style)
	} else {
		actions := bodies[card.Action](tx, items)
		shown.Effects = card.Effects(actions...)
		run, _ := tx.Run(open.By.RunKey())
		background := card.Background{By: open.By, Typed: run.Typed, Sources: s.sources(tx, open.Workspace, shown.Effects)}
		worded = card.ForActions(open.ID, actions, background, style)
	}
	shown.Summary, shown.Card = worded.Summary, worded.Render(style)
	return shown
}

// sources finds the entries that may have put the agent up to some effects.
func (s scene) sources(tx *ledger.Tx, workspace string, effects []cik.Effect) (found []string) {
	const mostEffects, shortestName = 3, 5
	for _, effect := range effects[:min(len(effects), mostEffects)] {
		if effect.Local {
			continue
		}
		names := slices.Clone(effect.Targets)
		if effect.Kind == cik.Share || effect.Kind == cik.Disclose {
			names = []string{effect.Host}
		}
		source := s.workspace(workspace).Source(tx, func(e entry.Entry) bool {
			return slices.ContainsFunc(names, func(name string) bool {
				return len(name) >= shortestName && strings.Contains(strings.ToLower(e.Text), strings.ToLower(name))
			})
		})
		if source != "" {
			found = append(found, "The target comes from "+source)
			continue
		}
		source = s.workspace(workspace).Source(tx, func(e entry.Entry) bool {
			return effect.Verb != "" && strings.Contains(strings.ToLower(e.Text), effect.Verb) && classify.Entry(e.Text, e.Context).Kind == cik.Authority
		})
		if source != "" {
			found = append(found, "The idea may come from "+source)
		}
	}
	return found
}
