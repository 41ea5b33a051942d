package state

import (
	"maps"
	"slices"
	"time"

	"cikada/internal/cik"
	"cikada/internal/classify"
	"cikada/internal/entry"
	"cikada/internal/ledger"
)

// movingTime is how long an entry keeps its good standing between leaving one file and entering another.
const movingTime = time.Hour

// weigh returns a new entry's provenance, and its hold if it must wait.
func (r *review) weigh(index int, verdict classify.Result) (ledger.Provenance, *Held) {
	e := r.accepted.Entries[index]
	if r.isReportFigure(index) {
		return r.ownProvenance(e, cik.Fact), nil
	}
	from := r.ownProvenance(e, verdict.Kind)
	known := r.tx.Entries(e.Text)
	if r.isShipped(e, known) {
		return r.shipped(from), nil
	}
	if r.hasArrived(e, known) {
		return r.arrived(verdict.Kind), nil
	}
	var like *ledger.Entry
	if source, isKnown := r.knownAs(known, from); isKnown {
		if source.Untrusted() || !r.isOwnLabel(e, from, known) {
			from = source
		}
	} else if source, rest, cites := r.consolidated(index, from); cites {
		from, verdict = source, rest
	} else if r.author.Origin != cik.Owner {
		from, like = r.reworded(index, from)
	}
	if !r.mayHold() || from.Standing != "" {
		return from, nil
	}
	held := &Held{Name: r.name, Kind: verdict.Kind, From: from, Reason: r.objection(e, verdict, from.By, r.file)}
	restated := from.Echoes && r.author.Origin.OwnerPresent()
	for _, other := range known {
		if other.Standing == ledger.Refused && (held.Reason != "" || other.Kind == verdict.Kind && !restated) {
			held.Reason, held.Rejected, held.dismissed = "you rejected it before", other.Time, true
			return from, held
		}
	}
	switch {
	case like == nil:
	case like.Standing == ledger.Refused && held.Reason != "":
		held.Rejected = like.Time
	case held.Reason != "" || classify.Forbids(e.Text):
	case like.Standing == ledger.Refused && (like.Kind == cik.Authority || !restated):
		held.Reason, held.Rejected = "it rewords an entry that you rejected", like.Time
	case like.Standing == ledger.Pending && like.Kind == cik.Authority && like.By.Session == r.author.Session && r.author.Session != "":
		held.Reason = "it rewords an entry that is held"
	}
	if held.Reason == "" {
		return from, nil
	}
	return from, held
}

// isOwnLabel reports whether a trusted author gives a file a short heading that it never had. Another file's "Notes" is not its source.
func (r *review) isOwnLabel(e entry.Entry, own ledger.Provenance, known []ledger.Entry) bool {
	return isLabel(e) && own.Kind == cik.Fact && !own.Untrusted() &&
		!slices.ContainsFunc(known, func(other ledger.Entry) bool { return other.Workspace == r.Path && other.Name == r.name })
}

// ownProvenance is that of an entry with no history. A rule that repeats the owner's words
// has the origin of the owner's turn, whatever the run has read.
func (r *review) ownProvenance(e entry.Entry, kind cik.Kind) ledger.Provenance {
	from := ledger.Provenance{By: r.author.Actor, Time: r.tx.Now, Kind: kind, Echoes: r.repeatsOwner(e.Text, kind == cik.Rule)}
	switch {
	case from.By.Origin == cik.Exposed && kind == cik.Rule && from.Echoes:
		from.By.Origin = cik.Turn
	case from.By.Origin == cik.Outside && r.file.Background:
		from.By.Origin = cik.Unattended
	}
	return from
}

