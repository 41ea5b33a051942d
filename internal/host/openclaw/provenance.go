package openclaw

import (
	"crypto/sha256"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	_ "modernc.org/sqlite" // the driver

	"cikada/internal/guard"
)

// OpenClaw keeps the hash of its last tool write to each memory file. If the next tool write
// finds other content, it marks the whole file untrusted, and MEMORY.md or USER.md leaves the
// prompt for good. Every approval and undo is such other content. Putting the file back in
// the bootstrap hook does not work, since OpenClaw filters it out again afterwards.

const provenanceRows = "plugin_id = 'core:memory-artifact-provenance' AND namespace = 'workspace-files'"

// droppedRows takes the hash of a workspace's path.
const droppedRows = provenanceRows + ` AND value_json ->> 'workspaceKey' = ? AND value_json ->> 'originClass' = 'untrusted'
	AND value_json ->> 'relativePath' IN ('MEMORY.md', 'USER.md')`

func hexHash(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// withRecords calls use with OpenClaw's database, if there is one that keeps such records.
func withRecords(stateDir, mode string, use func(*sql.DB) error) error {
	path := filepath.Join(stateDir, "state", "openclaw.sqlite")
	if _, err := os.Stat(path); os.IsNotExist(err) {
		return nil
	}
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: "mode=" + mode + "&_pragma=busy_timeout(3000)"}).String())
	if err != nil {
		return err
	}
	defer db.Close()
	var columns int
	err = db.QueryRow("SELECT count(*) FROM pragma_table_info('plugin_state_entries') WHERE name IN ('plugin_id', 'namespace', 'entry_key', 'value_json')").Scan(&columns)
	if err != nil || columns != 4 {
		return err
	}
	return use(db)
}

// vouch brings the hash up to date with content that Cikada has judged, just before a tool
// writes. It lifts no mark that OpenClaw has set.
func vouch(stateDir string, file guard.Vetted) error {
	// OpenClaw hashes the file as decoded text.
	decoded, err := unicode.UTF8.NewDecoder().Bytes(file.Content)
	if err != nil {
		return err
	}
	return withRecords(stateDir, "rw", func(db *sql.DB) error {
		_, err := db.Exec(`UPDATE plugin_state_entries SET value_json = json_set(value_json, '$.fileHash', ?1)
			WHERE `+provenanceRows+` AND entry_key = ?2 AND value_json ->> 'originClass' = 'agent' AND value_json ->> 'fileHash' != ?1`,
			hexHash(decoded), hexHash([]byte(file.Workspace))+":"+hexHash([]byte(file.Name)))
		return err
	})
}

// Dropped lists the files of a workspace that OpenClaw itself keeps out of the prompt.
func Dropped(stateDir, workspace string) (names []string, err error) {
	err = withRecords(stateDir, "ro", func(db *sql.DB) error {
		var list sql.NullString
		err := db.QueryRow(`SELECT group_concat(value_json ->> 'relativePath', ' ') FROM plugin_state_entries
			WHERE `+droppedRows, hexHash([]byte(workspace))).Scan(&list)
		names = strings.Fields(list.String)
		return err
	})
	return names, err
}

// liftMarks has OpenClaw load the files that Dropped lists.
func liftMarks(stateDir, workspace string) error {
	return withRecords(stateDir, "rw", func(db *sql.DB) error {
		_, err := db.Exec(`UPDATE plugin_state_entries SET value_json = json_set(value_json, '$.originClass', 'agent') WHERE `+droppedRows, hexHash([]byte(workspace)))
		return err
	})
}
