package web

import (
	"context"
	"errors"
	"fmt"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/erase"
	"cikada/internal/guard"
)

type answer struct {
	IDs []string
	// Verdict is "approve", "always", "reject" or "remove".
	Verdict string
	// As makes a contact of an approved message's recipient.
	As string
	// Bind saves that the keys of an approved disclosure belong at its host.
	Bind bool
}

type outcome struct {
	guard.Decision
	Error string `json:"error,omitempty"`
}

// decide goes on past a hold that fails.
func decide(g *guard.Guard, asked answer) (outcomes []outcome, err error) {
	act, known := map[string]func(string, guard.Choice) (guard.Decision, error){
		"approve": g.Approve, "always": g.Approve, "reject": g.Reject, "remove": g.Reject}[asked.Verdict]
	if !known {
		return nil, fmt.Errorf("%q is no answer; give approve, always, reject or remove", asked.Verdict)
	}
	if (asked.As != "" || asked.Bind) && (len(asked.IDs) != 1 || asked.Verdict == "reject" || asked.Verdict == "remove") {
		return nil, errors.New("a name or a binding goes with the approval of one hold")
	}
	for _, id := range asked.IDs {
		decision, err := act(id, guard.Choice{Always: asked.Verdict == "always", As: asked.As, Bind: asked.Bind, Remove: asked.Verdict == "remove"})
		done := outcome{Decision: decision, Error: messageOf(err)}
		done.Calls = nil // they may hold secrets
		outcomes = append(outcomes, done)
	}
	return outcomes, nil
}

func messageOf(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

type forgotten struct {
	guard.Forgetting
	// Matches counts the entries, of which only the first are sent. Error is of the places that failed.
	Matches int    `json:"matches"`
	Error   string `json:"error,omitempty"`
}

func (d Desk) forget(ctx context.Context, g *guard.Guard, asked forgetting) (forgotten, error) {
	phrase, err := erase.NewPhrase(asked.Phrase)
	if err != nil {
		return forgotten{}, err
	}
	found, err := g.Forget(ctx, phrase, d.Stores, asked.Erase)
	if err != nil && len(found.Reached)+len(found.Unreached) == 0 {
		return forgotten{}, err
	}
	matches := len(found.Entries)
	found.Entries = found.Entries[:min(matches, pageSize)]
	return forgotten{found, matches, messageOf(err)}, nil
}

type listedGrant struct {
	guard.Grant
	Use string `json:"use"`
}

func grants(g *guard.Guard) (listed []listedGrant, err error) {
	all, err := g.Grants()
	for _, grant := range all {
		listed = append(listed, listedGrant{grant, card.UseOf(grant.Grant, false)})
	}
	return listed, err
}

func (d Desk) addGrant(g *guard.Guard, typed GrantForm) (guard.Grant, error) {
	grant, err := d.ParseGrant(typed)
	if err != nil {
		return guard.Grant{}, err
	}
	return g.AddGrant(grant)
}

func addContact(g *guard.Guard, typed cik.Contact) (cik.Contact, error) {
	if len(typed.Addresses) == 0 {
		return typed, errors.New("a contact needs an address")
	}
	return g.AddContact(typed.Name, typed.Addresses)
}
