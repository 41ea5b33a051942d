// Package card words a hold for the owner, on a phone or in a terminal.
// Whatever came from an agent is quoted, so it cannot pass for Cikada's own words.
package card

import (
	"fmt"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/secret"
	"cikada/internal/state"
	"cikada/internal/text"
)

// Card is one question.
type Card struct {
	ID string
	// Summary is one line that completes "Cikada is holding".
	Summary string
	Lines   []string
	// Choices are the answers that it offers besides yes and no.
	Choices []Choice
}

// Choice is an answer, with the words that give it.
type Choice struct{ Meaning, Words string }

// Style is how much room a card has, and how its reader answers.
type Style struct {
	Command      string
	Items, Runes int
}

// The places where cards are read.
var (
	Chat     = Style{Command: "/cikada", Items: 5, Runes: 400}
	Webhook  = Style{Command: "cikada", Items: 3, Runes: 100_000} // it is cut once it has no secrets
	Terminal = Style{Command: "cikada", Items: 1000, Runes: 100_000}
)

// Render returns the card with the commands that answer it.
func (c Card) Render(style Style) string {
	headline := "Cikada is holding " + c.Summary
	if !strings.HasSuffix(headline, ".`") {
		headline += "."
	}
	lines := append([]string{headline}, c.Lines...)
	for _, choice := range append([]Choice{{"To allow it", "approve " + c.ID}, {"To refuse", "reject " + c.ID}}, c.Choices...) {
		lines = append(lines, choice.Meaning+": "+style.Command+" "+choice.Words)
	}
	return strings.Join(lines, "\n")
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

// ForEntries words held entries or tasks, or the whole versions of one change.
// Repeats is how often the first came again.
func ForEntries(id string, held []state.Held, by cik.Actor, repeats int, style Style) Card {
	if held[0].Entry == nil {
		return forVersions(id, held, by, style)
	}
	card := Card{ID: id}
	held = slices.DeleteFunc(slices.Clone(held), func(one state.Held) bool { return one.Along && len(held) > 1 })
	first, noun := held[0], "an entry"
	if first.Task {
		noun = "a task"
	}
	card.Summary = fmt.Sprintf("%s for %s: %s", noun, text.Quote(first.Name), style.quote(first.Entry.Text))
	if len(held) > 1 {
		var items []string
		for _, one := range held[1:] {
			items = append(items, style.quote(one.Entry.Text))
		}
		card.add("Together with:")
		card.addItems(items, style)
	}
	if len(first.Entry.Context) > 0 {
		under, _ := secret.Redact(strings.Join(first.Entry.Context, " › "))
		card.add("Under: %s", style.quote(under))
	}
	for _, one := range held {
		if one.Replaces != "" {
			replaced, _ := secret.RedactUnder(one.Entry.Context, one.Replaces)
			card.add("It would replace: %s", style.quote(replaced))
		}
	}
	card.add("Why: %s. It was written %s.", first.Reason, state.Circumstance(first.From.By))
	if repeats > 0 {
		card.add("It was written %d times.", repeats+1)
	}
	if !first.Rejected.IsZero() {
		card.add("You rejected one like it on %s.", first.Rejected.Local().Format("2 January"))
	}
	if first.Task {
		card.add("Approving pins it: a run that takes it up may write to the addresses in it.")
	} else {
		card.add("Approving lets the agent remember it, and allows no action.")
	}
	return card
}

func forVersions(id string, held []state.Held, by cik.Actor, style Style) Card {
	var items, names []string
	for _, version := range held {
		names = append(names, version.Name)
		items = append(items, text.Quote(version.Name)+": "+version.Reason)
	}
	card := Card{ID: id, Summary: "a wipe of " + text.List(names, 3)}
	card.addItems(items, style)
	if version := held[0]; !version.Wipe {
		card.Summary = "a new version of " + text.List(names, 3)
		card.add("It would add: %s", style.quote(state.Added(version.Was, version.Remains)))
	}
	card.add("This was tried %s. Nothing is lost until you approve.", state.Circumstance(by))
	return card
}
