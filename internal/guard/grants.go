package guard

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/config"
	"cikada/internal/gate"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/text"
)

// cardGrantsLast is the life of a grant that one tap made.
const cardGrantsLast = 90 * 24 * time.Hour

// Grant is a grant as the owner sees it.
type Grant struct {
	cik.Grant
	Summary string `json:"summary"`
	Expired bool   `json:"expired,omitempty"`
}

func shownGrant(tx *ledger.Tx, grant cik.Grant) Grant {
	return Grant{Grant: grant, Summary: card.ForGrant(grant, tx.JobNames()...), Expired: hasExpired(grant, tx)}
}

// Grants lists the grants, oldest first.
func (g *Guard) Grants() (grants []Grant, err error) {
	grants = []Grant{}
	err = g.ledger.Update(func(tx *ledger.Tx) error {
		for _, grant := range tx.Grants() {
			grants = append(grants, shownGrant(tx, grant))
		}
		return nil
	})
	return grants, err
}

// ReportGrants words a list of grants.
func ReportGrants(grants []Grant) string {
	if len(grants) == 0 {
		return "There are no grants."
	}
	var lines []string
	for _, grant := range grants {
		lines = append(lines, grant.ID+"  "+grant.Summary+card.UseOf(grant.Grant, grant.Expired))
	}
	return strings.Join(lines, "\n")
}

// AddGrant stores the owner's standing permission.
func (g *Guard) AddGrant(grant cik.Grant) (added Grant, err error) {
	err = g.ledger.Update(func(tx *ledger.Tx) error {
		added, err = g.addGrant(tx, grant)
		return err
	})
	return added, err
}

func (g *Guard) addGrant(tx *ledger.Tx, grant cik.Grant) (Grant, error) {
	grant.Targets = slices.Clone(grant.Targets)
	for i, target := range grant.Targets {
		grant.Targets[i] = g.plainTarget(grant.Effect, target)
	}
	switch err := gate.CheckGrant(grant); {
	case err != nil:
		return Grant{}, err
	case grant.Window.Duration() > ledger.LongestWindow:
		return Grant{}, fmt.Errorf("a grant's window is at most %d days; give a shorter --per", ledger.LongestWindow/(24*time.Hour))
	case hasExpired(grant, tx):
		return Grant{}, fmt.Errorf("the grant would have expired on %s; give a later --expires", grant.Expires.Local().Format(time.DateTime))
	}
	// Two like grants would double the bound.
	for _, old := range tx.Grants() {
		if isSameGrant(old, grant) && !hasExpired(old, tx) {
			tx.RenewGrant(old, grant.Expires)
			old.Expires = grant.Expires
			return shownGrant(tx, old), nil
		}
	}
	return shownGrant(tx, tx.AddGrant(grant, card.ForGrant(grant))), nil
}

func isSameGrant(a, b cik.Grant) bool {
	return a.Effect == b.Effect && a.Verb == b.Verb && a.Count == b.Count && a.Amount == b.Amount && a.Currency == b.Currency &&
		a.Window == b.Window && slices.Equal(a.Targets, b.Targets) && slices.Equal(a.Who, b.Who)
}

// plainTarget takes a folder to its real path, and an address as a browser shows it to its host.
func (g *Guard) plainTarget(kind cik.EffectKind, target string) string {
	target = strings.TrimPrefix(strings.TrimSpace(target), "mailto:")
	if path := config.Expand(target, g.UserHome); filepath.IsAbs(path) && (kind == cik.Access || kind == cik.Delete) {
		return realpath.Resolve(path)
	}
	if scheme, rest, isURL := strings.Cut(target, "://"); isURL {
		host, _, _ := strings.Cut(cik.LowerAddress(rest), "/")
		if kind == cik.Share && (scheme == "s3" || scheme == "gs") {
			return scheme + "://" + host
		}
		return strings.TrimSuffix(strings.TrimSuffix(host, ":443"), ":80")
	}
	if kind == cik.Share && strings.HasSuffix(target, ":") {
		return cik.LowerAddress(target)
	}
	return target
}

// Revoke ends a grant at once, for running commands too.
func (g *Guard) Revoke(id string) error {
	return g.ledger.Update(func(tx *ledger.Tx) error {
		if !tx.DropGrant(strings.ToLower(id)) {
			return fmt.Errorf("there is no grant %s; `cikada grant list` shows them", text.Quote(id))
		}
		return nil
	})
}

// grantsFor returns grants that let an actor's kind of run repeat all of some effects, or none.
func grantsFor(effects []cik.Effect, by cik.Actor) (grants []cik.Grant) {
	roles := by.Roles()
	for _, effect := range effects {
		grant, possible := gate.GrantFor(effect, roles[len(roles)-1])
		if !possible {
			return nil
		}
		if !slices.ContainsFunc(grants, func(other cik.Grant) bool { return isSameGrant(grant, other) }) {
			grants = append(grants, grant)
		}
	}
	return grants
}
