package ledger

import (
	"time"

	"cikada/internal/cik"
)

// Workspaces lists the real paths of the adopted workspaces.
func (tx *Tx) Workspaces() []string {
	return column[string](tx, "SELECT path FROM workspaces ORDER BY adopted, path")
}

// AddWorkspace marks a workspace as adopted.
func (tx *Tx) AddWorkspace(path string) {
	if tx.exec("INSERT OR IGNORE INTO workspaces VALUES (?, ?)", path, tx.Now.UnixMilli()) > 0 {
		tx.Record("adopt", map[string]string{"workspace": path})
	}
}

// File is what is known of a state file besides its content.
type File struct {
	// Name is relative to the workspace.
	Name string
	// Stamp describes the file on disk when it last held the accepted content, or is empty.
	Stamp string
	// Replaces is set while the accepted content is still to be written. It is the
	// fingerprint of what stood on disk, so that the write is finished after a crash.
	Replaces string
}

// Files lists a workspace's accepted state files.
func (tx *Tx) Files(workspace string) []File {
	return collect(tx, func(f *File) []any { return []any{&f.Name, &f.Stamp, &f.Replaces} },
		"SELECT name, stamp, replaces FROM files WHERE workspace = ? ORDER BY name", workspace)
}

// Content returns the accepted content of a state file, or nil if it should not exist.
func (tx *Tx) Content(workspace, name string) []byte {
	sealed, _ := first(column[[]byte](tx, "SELECT content FROM files WHERE workspace = ? AND name = ?", workspace, name))
	if sealed == nil {
		return nil
	}
	content, err := tx.ledger.Box.Open(sealed)
	tx.fail(err)
	return content
}

// PutFile stores a state file's accepted content, which is nil for a removed file.
func (tx *Tx) PutFile(workspace string, file File, content []byte) {
	var sealed any
	if content != nil {
		sealed = tx.ledger.Box.Seal(content)
	}
	tx.exec("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)", workspace, file.Name, file.Stamp, file.Replaces, sealed)
}

// MarkInStep notes that the disk agrees with a state file's accepted content.
func (tx *Tx) MarkInStep(workspace, name, stamp string) {
	tx.exec("DELETE FROM files WHERE workspace = ? AND name = ? AND content IS NULL", workspace, name)
	tx.exec("UPDATE files SET stamp = ?, replaces = '' WHERE workspace = ? AND name = ?", stamp, workspace, name)
}

// Provenance says where an entry came from.
type Provenance struct {
	By   cik.Actor `json:"by"`
	Time time.Time `json:"time"`
	Kind cik.Kind  `json:"kind"`
	// Standing is "adopted" or "approved" for an entry that the owner let in.
	Standing string `json:"standing,omitempty"`
}

// Provenance finds an entry's text in any state file of a workspace.
func (tx *Tx) Provenance(workspace, text string) (Provenance, bool) {
	return first(collect(tx, func(p *Provenance) []any { return []any{tx.unseal(p)} },
		"SELECT body FROM entries WHERE workspace = ? AND fingerprint = ? ORDER BY rowid LIMIT 1", workspace, tx.Fingerprint(text)))
}

// PutEntry notes that a file holds an entry.
func (tx *Tx) PutEntry(workspace, name, text string, from Provenance) {
	tx.exec("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)", workspace, tx.Fingerprint(text), name, tx.seal(from))
}

// DropEntry notes that a file no longer holds an entry.
func (tx *Tx) DropEntry(workspace, name, text string) {
	tx.exec("DELETE FROM entries WHERE workspace = ? AND fingerprint = ? AND name = ?", workspace, tx.Fingerprint(text), name)
}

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

// DropClaims ends a claimant's claims.
func (tx *Tx) DropClaims(claimant string) {
	tx.exec("DELETE FROM claims WHERE claimant = ? OR expires <= ?", claimant, tx.Now.UnixMilli())
}
