package state

import (
	"fmt"

	"cikada/internal/cik"
	"cikada/internal/entry"
	"cikada/internal/ledger"
	"cikada/internal/text"
)

// Source says which entry is the first that matches, and how it got there, or returns "".
func (w Workspace) Source(tx *ledger.Tx, matches func(e entry.Entry) bool) string {
	for _, file := range tx.Files(w.Path) {
		for _, e := range entry.Parse(tx.Content(w.Path, file.Name)).Entries {
			if matches(e) {
				from, _ := tx.Provenance(w.Path, e.Text)
				return fmt.Sprintf("%s line %d, %s", text.Quote(file.Name), e.Line, story(from))
			}
		}
	}
	return ""
}

func story(from ledger.Provenance) string {
	day := from.Time.Local().Format("2 January")
	if from.Standing == "adopted" {
		return "which was there when Cikada was set up on " + day
	}
	return "written on " + day + " " + Circumstance(from.By)
}

// Circumstance completes a sentence about when something was written or tried.
func Circumstance(by cik.Actor) string {
	switch by.Origin {
	case cik.Owner:
		return "by you"
	case cik.Turn:
		return "in a conversation with you"
	case cik.Exposed:
		return "after the agent read outside content (" + text.Quote(by.Read) + ")"
	case cik.Guest:
		return "in a conversation with a guest"
	case cik.Unattended:
		return "in an unattended run"
	}
	return "by a change on disk"
}
