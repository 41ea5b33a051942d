package card

import (
	"strings"

	"cikada/internal/cik"
	"cikada/internal/skill"
	"cikada/internal/state"
	"cikada/internal/text"
)

// Skill is a version of a skill that waits. Its JSON names are part of the ledger's format.
type Skill struct {
	Name   string `json:"name"`
	Folder string `json:"folder"`
	Hash   string `json:"hash"`
	// Changes are since the pinned version, if there is one.
	Changes []skill.Change `json:"changes,omitempty"`
	// Has and Wants complete "its scripts may": what stays from the pinned version, and what is new.
	Has    []string      `json:"has,omitempty"`
	Wants  []string      `json:"wants,omitempty"`
	Alarms []skill.Alarm `json:"alarms,omitempty"`
	// Meanwhile says what is in use until the owner decides.
	Meanwhile string `json:"meanwhile"`
}

// OwnPlaces is what every skill's script has.
const OwnPlaces = "its own folder, temporary files and what its command line names"

// ForSkill words a new or changed skill.
func ForSkill(id string, held Skill, by cik.Actor, style Style) Card {
	card := Card{ID: id, Summary: "the new skill " + style.quote(held.Name)}
	if len(held.Changes) > 0 {
		card.Summary = "an update of the skill " + style.quote(held.Name)
	}
	var changes, alarms []string
	for _, change := range held.Changes {
		changes = append(changes, style.quote(change.File)+" is "+change.How)
	}
	card.addItems(changes, style)
	card.add("It lies in %s, and was written %s.", text.Quote(held.Folder), state.Circumstance(by))
	for _, alarm := range held.Alarms {
		alarms = append(alarms, alarm.String())
	}
	if len(alarms) > 0 {
		card.add("Look at this first:")
		card.addItems(alarms, style)
	}
	switch wants := strings.Join(held.Wants, "; "); {
	case len(held.Changes) > 0 && wants == "":
		card.add("It wants no new permission.")
	case len(held.Changes) > 0:
		card.add("It wants more: %s.", wants)
	case wants != "":
		card.add("It wants to %s.", wants)
	default:
		card.add("It wants only %s.", OwnPlaces)
	}
	if len(held.Has) > 0 {
		card.add("As before, it may %s.", strings.Join(held.Has, "; "))
	}
	card.add("Approving pins this version with these permissions. Until then, %s.", held.Meanwhile)
	return card
}
