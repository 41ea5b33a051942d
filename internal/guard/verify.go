package guard

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"cikada/internal/journal"
	"cikada/internal/ledger"
	"cikada/internal/text"
)

// Verification is what checking the ledger and the files found.
type Verification struct {
	OK       bool     `json:"ok"`
	Records  int      `json:"records"`
	Files    int      `json:"files"`
	Problems []string `json:"problems"`
	// Damaged means that some problems are in the history, which sync does not mend.
	Damaged bool `json:"damaged"`
	// Acknowledged counts the damage to the history that the owner has accepted.
	Acknowledged int `json:"acknowledged"`
	// unusable means that the ledger cannot be read at all.
	unusable bool
}

// Verify checks the chain, each file's history, and the disk against the ledger. It judges and mends
// nothing. Damage to the history cannot be mended, so the owner may acknowledge it.
func Verify(setting Setting, acknowledge bool) (Verification, error) {
	v := Verification{Problems: []string{}}
	g, err := Open(setting)
	if err != nil && !errors.Is(err, ledger.ErrUnusable) {
		return v, err
	}
	var damage, known, journals []string
	if err == nil {
		defer g.Close()
		err = g.ledger.Rehearse(func(tx *ledger.Tx) error {
			v.Records, damage = tx.Verify()
			tx.Mark("acknowledged", &known)
			damage = append(damage, g.scene(tx.Workspaces()).verifyFiles(tx, &v)...)
			journals = tx.Journals()
			return nil
		})
		damage = append(damage, g.verifyJournals(journals)...)
	}
	if err != nil {
		v.Problems, v.unusable = append(v.Problems, err.Error()), errors.Is(err, ledger.ErrUnusable)
	} else if acknowledge {
		known = damage
		if err := g.ledger.Update(func(tx *ledger.Tx) error {
			tx.SetMark("acknowledged", known)
			tx.Record("acknowledged", ledger.Facts{By: theOwner, Summary: "accepted " + text.Count(len(known), "finding") + " of verify"})
			return nil
		}); err != nil {
			return v, err
		}
	}
	fresh := slices.DeleteFunc(slices.Clone(damage), func(problem string) bool { return slices.Contains(known, problem) })
	v.Acknowledged, v.Problems = len(damage)-len(fresh), append(fresh, v.Problems...)
	v.Damaged = len(fresh) > 0
	if v.OK = len(v.Problems) == 0; v.OK {
		v.Problems = []string{}
	}
	return v, nil
}

// verifyFiles adds what sync would mend to the problems, and returns the damage to the history.
func (s scene) verifyFiles(tx *ledger.Tx, v *Verification) (damage []string) {
	for _, path := range s.adopted {
		w := s.workspace(path)
		for _, name := range tx.Versioned(path) {
			for _, err := range tx.Versions(path, name) {
				if err != nil {
					damage = append(damage, fmt.Sprintf("%s: %v", w.Location(name), err))
				}
			}
		}
		v.Files += len(tx.Files(path))
		if _, err := os.Stat(path); err != nil {
			v.Problems = append(v.Problems, "a workspace cannot be reached: "+err.Error())
			continue
		}
		for _, finding := range w.Unsettled(tx) {
			v.Problems = append(v.Problems, fmt.Sprintf("%s %s; `cikada sync` judges the change", w.Location(finding.File), finding.Reason))
		}
	}
	return damage
}

// verifyJournals reads every saved file, which takes too long for the home's lock.
func (g *Guard) verifyJournals(ids []string) (damage []string) {
	for _, id := range ids {
		saved, err := journal.Open(g.journalPath(id), g.ledger.Box)
		if err == nil {
			saved.Close()
		} else if !errors.Is(err, journal.ErrInUse) {
			damage = append(damage, "the saved files of change "+id+" are missing or damaged")
		}
	}
	return damage
}
