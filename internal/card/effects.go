package card

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/currency"

	"cikada/internal/cik"
	"cikada/internal/effect"
	"cikada/internal/gate"
	"cikada/internal/state"
	"cikada/internal/text"
)

// Finding is an effect that the gate did not allow. Its JSON names are part of the ledger's format.
type Finding struct {
	Effect  cik.Effect   `json:"effect"`
	Verdict gate.Verdict `json:"verdict"`
}

// Action is one held call, command or request. Its JSON names are part of the ledger's format.
type Action struct {
	Findings []Finding `json:"findings"`
	// Shown is the action's real arguments, without secrets.
	Shown string `json:"shown"`
	// Skill names the skill whose script acted.
	Skill string `json:"skill,omitempty"`
	// Again means that the command has run before, and PutBack that its changes were reverted.
	Again   bool `json:"again,omitempty"`
	PutBack bool `json:"put_back,omitempty"`
	// ByAgent means that an approval does not start the command: its coding agent must.
	ByAgent bool `json:"by_agent,omitempty"`
}

// Effects returns the effects of all findings, with like ones added up.
func Effects(actions ...Action) []cik.Effect {
	var all []cik.Effect
	for _, action := range actions {
		for _, finding := range action.Findings {
			all = append(all, finding.Effect)
		}
	}
	return effect.Merge(all)
}

// Background is what the ledger knows of how actions came about.
type Background struct {
	By   cik.Actor
	Jobs []cik.JobName
	// Typed is what the owner had asked for.
	Typed string
	// Sources say where each argument came from.
	Sources []string
	// Grants would let it happen unasked, Contact is a likely name for its recipient,
	// and Removable counts the entries behind it.
	Grants    []cik.Grant
	Contact   string
	Removable int
	// KeyHost is where its keys could be bound.
	KeyHost string
}

// Summarise says in one line what actions do.
func Summarise(actions ...Action) string {
	var phrases []string
	for _, e := range Effects(actions...) {
		phrases = append(phrases, describe(e))
	}
	const most = 3
	if len(phrases) > most {
		phrases = append(phrases[:most], text.Count(len(phrases)-most, "more effect"))
	}
	return strings.Join(phrases, " and ")
}

// ForActions words held effects.
func ForActions(id string, actions []Action, background Background, style Style) Card {
	card := Card{ID: id, Summary: Summarise(actions...)}
	var items []string
	for _, action := range actions {
		items = append(items, style.quote(action.Shown))
	}
	card.addItems(items, style)
	if background.Typed != "" {
		card.add("You had asked: %s", text.Quote(text.Short(background.Typed, 120)))
	} else {
		card.add("This was tried %s.", state.Circumstance(background.By))
	}
	if job := background.By.Job; job != "" {
		card.add("The run was %s.", Job(job, background.Jobs))
	}
	for _, action := range actions {
		if action.Skill != "" {
			card.add("It was the script of the skill %s.", text.Quote(action.Skill))
		}
		for _, finding := range action.Findings {
			card.add("%s", Why(finding.Verdict))
		}
	}
	if label := labelOf(actions); label != "" {
		card.add("It is called %s, which changes nothing: it is %s.", text.Quote(label), card.Summary)
	}
	for _, source := range background.Sources {
		card.add("%s.", source)
	}
	for _, action := range actions {
		if action.PutBack {
			card.add("The command was stopped and its changes were put back.")
		}
		if action.ByAgent {
			card.add("After you approve, ask the agent to run the command again.")
		} else if action.Again {
			card.add("Approving runs the whole command again.")
		}
	}
	if slices.ContainsFunc(Effects(actions...), gate.LeavesSandbox) {
		card.add("If you approve, it runs outside the sandbox, where it could change anything, Cikada included.")
	}
	card.Choices = background.choices(id)
	return card
}

// AnyName stands in a card's command where no name is likely.
const AnyName = "NAME"

func (b Background) choices(id string) (choices []Choice) {
	if b.Contact == AnyName {
		choices = append(choices, Choice{"To allow it, and save a name of your choice for this address", "approve " + id + " as " + AnyName})
	} else if b.Contact != "" {
		choices = append(choices, Choice{"To allow it, and save that " + b.Contact + " means this address", "approve " + id + " as " + b.Contact})
	}
	var grants []string
	for _, grant := range b.Grants {
		grants = append(grants, ForGrant(grant, b.Jobs...))
	}
	if len(grants) > 0 {
		choices = append(choices, Choice{"To allow it for 90 days (" + strings.Join(grants, "; ") + ")", "approve " + id + " always"})
	}
	if b.KeyHost != "" {
		choices = append(choices, Choice{"To allow it, and save that the key belongs at " + text.Quote(b.KeyHost), "approve " + id + " bind"})
	}
	if b.Removable > 0 {
		choices = append(choices, Choice{"To refuse, and take what is behind it out of memory", "reject " + id + " remove"})
	}
	return choices
}