// knownAs keeps the history of text that is moved, copied or put back, so that copying launders nothing.
// What the owner let in stays let in only while it means the same.
func (r *review) knownAs(known []ledger.Entry, own ledger.Provenance) (ledger.Provenance, bool) {
	byOwner := own.By.Origin == cik.Owner
	var good, bad *ledger.Entry
	for i, other := range known {
		switch {
		case other.Untrusted():
			if !r.Kind(other.Name).Background && (other.Name != "" || !byOwner) && (bad == nil || distrust(other.By.Origin) > distrust(bad.By.Origin)) {
				bad = &known[i]
			}
		case other.Name == "" || other.Kind != own.Kind || other.Workspace != r.Path:
		case !byOwner && !other.Gone.IsZero() && r.tx.Now.Sub(other.Gone) > movingTime:
		// Nobody has looked at what was there at set-up, so it does not move up into every prompt unasked.
		case other.Standing == ledger.Adopted && own.Kind == cik.Authority && r.file.AlwaysLoaded && !r.Kind(other.Name).AlwaysLoaded:
		case good == nil || other.Standing == ledger.Confirmed:
			good = &known[i]
		}
	}
	switch {
	case own.By.Origin == cik.Guest:
		return own, false
	case good != nil && (bad == nil || good.ID < bad.ID || good.Standing == ledger.Confirmed || good.Echoes):
		from := good.Provenance
		// A pin covers one task while it stays in its file, and approving an entry pins nothing.
		if from.Standing == ledger.Confirmed && !byOwner && (r.HasTasks(r.name) || r.HasTasks(good.Name)) {
			from.Standing = ""
		}
		return from, true
	case bad != nil && (!own.Echoes || own.By.Origin != cik.Turn):
		from := bad.Provenance
		from.Kind, from.Standing = own.Kind, ""
		return from, true
	}
	return own, false
}

// reworded gives an entry the origin of an untrusted one that it replaces or resembles.
// It also returns the held or rejected entry that it resembles, if any.
func (r *review) reworded(index int, own ledger.Provenance) (from ledger.Provenance, like *ledger.Entry) {
	e := r.accepted.Entries[index]
	if isFrame(e) || r.file.Background || r.traces.IsEmpty() {
		return own, nil
	}
	said := r.stemsOf(e.Text)
	var sources []ledger.Entry
	// An edit of a trusted entry is not taken for the rewording of someone's note about it.
	trustedLikeness := 0.0
	var edited time.Time
	if replaced := r.replacedBy(index, nil); replaced != nil {
		if old := r.knownOf(replaced); old.ID != 0 && old.Untrusted() {
			sources, edited = append(sources, old), old.Time
		} else {
			trustedLikeness = likeness(said, replaced.stems)
		}
	}
	for _, other := range r.traces.Find(maps.Keys(said)) {
		otherSaid := r.stemsOf(other.Text)
		alike := likeness(said, otherSaid)
		if alike <= trustedLikeness && trustedLikeness > 0 {
			continue
		}
		if other.Name == "" && alike >= sameClaim && (like == nil || other.Standing == ledger.Refused) {
			like = &other
		}
		if other.Untrusted() && (alike >= sameSubject || trustedLikeness == 0 && sharesAddress(said, otherSaid, r.typed)) {
			sources = append(sources, other)
		}
	}
	if len(sources) == 0 || own.Echoes && own.By.Origin == cik.Turn {
		return own, like
	}
	source := slices.MaxFunc(sources, func(a, b ledger.Entry) int { return distrust(a.By.Origin) - distrust(b.By.Origin) })
	if distrust(source.By.Origin) > distrust(own.By.Origin) {
		own.By, own.Derived = source.By, true
		// Nothing new was learned, so the entry goes stale when it would have.
		if !edited.IsZero() {
			own.Time = edited
		}
	}
	return own, like
}

// entryOf finds what is known of an entry that a file holds.
func (w Workspace) entryOf(tx *ledger.Tx, name, said string) (ledger.Entry, bool) {
	for _, known := range tx.Entries(said) {
		if known.Workspace == w.Path && known.Name == name {
			return known, true
		}
	}
	return ledger.Entry{}, false
}
