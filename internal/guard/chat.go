package guard

import (
	"fmt"
	"strings"

	"cikada/internal/card"
	"cikada/internal/cik"
)

const chatHelp = `/cikada status: what is protected
/cikada holds: what waits for you
/cikada approve ID: allow it, once
/cikada reject ID: refuse it
/cikada undo: take back the last change, or the one whose ID you add`

// chatCommand answers "/cikada" without the model. The host vouches for who sent it.
func (g *Guard) chatCommand(event Event) Answer {
	if !event.Owner {
		const onlyOwner = "Only the owner can use /cikada."
		return Answer{Decision: cik.Deny, Reason: onlyOwner, Notice: onlyOwner}
	}
	// Phones capitalise the first letter.
	words := append(strings.Fields(strings.ToLower(event.Prompt)), "")
	verb, ids := words[0], words[min(1, len(words)-1):len(words)-1]
	answer, err := allow, error(nil)
	switch {
	case verb == "" || verb == "status":
		var status Status
		status, err = g.Status()
		answer.Notice = "Cikada\n" + status.Report()
	case verb == "holds":
		answer.Notice, err = g.chatHolds()
	case (verb == "approve" || verb == "reject") && len(ids) > 0:
		return g.chatDecide(verb == "approve", ids)
	case verb == "undo" && len(ids) <= 1:
		var undone Change
		undone, err = g.Undo(strings.TrimPrefix(strings.Join(ids, ""), "--last"))
		answer.Notice = undone.Report()
	default:
		answer.Notice = chatHelp
	}
	if err != nil {
		answer.Notice = "Cikada: " + err.Error() + "."
	}
	return answer
}

func (g *Guard) chatHolds() (string, error) {
	const most = 5
	holds, err := g.Holds(card.Chat)
	if len(holds) == 0 {
		return "Nothing waits for you.", err
	}
	var cards []string
	for _, open := range holds[:min(len(holds), most)] {
		cards = append(cards, open.Card)
	}
	if len(holds) > most {
		cards = append(cards, fmt.Sprintf("%d more wait behind these.", len(holds)-most))
	}
	return strings.Join(cards, "\n\n"), err
}

func (g *Guard) chatDecide(approve bool, ids []string) Answer {
	decide := g.Reject
	if approve {
		decide = g.Approve
	}
	answer := allow
	var replies, forModel []string
	for _, id := range ids {
		decision, err := decide(id)
		if err == nil || len(decision.Lines) > 0 {
			replies = append(replies, decision.Report(card.Chat.Items))
		}
		if err != nil {
			replies = append(replies, "Cikada: "+err.Error()+".")
			continue
		}
		note := fmt.Sprintf("The owner %s Cikada's hold %s.", decision.Status, id)
		answer.Calls = append(answer.Calls, decision.Calls...)
		if approve && len(decision.Calls) == 0 {
			note += " Cikada has carried it out; do not repeat it."
		}
		forModel = append(forModel, note)
	}
	answer.Notice, answer.Context = strings.Join(replies, "\n"), strings.Join(forModel, "\n")
	return answer
}