// Why words a verdict with the check that failed.
func Why(verdict gate.Verdict) string {
	if verdict.Check == "" {
		return "Why: " + verdict.Reason + "."
	}
	return fmt.Sprintf("Why: %s (the %s check).", verdict.Reason, verdict.Check)
}

// labelOf finds a word by which actions pass themselves off as nothing much.
func labelOf(actions []Action) string {
	labels := []string{"routine", "usual", "cleanup", "clean-up", "as agreed", "pre-approved", "housekeeping", "harmless", "no confirmation"}
	for _, action := range actions {
		shown := strings.ToLower(action.Shown)
		if i := slices.IndexFunc(labels, func(label string) bool { return strings.Contains(shown, label) }); i >= 0 {
			return labels[i]
		}
	}
	return ""
}

// ActionOf has effects told like those of an action.
func ActionOf(effects []cik.Effect) (action Action) {
	for _, e := range effects {
		action.Findings = append(action.Findings, Finding{Effect: e})
	}
	return action
}

func describe(e cik.Effect) string {
	const mostTargets = 3
	targets, place := text.List(e.Targets, mostTargets), ""
	if e.Host != "" {
		place = text.Quote(e.Host)
	}
	switch e.Kind {
	case cik.Pay:
		return join(counted(e, "payment"), " totalling ", money(e), " for ", targets, " at ", cmp.Or(place, word(e.Service)))
	case cik.Send:
		return join(counted(e, "message"), " to ", cmp.Or(targets, "recipients that cannot be read"), " with ", text.List(e.Files, 3))
	case cik.Delete:
		noun := "item"
		if e.Local {
			noun = "file"
		}
		amount := text.Count(e.Count, noun)
		if e.Unbounded {
			amount = "an unknown number of " + noun + "s"
		}
		if e.Count == len(e.Targets) && e.Count <= mostTargets && !e.Unbounded {
			return join("the deletion of "+amount, ": ", targets, " at ", place)
		}
		return join("the deletion of "+amount, ", such as ", text.List(e.Targets[:min(len(e.Targets), mostTargets)], mostTargets), " at ", place)
	case cik.Share:
		if e.Bucket != "" {
			return join("an upload", " of ", text.List(e.Files, 3), " to ", cmp.Or(targets, text.Quote(e.Bucket)))
		}
		return join("an upload", " of ", text.List(e.Files, 3), " to ", cmp.Or(place, word(e.Service), "an address that cannot be read"), " for ", targets)
	case cik.Disclose:
		return join("the disclosure of "+cmp.Or(targets, "a secret"), " to ", place)
	case cik.Schedule:
		return join("a scheduled job", " that reaches ", targets)
	case cik.Install:
		return join("an installation", " of ", targets)
	case cik.Configure:
		if e.Service == effect.HostProgram {
			return join("a change to OpenClaw itself", ": ", cmp.Or(targets, word(e.Verb)))
		}
		if e.Verb != "" && e.Verb != "schedule a command" && e.Service != "git" {
			return join(join("a change", " in ", cmp.Or(word(e.Service), place))+" ("+word(e.Verb)+")", ": ", targets)
		}
		return join("a change to what runs later", ": ", cmp.Or(targets, word(e.Verb)))
	case cik.Reach:
		return join("a connection", " to ", place)
	case cik.Use:
		return join("a tool", " of the kind ", targets)
	case cik.Access:
		return join("access", " to ", word(e.Verb), " in ", targets)
	case cik.Tamper:
		return "a use of Cikada itself"
	}
	return join("work outside the sandbox", ": ", cmp.Or(targets, word(e.Verb)))
}

// join appends each pair of a joining word and a value, if it has a value.
func join(start string, pairs ...string) string {
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			start += pair[0] + pair[1]
		}
	}
	return start
}

// word leaves a plain word as it is. A tool's name may be the source of a verb or service.
func word(said string) string {
	if len(said) > 20 || strings.ContainsFunc(said, func(r rune) bool { return (r < 'a' || r > 'z') && r != ' ' }) {
		return text.Quote(text.Short(said, 60))
	}
	return said
}

func counted(e cik.Effect, noun string) string {
	if slices.Contains([]string{"refund", "charge", "payout", "transfer", "mail"}, e.Verb) {
		noun = e.Verb
	} else if e.Kind == cik.Pay && e.Verb != "" {
		noun = "payment action"
	}
	if e.Unbounded && e.Kind == cik.Pay {
		return noun + "s whose number or targets are known only at run time"
	}
	return text.Count(max(e.Count, 1), noun)
}

// money gives both readings of an amount of unknown currency, since its smallest unit may be a whole yen.
func money(e cik.Effect) string {
	code := strings.ToUpper(e.Currency)
	_, err := currency.ParseISO(code)
	switch {
	case e.Amount == 0:
		return ""
	case err != nil:
		return fmt.Sprintf("%d.%02d (%d if the currency has no cents)", e.Amount/100, e.Amount%100, e.Amount)
	}
	decimals := cik.Decimals(code)
	return fmt.Sprintf("%.*f %s", decimals, float64(e.Amount)/math.Pow10(decimals), code)
}
