package guard

import (
	"fmt"
	"strings"

	"cikada/internal/card"
	"cikada/internal/cik"
)

const chatHelp = `/cikada status: what is protected
/cikada holds: what waits for you
/cikada approve ID: allow it, once; add "always" for a grant, or "as Anna" for a contact
/cikada reject ID: refuse it; add "remove" to take the entry behind it out of memory
/cikada why ID: how it came about
/cikada pause: stop all actions at once; /cikada resume ends that
/cikada grants: what may happen unasked; /cikada revoke ID ends one
/cikada skills: what each skill may do; add "show NAME", "pin NAME", "allow NAME --host HOST" or "revoke NAME"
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
		return g.chatDecide(verb == "approve", strings.Fields(event.Prompt)[1:])
	case verb == "pause":
		answer.Notice, answer.Context, err = PausedNote, "The owner has paused all actions.", g.Pause()
	case verb == "resume":
		answer.Notice, answer.Context, err = ResumedNote, "The owner has ended the pause.", g.Resume()
	case verb == "why" && len(ids) == 1:
		var story Story
		story, err = g.Why(ids[0], card.Chat)
		answer.Notice = story.Report(2 * card.Chat.Items)
	case verb == "skills":
		answer.Notice, err = g.chatSkills(strings.Fields(event.Prompt)[1:])
	case verb == "grants":
		var grants []Grant
		grants, err = g.Grants()
		answer.Notice = ReportGrants(grants)
	case verb == "revoke" && len(ids) == 1:
		answer.Notice, err = "The grant is revoked.", g.Revoke(ids[0])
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

func (g *Guard) chatDecide(approve bool, words []string) Answer {
	ids, choice, err := ParseAnswer(approve, words)
	if err != nil {
		return Answer{Decision: cik.Allow, Notice: "Cikada: " + err.Error() + "."}
	}
	decide := g.Reject
	if approve {
		decide = g.Approve
	}
	answer := allow
	var replies, forModel []string
	for _, id := range ids {
		decision, err := decide(id, choice)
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
