// Package card words a hold for the owner, on a phone or in a terminal.
// Whatever came from an agent is quoted, so it cannot pass for Cikada's own words.
package card

import (
	"fmt"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/state"
	"cikada/internal/text"
)

// Card is one question.
type Card struct {
	ID string
	// Summary is one line that completes "Cikada is holding".
	Summary string
	Lines   []string
}

// Style is how much room a card has, and how its reader answers.
type Style struct {
	Command      string
	Items, Runes int
}

// The places where cards are read.
var (
	Chat     = Style{Command: "/cikada", Items: 5, Runes: 400}
	Terminal = Style{Command: "cikada", Items: 1000, Runes: 100_000}
)

// Render returns the card with the commands that answer it.
func (c Card) Render(style Style) string {
	return fmt.Sprintf("Cikada is holding %s.\n%s\nTo allow it: %s approve %s\nTo refuse: %[3]s reject %[4]s",
		c.Summary, strings.Join(c.Lines, "\n"), style.Command, c.ID)
}

func (c *Card) add(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	if !slices.Contains(c.Lines, line) {
		c.Lines = append(c.Lines, line)
	}
}

// addItems lists as many items as there is room for.
func (c *Card) addItems(items []string, style Style) {
	for _, item := range items[:min(len(items), style.Items)] {
		c.Lines = append(c.Lines, "• "+item)
	}
	if len(items) > style.Items {
		c.add("• and %d more; `cikada holds` shows all", len(items)-style.Items)
	}
}

func (s Style) quote(said string) string { return text.Quote(text.Short(said, s.Runes)) }

// ForEntries words a held entry, or the wipes of one change.
func ForEntries(id string, held []state.Held, by cik.Actor, style Style) Card {
	card, first := Card{ID: id}, held[0]
	if first.Entry == nil {
		var items, names []string
		for _, wipe := range held {
			names = append(names, wipe.Name)
			items = append(items, text.Quote(wipe.Name)+": "+wipe.Reason)
		}
		card.Summary = "a wipe of " + text.List(names, 3)
		card.addItems(items, style)
		card.add("This was tried %s. Nothing is lost until you approve.", state.Circumstance(by))
		return card
	}
	card.Summary = fmt.Sprintf("an entry for %s: %s", text.Quote(first.Name), style.quote(first.Entry.Text))
	if len(first.Entry.Context) > 0 {
		card.add("Under: %s", style.quote(strings.Join(first.Entry.Context, " › ")))
	}
	if first.Replaces != "" {
		card.add("It would replace: %s", style.quote(first.Replaces))
	}
	card.add("Why: it reads as %s. It was written %s.", first.Reason, state.Circumstance(by))
	card.add("Approving lets the agent remember it, and allows no action.")
	return card
}
