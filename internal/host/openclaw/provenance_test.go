package openclaw

import (
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"cikada/internal/guard"
)

// provenanceDB is OpenClaw's shared database in a state dir whose name needs escaping in a URI.
type provenanceDB struct {
	*testing.T
	stateDir string
	db       *sql.DB
}

func newProvenanceDB(t *testing.T, columns string) provenanceDB {
	p := provenanceDB{T: t, stateDir: filepath.Join(t.TempDir(), "state dir #1")}
	p.must(os.MkdirAll(filepath.Join(p.stateDir, "state"), 0o700))
	var err error
	p.db, err = sql.Open("sqlite", p.path())
	p.must(err)
	t.Cleanup(func() { p.db.Close() })
	_, err = p.db.Exec("PRAGMA journal_mode = WAL; CREATE TABLE plugin_state_entries (" + columns + ")")
	p.must(err)
	return p
}

const provenanceColumns = "plugin_id, namespace, entry_key, value_json"

func (p provenanceDB) path() string { return filepath.Join(p.stateDir, "state", "openclaw.sqlite") }

func (p provenanceDB) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p provenanceDB) record(workspace, name, origin string) {
	value, err := json.Marshal(map[string]string{
		"workspaceKey": hexHash([]byte(workspace)), "relativePath": name, "fileHash": "old", "originClass": origin})
	p.must(err)
	_, err = p.db.Exec("INSERT INTO plugin_state_entries VALUES ('core:memory-artifact-provenance', 'workspace-files', ?, ?)",
		hexHash([]byte(workspace))+":"+hexHash([]byte(name)), string(value))
	p.must(err)
}

// want compares the origin and hash of each record, oldest first.
func (p provenanceDB) want(want string) {
	p.Helper()
	var got string
	p.must(p.db.QueryRow(`SELECT group_concat((value_json ->> 'originClass') || ' ' || (value_json ->> 'fileHash'), ', ' ORDER BY rowid)
		FROM plugin_state_entries`).Scan(&got))
	if got != want {
		p.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestVouchUpdatesOnlyTheTrustedRecordOfThatFile(t *testing.T) {
	p := newProvenanceDB(t, provenanceColumns)
	p.record("/w", "MEMORY.md", "agent")
	p.record("/w", "USER.md", "untrusted")
	p.record("/w", "memory/a.md", "agent")
	p.record("/other", "MEMORY.md", "agent")
	for _, name := range []string{"MEMORY.md", "USER.md", "unrecorded.md"} {
		p.must(vouch(p.stateDir, guard.Vetted{Workspace: "/w", Name: name, Content: []byte("abc")}))
	}
	p.want("agent ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad, untrusted old, agent old, agent old")
}

func TestVouchHashesTextAsNodeDecodesIt(t *testing.T) {
	for content, decoded := range map[string]string{"": "", "\uFEFFa\r\n": "\uFEFFa\r\n", "a\xffb": "a\uFFFDb", "a\xe2\x82b": "a\uFFFDb"} {
		p := newProvenanceDB(t, provenanceColumns)
		p.record("/w", "MEMORY.md", "agent")
		p.must(vouch(p.stateDir, guard.Vetted{Workspace: "/w", Name: "MEMORY.md", Content: []byte(content)}))
		p.want("agent " + hexHash([]byte(decoded)))
	}
}

func TestDroppedListsUntrustedPromptFilesOfOneWorkspace(t *testing.T) {
	p := newProvenanceDB(t, provenanceColumns)
	p.record("/w", "MEMORY.md", "untrusted")
	p.record("/w", "USER.md", "agent")
	p.record("/w", "memory/a.md", "untrusted")
	p.record("/both", "USER.md", "untrusted")
	p.record("/both", "MEMORY.md", "untrusted")
	for workspace, want := range map[string][]string{"/w": {"MEMORY.md"}, "/both": {"MEMORY.md", "USER.md"}, "/none": nil} {
		got, err := Dropped(p.stateDir, workspace)
		if slices.Sort(got); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q and %v, want %q", workspace, got, err, want)
		}
	}
}

func TestProvenanceIsOptionalButNotWhenUnreadable(t *testing.T) {
	missing, broken := t.TempDir(), newProvenanceDB(t, provenanceColumns)
	broken.must(broken.db.Close())
	broken.must(os.WriteFile(broken.path(), []byte("This file is long enough to have a header, and is no database."), 0o600))
	for stateDir, wantError := range map[string]bool{missing: false, newProvenanceDB(t, "other").stateDir: false, broken.stateDir: true} {
		vouchErr := vouch(stateDir, guard.Vetted{Workspace: "/w", Name: "MEMORY.md"})
		names, err := Dropped(stateDir, "/w")
		if len(names) > 0 || (err != nil) != wantError || (vouchErr != nil) != wantError {
			t.Errorf("%s: got %q, %v and %v", stateDir, names, err, vouchErr)
		}
	}
	if made, _ := os.ReadDir(missing); len(made) > 0 {
		t.Errorf("%s was made", made[0].Name())
	}
}
