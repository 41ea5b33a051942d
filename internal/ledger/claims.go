package ledger

import (
	"time"

	"cikada/internal/cik"
)

// Claim says who is changing a real path or what lies below it, so that whichever
// process notices the change gives it the right origin.
type Claim struct {
	Path string
	By   cik.Actor
}

// AddClaim stores a claim until it is dropped or expires.
func (tx *Tx) AddClaim(claimant string, claim Claim, life time.Duration) {
	tx.exec("INSERT OR REPLACE INTO claims VALUES (?, ?, ?, ?)", claim.Path, claimant, tx.Now.Add(life).UnixMilli(), tx.seal(claim.By))
}

// Claims lists the claims in force.
func (tx *Tx) Claims() []Claim {
	return collect(tx, func(c *Claim) []any { return []any{&c.Path, tx.unseal(&c.By)} },
		"SELECT path, body FROM claims WHERE expires > ?", tx.Now.UnixMilli())
}

// Claimed lists the paths that a claimant has claimed.
func (tx *Tx) Claimed(claimant string) []string {
	return column[string](tx, "SELECT path FROM claims WHERE claimant = ?", claimant)
}

// DropClaims ends a claimant's claims.
func (tx *Tx) DropClaims(claimant string) {
	tx.exec("DELETE FROM claims WHERE claimant = ? OR expires <= ?", claimant, tx.Now.UnixMilli())
}
