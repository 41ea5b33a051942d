package ledger

import (
	"time"

	"cikada/internal/cik"
)

// Standing is what the owner has made of an entry.
type Standing string

// The standings. An entry that the owner never saw has none.
const (
	Adopted   Standing = "adopted"  // it was there at set-up
	Shipped   Standing = "template" // it is the host's own text
	Confirmed Standing = "approved" // the owner let it in, or vouched for it later
	Pending   Standing = "held"
	Refused   Standing = "rejected"
)

// Provenance says where an entry came from. Its JSON names are part of the ledger's format.
type Provenance struct {
	By       cik.Actor `json:"by"`
	Time     time.Time `json:"time"`
	Kind     cik.Kind  `json:"kind"`
	Standing Standing  `json:"standing,omitempty"`
	// Echoes means that the entry repeats the words that the owner began the run with.
	Echoes bool `json:"echoes,omitempty"`
	// Derived means that it took its origin from an entry that it rewords.
	Derived bool `json:"derived,omitempty"`
}

// Untrusted reports whether someone other than the owner may stand behind the entry.
func (p Provenance) Untrusted() bool {
	return !p.By.Origin.Trusted() && p.Standing != Confirmed
}

// Entry is one text in one place. It is known for a while after it has left.
type Entry struct {
	ID          int64  `json:"-"`
	Workspace   string `json:"-"`
	Fingerprint string `json:"-"`
	// Name is the file or store that holds it, and empty for an entry that is held or rejected.
	Name string    `json:"-"`
	Gone time.Time `json:"-"`

	// Text has no secrets, and may be cut short.
	Text string `json:"text"`
	Provenance
}

func (tx *Tx) findEntries(where string, args ...any) []Entry {
	return collect(tx, func(e *Entry) []any {
		return []any{&e.ID, &e.Workspace, &e.Fingerprint, &e.Name, asTime(&e.Gone), tx.unseal(e)}
	}, "SELECT id, workspace, fingerprint, name, gone, body FROM entries WHERE "+where, args...)
}

// Entries finds a text wherever it is known, in any workspace.
func (tx *Tx) Entries(text string) []Entry {
	return tx.findEntries("fingerprint = ? ORDER BY id", tx.Fingerprint(text))
}

// EntriesWithPrefix finds the present entries whose fingerprint starts with some hexadecimal digits.
func (tx *Tx) EntriesWithPrefix(prefix string) []Entry {
	return tx.findEntries("fingerprint BETWEEN ?1 AND ?1 || 'g' AND gone = 0 AND name != ''", prefix)
}

// EntriesIn lists the present entries of a file or store.
func (tx *Tx) EntriesIn(workspace, name string) []Entry {
	return tx.findEntries("workspace = ? AND name = ? AND gone = 0 ORDER BY id", workspace, name)
}

// Untrusted lists the untrusted entries that some files hold.
func (tx *Tx) Untrusted(workspace string, names []string) []Entry {
	return tx.findEntries("untrusted = 1 AND gone = 0 AND workspace = ? AND name IN (SELECT value FROM json_each(?)) ORDER BY name", workspace, list(names))
}

// UntrustedAmong finds those of some texts that are untrusted entries of a workspace.
func (tx *Tx) UntrustedAmong(workspace string, texts []string) []Entry {
	fingerprints := make([]string, len(texts))
	for i, text := range texts {
		fingerprints[i] = tx.Fingerprint(text)
	}
	return tx.findEntries("fingerprint IN (SELECT value FROM json_each(?)) AND +untrusted = 1 AND gone = 0 AND workspace = ? AND name != ''", list(fingerprints), workspace)
}

// CountUntrusted counts the untrusted entries of each file that has any.
func (tx *Tx) CountUntrusted(workspace string) map[string]int {
	type row struct {
		name  string
		count int
	}
	counts := map[string]int{}
	for _, r := range collect(tx, func(r *row) []any { return []any{&r.name, &r.count} },
		"SELECT name, count(*) FROM entries WHERE untrusted = 1 AND gone = 0 AND workspace = ? AND name != '' GROUP BY name", workspace) {
		counts[r.name] = r.count
	}
	return counts
}

// UntrustedBefore lists the present untrusted entries that were written before a time, oldest first.
func (tx *Tx) UntrustedBefore(workspace string, before time.Time) []Entry {
	return tx.findEntries("untrusted = 1 AND gone = 0 AND workspace = ? AND name != '' AND since < ? ORDER BY since, id", workspace, before.UnixMilli())
}

// PutEntry notes that a place holds an entry, and returns its id.
func (tx *Tx) PutEntry(e Entry) int64 {
	id, _ := first(column[int64](tx, `INSERT INTO entries (workspace, fingerprint, name, since, gone, untrusted, body) VALUES (?, ?, ?, ?, 0, ?, ?)
		ON CONFLICT DO UPDATE SET since = excluded.since, gone = 0, untrusted = excluded.untrusted, body = excluded.body RETURNING id`,
		e.Workspace, e.Fingerprint, e.Name, e.Time.UnixMilli(), e.Untrusted(), tx.seal(e)))
	return id
}

// MarkGone notes that a place no longer holds an entry.
func (tx *Tx) MarkGone(workspace, name, text string) {
	tx.exec("UPDATE entries SET gone = ? WHERE fingerprint = ? AND workspace = ? AND name = ?", tx.Now.UnixMilli(), tx.Fingerprint(text), workspace, name)
}

// DropEntry forgets that a place ever held an entry.
func (tx *Tx) DropEntry(workspace, name, text string) {
	tx.exec("DELETE FROM entries WHERE fingerprint = ? AND workspace = ? AND name = ?", tx.Fingerprint(text), workspace, name)
}
