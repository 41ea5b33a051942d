package stores

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cikada/internal/erase"
	"cikada/internal/host/openclaw/install"
	"cikada/internal/realpath"
)

const (
	stateDB = ".openclaw/state/openclaw.sqlite"
	mainDB  = ".openclaw/agents/main/agent/openclaw-agent.sqlite"

	stateTables = `CREATE TABLE schema_meta (k); CREATE TABLE agent_databases (agent_id, path); CREATE TABLE backup_runs (archive_path, created_at);
		CREATE TABLE cron_jobs (store_key, job_id, name, agent_id, enabled, payload_kind, job_json);
		CREATE TABLE cron_job_scratch (store_key, job_id, content); CREATE TABLE config_machine_state (state_key, value_json);
		CREATE TABLE plugin_state_entries (plugin_id, namespace, entry_key, value_json);`
	agentTables = `CREATE TABLE schema_meta (k); CREATE TABLE transcript_events (event_json, event_zstd);
		CREATE TABLE standing_intents (description, trigger_keywords, status, fire_count, max_fires, expires_at, created_at);`
)

// machine is a throw-away home. In what a test gives it and gets from it, "@" at the start of a path stands for that folder.
type machine struct {
	*testing.T
	home string
}

func newMachine(t *testing.T, settings string) machine {
	m := machine{t, filepath.Join(realpath.Resolve(t.TempDir()), "a [home] #1")}
	m.write(".openclaw/openclaw.json", `{logging: {file: "~/log/gateway.log"}, `+settings+`}`)
	return m
}

func (m machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m machine) path(name string) string { return filepath.Join(m.home, name) }

func (m machine) write(name, content string) {
	m.Helper()
	m.must(os.MkdirAll(filepath.Dir(m.path(name)), 0o700))
	m.must(os.WriteFile(m.path(name), []byte(content), 0o600))
}

func (m machine) touch(names ...string) {
	for _, name := range names {
		m.write(name, "")
	}
}

func (m machine) read(name string) string {
	m.Helper()
	data, err := os.ReadFile(m.path(name))
	m.must(err)
	return string(data)
}

// open leaves the database open with its changes in the log, as the gateway does.
func (m machine) open(name, script string) *sql.DB {
	m.Helper()
	m.must(os.MkdirAll(filepath.Dir(m.path(name)), 0o700))
	db, err := sql.Open("sqlite", m.path(name))
	m.must(err)
	db.SetMaxOpenConns(1)
	m.Cleanup(func() { db.Close() })
	m.exec(db, "PRAGMA journal_mode = WAL; PRAGMA secure_delete = 0;"+strings.ReplaceAll(script, "@/", m.home+"/"))
	return db
}

func (m machine) exec(db *sql.DB, query string, args ...any) {
	m.Helper()
	_, err := db.Exec(query, args...)
	m.must(err)
}

func (m machine) wantValue(db *sql.DB, query, want string) {
	m.Helper()
	var got sql.NullString
	if m.must(db.QueryRow(query).Scan(&got)); got.String != want {
		m.Errorf("%s\ngot  %q\nwant %q", query, got.String, want)
	}
}

// tree returns every file with its content, but for the shared memory in which SQLite's readers note their place.
func (m machine) tree() map[string]string {
	files := map[string]string{}
	m.must(fs.WalkDir(os.DirFS(m.home), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !strings.HasSuffix(name, "-shm") {
			files[name] = m.read(name)
		}
		return err
	}))
	return files
}

func (m machine) found() install.Installation {
	found, _ := install.Locate(func(name string) string { return map[string]string{"HOME": m.home, "PATH": m.path("bin")}[name] })
	return found
}

func (m machine) wantLines(got []string, want ...string) {
	m.Helper()
	if got, want := strings.ReplaceAll(strings.Join(got, "\n"), m.home, "@"), strings.Join(want, "\n"); got != want {
		m.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// inventory returns one line for each item.
func (m machine) inventory(workspaces ...string) (lines, problems []string) {
	items, problems := Inventory(m.found(), workspaces)
	for _, item := range items {
		lines = append(lines, fmt.Sprintf("%s %s %s [%s] %s", item.Dimension, item.Type, item.Name, item.Agent, item.Detail))
	}
	return lines, problems
}

// copies calls Find or Erase on every store for the canary, and returns one line for each copy.
func (m machine) copies(call storeCall) (lines []string) {
	m.Helper()
	for _, store := range Copies(m.found(), nil) {
		copies, err := call(store, m.Context(), m.phrase())
		m.must(err)
		for _, c := range copies {
			line := fmt.Sprintf("%d in %s at %s", c.Count, c.Place, c.Path)
			if c.Advice != "" {
				line += " (left)"
			}
			lines = append(lines, line)
		}
	}
	return lines
}

type storeCall = func(erase.Store, context.Context, erase.Phrase) ([]erase.Copy, error)

func (m machine) phrase() erase.Phrase {
	phrase, err := erase.NewPhrase("Zebrafinch  quartz")
	m.must(err)
	return phrase
}

// wantNoTrace looks for a word's end, since a full-text index may leave out its start.
func (m machine) wantNoTrace(traces ...string) {
	m.Helper()
	for name, content := range m.tree() {
		for _, trace := range append(traces, "brafinch") {
			if strings.Contains(content, trace) {
				m.Errorf("%s still holds %q", name, trace)
			}
		}
	}
}
