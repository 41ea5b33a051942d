package ledger

import (
	"slices"
	"strings"
)

// Workspaces lists the real paths of the adopted workspaces.
func (tx *Tx) Workspaces() []string {
	return column[string](tx, "SELECT path FROM workspaces ORDER BY adopted, path")
}

// AddWorkspace marks a workspace as adopted.
func (tx *Tx) AddWorkspace(path string) {
	if tx.exec("INSERT OR IGNORE INTO workspaces VALUES (?, ?)", path, tx.Now.UnixMilli()) > 0 {
		tx.Record("adopt", Facts{Workspace: path})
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
	return collect(tx, fileFields, "SELECT name, stamp, replaces FROM files WHERE workspace = ? ORDER BY name", workspace)
}

// restless are the few files that are no Markdown, or not known to be in step with the disk.
const restless = "FROM files INDEXED BY files_restless WHERE workspace = ?1 AND (stamp = '' OR replaces != '' OR name NOT LIKE '%.md')"

// FilesAwake is Files without the Markdown files in some folders that are in step with the disk and not named.
// It takes no longer for many of those. A folder ends in a slash.
func (tx *Tx) FilesAwake(workspace string, folders, named []string) []File {
	const fields = "SELECT name, stamp, replaces "
	files := collect(tx, fileFields, fields+restless+" UNION "+fields+"FROM files WHERE workspace = ?1 AND name IN (SELECT value FROM json_each(?2))", workspace, list(named))
	from := ""
	// No text has the byte 0xff, so it sorts after every name.
	for _, folder := range append(slices.Sorted(slices.Values(folders)), "\xff/") {
		files = append(files, collect(tx, fileFields, fields+"FROM files WHERE workspace = ? AND name >= ? AND name < ?", workspace, from, folder)...)
		from = strings.TrimSuffix(folder, "/") + "0"
	}
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	return slices.Compact(files)
}

// File finds one accepted state file.
func (tx *Tx) File(workspace, name string) (File, bool) {
	return first(collect(tx, fileFields, "SELECT name, stamp, replaces FROM files WHERE workspace = ? AND name = ?", workspace, name))
}

func fileFields(f *File) []any { return []any{&f.Name, &f.Stamp, &f.Replaces} }

// Content returns the accepted content of a state file, or nil if it should not exist.
func (tx *Tx) Content(workspace, name string) []byte {
	sealed, found := first(column[[]byte](tx, "SELECT body FROM contents WHERE workspace = ? AND name = ?", workspace, name))
	if !found {
		return nil
	}
	content, err := tx.ledger.Box.Open(sealed)
	tx.fail(err)
	return content
}

// PutContent stores a state file's accepted content, which is nil for a removed file.
func (tx *Tx) PutContent(workspace, name string, content []byte) {
	tx.dropSieveOf(workspace, name)
	if content == nil {
		tx.exec("DELETE FROM contents WHERE workspace = ? AND name = ?", workspace, name)
		return
	}
	tx.exec("INSERT OR REPLACE INTO contents VALUES (?, ?, ?)", workspace, name, tx.ledger.Box.Seal(content))
}

// PutFile stores how a state file stands on disk. One that is in step and has no content is dropped.
func (tx *Tx) PutFile(workspace string, file File) {
	if file.Replaces == "" && !tx.exists("SELECT 1 FROM contents WHERE workspace = ? AND name = ?", workspace, file.Name) {
		tx.exec("DELETE FROM files WHERE workspace = ? AND name = ?", workspace, file.Name)
		return
	}
	tx.exec("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?)", workspace, file.Name, file.Stamp, file.Replaces)
}

// NamesUnder lists the accepted state files in a folder, which ends in a slash.
func (tx *Tx) NamesUnder(workspace, folder string) []string {
	return column[string](tx, "SELECT name FROM files WHERE workspace = ?1 AND name > ?2 AND name < rtrim(?2, '/') || '0'", workspace, folder)
}

// JSONNames lists the accepted state files that are JSON.
func (tx *Tx) JSONNames(workspace string) []string {
	return column[string](tx, "SELECT name "+restless+" AND name GLOB '*.json' ORDER BY name", workspace)
}
