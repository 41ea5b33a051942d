package guard

import (
	"errors"
	"fmt"
	"strings"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/config"
	"cikada/internal/gate"
	"cikada/internal/ledger"
	"cikada/internal/text"
)

// Choice is what the owner adds to an answer about a held effect.
type Choice struct {
	// Always makes a grant of an approval, and As a contact of its recipient.
	Always bool
	As     string
	// Bind saves that the keys of an approved disclosure belong at its host.
	Bind bool
	// Remove takes the entries behind a rejected effect out of memory.
	Remove bool
}

// heldEffects is an open hold of effects, with what lies behind it.
type heldEffects struct {
	actions []card.Action
	effects []cik.Effect
	run     ledger.Run
	trail   trail
	jobs    []cik.JobName
}

func (s scene) readHold(tx *ledger.Tx, open ledger.Hold) (held heldEffects) {
	held.actions = bodies[card.Action](tx, tx.Items(open.ID, ledger.Waiting))
	held.effects = card.Effects(held.actions...)
	held.run, _ = tx.Run(open.By.RunKey())
	held.jobs = tx.JobNames()
	held.trail = s.trailOf(tx, open, held.run, held.effects)
	return held
}

// background has what a card says besides the actions, and the choices that it offers.
func (held heldEffects) background(by cik.Actor) card.Background {
	background := card.Background{By: by, Jobs: held.jobs, Typed: held.run.Typed, Sources: held.trail.lines,
		Grants: grantsFor(held.effects, by), Removable: len(held.trail.entries)}
	if bindings := bindingsFor(held.effects, by); len(bindings) > 0 {
		background.KeyHost = bindings[0].Host
	}
	if address := soleRecipient(held.effects); address != "" && by.Origin.OwnerPresent() &&
		held.actions[0].Findings[0].Verdict.Check == gate.Intent && !gate.NamesIn(held.run.Typed).Has(address) {
		background.Contact = likelyName(held.run.Typed, address, held.trail)
	}
	return background
}

// choose carries out a choice while its hold is still open. One that does not fit leaves the hold as it is.
func (s scene) choose(tx *ledger.Tx, open ledger.Hold, choice Choice) (lines []string, err error) {
	if choice == (Choice{}) {
		return nil, nil
	}
	if open.Type == ledger.EffectHold && open.Status != ledger.Waiting {
		return nil, fmt.Errorf("%w. For the future, use `cikada grant add`, `cikada contact add` or [keys] in Cikada's config.toml", errDecided(open))
	}
	if open.Type != ledger.EffectHold {
		return nil, fmt.Errorf("hold %s is no waiting action, so \"always\", \"as\", \"bind\" and \"remove\" do not apply; give its id alone", open.ID)
	}
	held := s.readHold(tx, open)
	grants, address, bindings := grantsFor(held.effects, open.By), soleRecipient(held.effects), bindingsFor(held.effects, open.By)
	switch {
	case choice.Always && len(grants) == 0:
		return nil, fmt.Errorf("hold %s cannot become a grant; approve it once, or see `cikada grant add --help`", open.ID)
	case choice.As != "" && address == "":
		return nil, fmt.Errorf("hold %s is not a message to one address; approve it once, or use `cikada contact add`", open.ID)
	case choice.Bind && len(bindings) == 0:
		return nil, fmt.Errorf("hold %s is not about a key of yours on its way to one host; approve it once, or see [keys] in Cikada's config.toml", open.ID)
	case choice.Remove && len(held.trail.entries) == 0:
		return nil, fmt.Errorf("no entry is known to lie behind hold %s; reject it without \"remove\"", open.ID)
	}
	if choice.As != "" {
		contact, err := addContact(tx, choice.As, []string{address})
		if err != nil {
			return nil, err
		}
		lines = append(lines, ReportContacts(contact))
	}
	for i := 0; choice.Always && i < len(grants); i++ {
		grants[i].Expires = tx.Now.Add(cardGrantsLast)
		added, err := s.addGrant(tx, grants[i])
		if err != nil {
			return nil, err
		}
		lines = append(lines, "Grant "+added.ID+": "+added.Summary+".")
	}
	for i := 0; choice.Bind && i < len(bindings); i++ {
		if err := config.Bind(s.Home, bindings[i].Variable, bindings[i].Host); err != nil {
			return nil, err
		}
		lines = append(lines, fmt.Sprintf("%s now belongs at %s, under [keys] in Cikada's config.toml.", text.Quote(bindings[i].Variable), text.Quote(bindings[i].Host)))
	}
	for i := 0; choice.Remove && i < len(held.trail.entries); i++ {
		source := held.trail.entries[i]
		for _, change := range s.workspace(open.Workspace).Banish(tx, source).Changes {
			lines = append(lines, fmt.Sprintf("The entry is out of %s; undo %s brings it back.", text.Quote(source.File), change))
		}
	}
	return lines, nil
}

// ParseAnswer reads the words after approve or reject: ids, and then "always", "bind", "as NAME" or "remove".
func ParseAnswer(approve bool, words []string) (ids []string, choice Choice, err error) {
	for i := 0; i < len(words); i++ {
		// A phone adds a full stop, and copies the marks around an id.
		switch word := strings.ToLower(strings.Trim(strings.TrimLeft(words[i], "-—"), ".,!`")); {
		// An id has six letters too, so these count only after one.
		case i > 0 && word == "always":
			choice.Always = true
		case i > 0 && word == "bind":
			choice.Bind = true
		case i > 0 && word == "remove":
			choice.Remove = true
		case i > 0 && word == "as":
			if choice.As, i = strings.TrimRight(strings.Join(words[i+1:], " "), ".!"), len(words); choice.As == "" {
				return nil, choice, errors.New("a name must follow \"as\"")
			}
		case word == "" && i > 0:
		default:
			ids = append(ids, word)
		}
	}
	return ids, choice, choice.check(approve)
}

// check says whether a choice goes with an approval or a rejection.
func (c Choice) check(approve bool) error {
	switch {
	case approve && c.Remove:
		return errors.New("\"remove\" goes with reject")
	case !approve && (c.Always || c.Bind || c.As != ""):
		return errors.New("\"always\", \"bind\" and \"as\" go with approve")
	case c.As == card.AnyName:
		return errors.New("put the name that you call the person by in the place of NAME")
	}
	return nil
}
