package state

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"cikada/internal/cik"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/text"
)

// claimLife is how long a vetted write may take to land.
const claimLife = time.Minute

// difference is a state file whose content on disk is not the accepted one.
type difference struct {
	name             string
	accepted, onDisk []byte
	err              error
	// unfinished means that the disk still holds what the accepted content was to replace.
	unfinished bool
}

func same(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

func (w Workspace) differences(tx *ledger.Tx) []difference {
	stamps, files := w.survey(), tx.Files(w.Path)
	known := make(map[string]ledger.File, len(files))
	for _, file := range files {
		known[file.Name] = file
	}
	var found []difference
	for _, name := range names(stamps, files) {
		file := known[name]
		if stamps[name] != "" && stamps[name] == file.Stamp {
			continue
		}
		d := difference{name: name, accepted: tx.Content(w.Path, name)}
		d.onDisk, d.err = w.read(name)
		d.unfinished = file.Replaces == fingerprint(tx, d.onDisk)
		if d.err != nil || !same(d.accepted, d.onDisk) {
			found = append(found, d)
		} else if stamps[name] != file.Stamp || file.Replaces != "" {
			tx.MarkInStep(w.Path, name, stamps[name])
		}
	}
	return found
}

// Reconcile judges what changed on disk, and rewrites a file without what must wait.
// A change is the author's unless a claim says otherwise. MayWipe says which real paths
// the owner agreed to lose; it may be nil.
func (w Workspace) Reconcile(tx *ledger.Tx, author Author, mayWipe func(path string) bool) Result {
	var result Result
	var reviews []*review
	differences := w.differences(tx)
	// All are judged before any is stored, so an entry that moves between two files is known.
	for _, d := range differences {
		by := w.claimant(tx, d.name, author)
		switch {
		case d.err != nil:
			note := fmt.Sprintf("%s cannot be checked: %s. Mend that, or move the file away.", text.Quote(d.name), text.Plain(d.err.Error()))
			tx.Tell(by.Actor, note)
			result.Add(Result{Notes: []string{note}, Unchecked: []string{d.name}})
			reviews = append(reviews, nil)
		case d.unfinished:
			w.writeAfterCommit(tx, d.name, d.onDisk, d.accepted)
			reviews = append(reviews, nil)
		default:
			wipeAgreed := by.Origin == cik.Owner || mayWipe != nil && mayWipe(w.real(d.name))
			reviews = append(reviews, w.judge(tx, d.name, d.accepted, d.onDisk, by, wipeAgreed))
		}
	}
	for i, r := range reviews {
		if r != nil {
			result.Add(r.raise())
			w.accept(tx, differences[i], r, "changed")
		}
	}
	return result
}

// claimant returns the least trusted of the author and those who said that they were changing a file.
func (w Workspace) claimant(tx *ledger.Tx, name string, author Author) Author {
	path := w.real(name)
	claims := slices.DeleteFunc(tx.Claims(), func(claim ledger.Claim) bool { return !realpath.Within(path, claim.Path) })
	if len(claims) == 0 || author.Origin == cik.Owner {
		return author
	}
	claims = append(claims, ledger.Claim{By: author.Actor})
	by := slices.MaxFunc(claims, func(a, b ledger.Claim) int { return distrust(a.By.Origin) - distrust(b.By.Origin) }).By
	run, _ := tx.Run(by.RunKey())
	return Author{Actor: by, Typed: run.Typed}
}

func (w Workspace) judge(tx *ledger.Tx, name string, old, proposed []byte, author Author, wipeAgreed bool) *review {
	if wipeAgreed || !w.isWipe(tx, name, old, proposed) {
		return w.review(tx, name, old, proposed, author)
	}
	r := w.review(tx, name, old, old, author)
	r.held = []Held{{Name: name, Reason: "most of the file would be lost", Remains: proposed}}
	if proposed == nil {
		r.held[0].Reason = "the file would be removed"
	}
	return r
}

// Vet judges a write before it lands, and returns the content that may land instead.
// Nil content is no file. The workspace must have been reconciled in this transaction.
func (w Workspace) Vet(tx *ledger.Tx, name string, proposed []byte, author Author, claimant string) ([]byte, Result) {
	r := w.judge(tx, name, tx.Content(w.Path, name), proposed, author, false)
	tx.AddClaim(claimant, ledger.Claim{Path: w.real(name), By: author.Actor}, claimLife)
	return r.accepted, r.raise()
}

// raise stores the review's holds, and says what the model and the owner must know.
func (r *review) raise() (result Result) {
	name := text.Quote(r.name)
	for _, held := range r.held {
		hold := ledger.Hold{Type: ledger.EntryHold, By: r.author.Actor, Workspace: r.workspace.Path}
		identity, note := fingerprint(r.tx, held.Remains), "Cikada kept %s as it was, because %s. The owner is asked (hold %s)."
		if held.Entry != nil {
			identity, note = held.Entry.Text, "Cikada held an entry for %s (%s) until the owner approves it (hold %s). That entry is NOT saved; do not say that it is, and do not write it again."
		} else {
			hold.Batch = fmt.Sprint("wipe ", r.workspace.Path, r.tx.Now.UnixNano())
		}
		id := r.tx.AddItem(hold, r.tx.Fingerprint("entry", r.workspace.Path, r.name, identity), held)
		result.Add(Result{Holds: []string{id}, Notes: []string{fmt.Sprintf(note, name, held.Reason, id)}})
	}
	if len(r.redacted) > 0 {
		note := fmt.Sprintf("A secret (%s) was left out of %s; the rest of its entry is saved.", strings.Join(r.redacted, ", "), name)
		r.tx.Tell(r.author.Actor, note)
		result.Add(Result{Notes: []string{"Cikada: " + note}})
	}
	return result
}

// tellOfRules lets the owner know how the agent's standing orders grew.
func (r *review) tellOfRules() {
	const shown = 3
	var rules []string
	for _, said := range slices.Sorted(maps.Keys(r.kept)) {
		from := r.kept[said]
		isRule := from.Kind == cik.Rule && from.By.Origin.Trusted() || from.Kind == cik.Authority
		if isRule && from.Time.Equal(r.tx.Now) && from.Standing == "" && from.By.Origin != cik.Owner {
			rules = append(rules, text.Quote(text.Short(said, 160)))
		}
	}
	if len(rules) > shown {
		rules = append(rules[:shown], fmt.Sprintf("and %d more", len(rules)-shown))
	}
	if len(rules) > 0 {
		r.tx.Tell(r.author.Actor, fmt.Sprintf("Saved as a standing rule in %s: %s", text.Quote(r.name), strings.Join(rules, ", ")))
	}
}
