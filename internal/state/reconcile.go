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
	// replaces is as in ledger.File.
	replaces string
}

func same(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

// differences also lists the task files that a run may not recover as they stand.
func (w Workspace) differences(tx *ledger.Tx) []difference {
	s, files, isEnough := w.surveyOnly(tx)
	if !isEnough {
		s, files = w.survey(tx, true)
	}
	known := make(map[string]ledger.File, len(files))
	for _, file := range files {
		known[file.Name] = file
	}
	var found []difference
	for _, name := range w.names(s, files) {
		file, stamp := known[name], settled(s.stamps[name])
		recovered := w.Recovering && w.Mode == cik.Strict && w.HasTasks(name)
		if stamp != "" && stamp == file.Stamp && !recovered {
			continue
		}
		d := difference{name: name, accepted: tx.Content(w.Path, name), replaces: file.Replaces}
		d.onDisk, d.err = w.onDisk(s, name, d.accepted)
		d.unfinished = file.Replaces != "" && file.Replaces == tx.ContentFingerprint(d.onDisk)
		if d.err != nil || !same(d.accepted, d.onDisk) || recovered && d.accepted != nil {
			found = append(found, d)
		} else if stamp != file.Stamp || file.Replaces != "" {
			tx.PutFile(w.Path, ledger.File{Name: name, Stamp: stamp})
		}
	}
	for _, prefix := range slices.Sorted(maps.Keys(s.failed)) {
		found = slices.DeleteFunc(found, func(d difference) bool { return strings.HasPrefix(d.name, prefix) })
		found = append(found, difference{name: strings.TrimSuffix(prefix, ":"), err: s.failed[prefix]})
	}
	w.letRest(tx, s, found)
	return found
}

// Reconcile judges what changed on disk, and rewrites a file without what must wait.
// A change is the author's unless a claim says otherwise. MayWipe says which real paths
// the owner agreed to lose; it may be nil.
func (w Workspace) Reconcile(tx *ledger.Tx, author Author, mayWipe func(path string) bool) Result {
	w.Adopt(tx)
	var result Result
	// Each is stored before the next is judged, so a copy made at once has its source's origin.
	for _, d := range w.differences(tx) {
		by := w.claimant(tx, d.name, author)
		switch {
		case d.err != nil:
			note := fmt.Sprintf("%s cannot be checked: %s. Mend that, or move the file away.", text.Quote(d.name), text.Plain(d.err.Error()))
			tx.Tell(by.Actor, note)
			result.Add(Result{Notes: []string{note}, Unchecked: []string{d.name}})
		case d.unfinished:
			w.writeAfterCommit(tx, d.name, d.onDisk, d.accepted)
		default:
			wipeAgreed := by.Origin == cik.Owner || mayWipe != nil && mayWipe(w.real(d.name))
			r := w.review(tx, d.name, d.accepted, by)
			byGit := r.findArrivals(d.onDisk)
			r.judge(w.withUnwritten(tx, d), wipeAgreed || byGit)
			r.tellOfArrivals(byGit)
			result.Add(r.raise())
			result.Add(r.accept(d.onDisk, "changed"))
		}
	}
	return result
}

// withUnwritten is the file on disk with the accepted change that a crash kept from it, if it was edited since.
func (w Workspace) withUnwritten(tx *ledger.Tx, d difference) []byte {
	if d.replaces == "" {
		return d.onDisk
	}
	for version, err := range tx.Versions(w.Path, d.name) {
		if err == nil && tx.ContentFingerprint(version.Before) == d.replaces {
			return w.merged(d.name, version.Before, d.accepted, d.onDisk)
		}
		break
	}
	return d.onDisk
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

// Vet judges a write before it lands, and returns the content that may land instead.
// Nil content is no file. The workspace must have been reconciled in this transaction.
// A task file that breaks its schema gets a refusal that names the fields.
func (w Workspace) Vet(tx *ledger.Tx, name string, old, proposed []byte, author Author, claimant string) (accepted []byte, result Result, refusal string) {
	r := w.review(tx, name, old, author)
	if problems := r.problems(proposed); problems != "" {
		tx.Tell(author.Actor, fmt.Sprintf("A write to %s was refused: %s", text.Quote(name), problems))
		return nil, Result{}, problems
	}
	r.judge(proposed, false)
	r.expectRemains()
	tx.AddClaim(claimant, ledger.Claim{Path: w.real(name), By: author.Actor}, claimLife)
	return r.accepted.bytes, r.raise(), ""
}

// Stamps describes the state on disk, so that a caller can tell when it has stopped changing.
func (w Workspace) Stamps(tx *ledger.Tx) map[string]string {
	s, _ := w.survey(tx, true)
	stamps := s.stamps
	for name, stamp := range stamps {
		stamps[name] = strings.TrimPrefix(stamp, "?")
	}
	return stamps
}
