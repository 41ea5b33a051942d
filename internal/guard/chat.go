package guard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cikada/internal/card"
	"cikada/internal/cik"
)

const chatHelp = `/cikada status
What is protected.

/cikada holds
What waits for you.

/cikada approve ID
Allow it, once. Add "always" for a grant, "bind" for a key's host, or "as Anna" for a contact.

/cikada reject ID
Refuse it. Add "remove" to take the entry behind it out of memory.

/cikada why ID
How it came about.

/cikada undo
Take back the last change, or add an ID.

/cikada pause
/cikada resume
Stop all actions, and go on again.

/cikada grants
/cikada revoke ID
What may happen unasked, and its end.

/cikada skills
What each skill may do. Add "show NAME", "pin NAME", "allow NAME --host HOST" or "revoke NAME".

/cikada readmit
Put a memory file that OpenClaw has dropped back into the prompt.`

// terminalOnly are the commands that an owner may well try in chat.
const terminalOnly = "backup blame contact diff doctor edit forget grant log protect restore review scan stale trust ui unprotect verify"

// chatCommand answers "/cikada" without the model. The host vouches for who sent it.
func (g *Guard) chatCommand(event Event) Answer {
	if !event.Owner {
		const onlyOwner = "Only the owner can use /cikada."
		return Answer{Decision: cik.Deny, Reason: onlyOwner, Notice: onlyOwner}
	}
	if len(event.Prompt) > maxCommand {
		return Answer{Decision: cik.Allow, Notice: fmt.Sprintf("That is longer than %d KiB, so nothing was done. Send it in parts.", maxCommand>>10)}
	}
	// Phones capitalise the first letter.
	words := append(strings.Fields(strings.ToLower(event.Prompt)), "")
	verb, ids := words[0], words[min(1, len(words)-1):len(words)-1]
	answer, err := allow, error(nil)
	switch {
	case verb == "" || verb == "status":
		var status Status
		status, err = g.Status()
		answer.Notice = status.forChat()
	case verb == "holds":
		answer.Notice, err = g.chatHolds(pageIn(ids))
	case (verb == "approve" || verb == "reject") && len(ids) > 0:
		return g.chatDecide(verb == "approve", strings.Fields(event.Prompt)[1:])
	case verb == "pause":
		answer.Notice, answer.Context, err = PausedNote, "The owner has paused all actions.", g.Pause()
	case verb == "resume":
		answer.Notice, answer.Context, err = ResumedNote, "The owner has ended the pause.", g.Resume()
	case verb == "why" && len(ids) > 0:
		var story Story
		story, err = g.Why(ids[0], card.Chat)
		answer.Notice = pageOf([]string{story.forChat()}, "why "+story.ID, pageIn(ids[1:]))
	case verb == "skills" && len(ids) <= 1:
		var skills []Skill
		skills, err = g.Skills()
		answer.Notice = pageOf(rowsOf(ReportSkills(skills)), verb, pageIn(ids))
	case verb == "skills":
		answer.Notice, err = g.chatSkills(strings.Fields(event.Prompt)[1:])
	case verb == "grants":
		var grants []Grant
		grants, err = g.Grants()
		answer.Notice = pageOf(rowsOf(ReportGrants(grants)), verb, pageIn(ids))
	case verb == "revoke" && len(ids) == 1:
		answer.Notice, err = "The grant is revoked.", g.Revoke(ids[0])
	case verb == "undo" && len(ids) <= 1:
		var undone Change
		undone, err = g.Undo(strings.TrimPrefix(strings.Join(ids, ""), "--last"))
		answer.Notice = undone.Report()
	case slices.Contains([]string{"approve", "reject", "why", "revoke"}, verb):
		list := cmp.Or(map[string]string{"revoke": "grants"}[verb], "holds")
		answer.Notice = fmt.Sprintf("Say which one: /cikada %s ID\nFor the ids: /cikada %s", verb, list)
	case verb == "help":
		answer.Notice = chatHelp
	case slices.Contains(strings.Fields(terminalOnly), verb):
		answer.Notice = fmt.Sprintf("Nothing was done: `cikada %s` works only in a terminal on the agent's machine.\nWhat works here: /cikada help", verb)
	default:
		answer.Notice = "Nothing was done, since that is none of these:\n\n" + chatHelp
	}
	if err != nil {
		answer.Notice = chatFault(err)
	}
	return answer
}

func (g *Guard) chatDecide(approve bool, words []string) Answer {
	ids, choice, err := ParseAnswer(approve, words)
	if err != nil {
		return Answer{Decision: cik.Allow, Notice: chatFault(err)}
	}
	decide := g.Reject
	if approve {
		decide = func(id string, choice Choice) (Decision, error) { return g.approve(id, choice, false) }
	}
	answer := allow
	var replies, forModel []string
	for _, id := range ids {
		decision, err := decide(id, choice)
		if err == nil || len(decision.Lines) > 0 {
			replies = append(replies, decision.Report(card.Chat.Items))
		}
		if err != nil {
			replies = append(replies, chatFault(err))
			continue
		}
		note := fmt.Sprintf("The owner %s Cikada's hold %s.", decision.Status, id)
		answer.Calls = append(answer.Calls, decision.Calls...)
		if decision.isSkill {
			note += " The skill now has its permissions; a script of it that was refused can be run again."
		} else if approve && len(decision.Calls) == 0 {
			note += " Cikada has carried it out; do not repeat it."
		}
		forModel = append(forModel, note)
	}
	answer.Notice, answer.Context = strings.Join(replies, "\n"), strings.Join(forModel, "\n")
	return answer
}
