package state

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/entry"
	"cikada/internal/gitnotes"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/text"
)

// What a pull or a checkout brings into a project is the project's text. Taking it out would leave
// a change for the next commit to carry back to everybody, so the owner is told instead.

// findArrivals notes the entries that git has for the file, unless the agent claimed the change.
// It reports whether the file is just as git has it.
func (r *review) findArrivals(onDisk []byte) (whole bool) {
	path := r.real(r.name)
	name, inside := strings.CutPrefix(path, r.Path+"/")
	if !r.Project || !inside || !IsFile(r.name) || !r.exists(".git") ||
		slices.ContainsFunc(r.tx.Claims(), func(claim ledger.Claim) bool { return realpath.Within(path, claim.Path) }) {
		return false
	}
	head, merging, err := gitnotes.Committed(r.Path, name)
	if err != nil {
		return false
	}
	r.arrivals = map[string]bool{}
	for _, version := range append(merging, head) {
		maps.Copy(r.arrivals, r.parse(r.name, version).texts())
	}
	return same(head, onDisk)
}

// hasArrived is false for what waits or was rejected, or the agent could commit an entry and check it out again.
func (r *review) hasArrived(e entry.Entry, known []ledger.Entry) bool {
	return r.arrivals[e.Text] &&
		!slices.ContainsFunc(known, func(other ledger.Entry) bool {
			return other.Standing == ledger.Refused || other.Standing == ledger.Pending
		})
}

// arrived is the provenance of an entry from git, which nobody here has vouched for.
func (r *review) arrived(kind cik.Kind) ledger.Provenance {
	return ledger.Provenance{By: cik.Actor{Origin: cik.Outside}, Time: r.tx.Now, Kind: kind, Standing: ledger.Adopted}
}

// tellOfArrivals names the file, and quotes what would have been held.
func (r *review) tellOfArrivals(whole bool) {
	var alarming []string
	changed := whole && !same(r.old.bytes, r.accepted.bytes)
	for _, e := range r.accepted.Entries {
		if from, isNew := r.kept[e.Text]; isNew && r.arrivals[e.Text] {
			if changed = true; from.Kind == cik.Authority {
				alarming = appendNew(alarming, r.Secrets().Redact(e.Text))
			}
		}
	}
	if !changed {
		return
	}
	notice := fmt.Sprintf("Git changed the instructions in %s, which were left as they are.", text.Quote(r.Location(r.name)))
	if len(alarming) > 0 {
		notice += " Look at these; they give the agent no authority, but it reads them: " + text.List(alarming, 5)
	}
	r.tx.Tell(r.author.Actor, notice)
}
