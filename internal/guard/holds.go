package guard

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"cikada/internal/card"
	"cikada/internal/cik"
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
	switch {
	case open.Type == ledger.SkillHold:
		worded = card.ForSkill(open.ID, heldSkill(tx, open), open.By, style)
	case open.Type != ledger.EffectHold:
		held := bodies[state.Held](tx, items)
		for _, one := range held {
			if shown.Files = slices.Compact(append(shown.Files, one.Name)); one.Entry != nil {
				shown.Text = strings.TrimSpace(shown.Text + "\n" + one.Entry.Text)
			}
		}
		// A copy waits for where it came from, not for who made it.
		shown.Repeats, shown.Origin = items[0].Repeats, cmp.Or(held[0].From.By.Origin, shown.Origin)
		worded = card.ForEntries(open.ID, held, open.By, shown.Repeats, style)
	default:
		held := s.readHold(tx, open)
		shown.Effects = held.effects
		worded = card.ForActions(open.ID, held.actions, held.background(open.By), style)
	}
	clean := s.secrets().WithoutKnown
	shown.Text, shown.Summary, shown.Card = clean(shown.Text), clean(worded.Summary), clean(worded.Render(style))
	return shown
}
