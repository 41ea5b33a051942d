package ledger

import (
	"bytes"
	"strings"
)

// Sieve sums up the accepted content of all state files after one name and up to another, so that a search can pass them by.
// It is kept as a mark, and dropped when any of them changes, comes or goes.
type Sieve struct {
	After, Last string
	Bits        []byte
}

// sievesOf starts the names of a workspace's sieves, each of which ends with its After.
func (tx *Tx) sievesOf(workspace string) string { return "sieve " + tx.Fingerprint(workspace) + " " }

func (tx *Tx) findSieves(prefix, where string, args ...any) (sieves []Sieve) {
	type row struct {
		name   string
		sealed []byte
	}
	for _, r := range collect(tx, func(r *row) []any { return []any{&r.name, &r.sealed} }, "SELECT name, body FROM marks WHERE "+where, args...) {
		body, err := tx.ledger.Box.Open(r.sealed)
		tx.fail(err)
		last, bits, _ := bytes.Cut(body, []byte{0})
		sieves = append(sieves, Sieve{After: strings.TrimPrefix(r.name, prefix), Last: string(last), Bits: bits})
	}
	return sieves
}

// Sieves lists those of a workspace in the order of their files.
func (tx *Tx) Sieves(workspace string) []Sieve {
	prefix := tx.sievesOf(workspace)
	return tx.findSieves(prefix, "name BETWEEN ? AND ? ORDER BY name", prefix, prefix+AfterAll)
}

// PutSieve stores a sieve that overlaps no other.
func (tx *Tx) PutSieve(workspace string, sieve Sieve) {
	tx.exec("INSERT INTO marks VALUES (?, ?)", tx.sievesOf(workspace)+sieve.After, tx.ledger.Box.Seal(append([]byte(sieve.Last+"\x00"), sieve.Bits...)))
}

func (tx *Tx) dropSieveOf(workspace, name string) {
	prefix := tx.sievesOf(workspace)
	if sieve, found := first(tx.findSieves(prefix, "name >= ? AND name < ? ORDER BY name DESC LIMIT 1", prefix, prefix+name)); found && name <= sieve.Last {
		tx.exec("DELETE FROM marks WHERE name = ?", prefix+sieve.After)
	}
}

// AfterAll sorts after every name, since no text has this byte.
const AfterAll = "\xff"

// NamesBetween lists the state files with accepted content after one name and up to another.
func (tx *Tx) NamesBetween(workspace, after, last string) []string {
	if after == last {
		return nil
	}
	return column[string](tx, "SELECT name FROM contents WHERE workspace = ? AND name > ? AND name <= ? ORDER BY name", workspace, after, last)
}
