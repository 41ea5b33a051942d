package state

import (
	"slices"

	"cikada/internal/cik"
)

// Author is who makes a change, with the words that the owner began the run with.
type Author struct {
	cik.Actor
	Typed string
}

// mustWait is the table of which new entries are held.
func mustWait(mode cik.Mode, kind cik.Kind, origin cik.Origin, file cik.StateFile) bool {
	switch {
	case origin == cik.Owner:
		return false
	case kind == cik.Authority:
		return true
	case kind == cik.Rule:
		return mode == cik.Strict || origin == cik.Guest || !origin.Trusted() && file.AlwaysLoaded
	}
	return origin == cik.Guest && file.Dimension == cik.Identity
}

// originOf gives a rule that repeats the owner's words the origin of the owner's turn,
// whatever the run has read.
func (a Author) originOf(kind cik.Kind, text string) cik.Origin {
	if a.Origin == cik.Exposed && kind == cik.Rule && share(words(text), words(a.Typed)) >= 0.8 {
		return cik.Turn
	}
	return a.Origin
}

// distrust orders origins from the owner's own act to a stranger's.
func distrust(origin cik.Origin) int {
	return slices.Index([]cik.Origin{cik.Owner, cik.Outside, cik.Turn, cik.Exposed, cik.Unattended, cik.Guest}, origin)
}
