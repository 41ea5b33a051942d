package stores

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/realpath"
	_ "modernc.org/sqlite" // the driver
)

// The newest schemas that this package was checked against.
const (
	stateSchema = 18
	agentSchema = 23
)

// database is one of OpenClaw's SQLite files.
type database struct {
	path string
	// agent and workspace are empty for the shared database.
	agent, workspace string
}

func (s site) stateDatabase() database {
	return database{path: filepath.Join(s.StateDir, "state", "openclaw.sqlite")}
}

// agentDatabases returns those that exist.
func (s site) agentDatabases(ctx context.Context) (databases []database) {
	add := func(id, path string) {
		if mayExist(path) && !slices.ContainsFunc(databases, func(d database) bool { return realpath.Resolve(d.path) == realpath.Resolve(path) }) {
			databases = append(databases, database{path, id, s.workspaceOf(id)})
		}
	}
	for _, agent := range s.everyAgent() {
		add(agent.ID, filepath.Join(s.StateDir, "agents", agent.ID, "agent", "openclaw-agent.sqlite"))
		add(agent.ID, filepath.Join(agent.Dir, "openclaw-agent.sqlite"))
	}
	// Older versions have no such register, and an unreadable database is reported where its own content is wanted.
	_ = s.stateDatabase().read(ctx, func(c connection) error {
		rows, err := c.texts("SELECT agent_id, path FROM agent_databases")
		for _, row := range rows {
			add(row[0], resolve(s.StateDir, row[1]))
		}
		return err
	})
	return databases
}

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// inUse reports whether a program has the database open, or ended without closing it.
func (d database) inUse() bool {
	path := realpath.Resolve(d.path)
	return mayExist(path+"-wal") || mayExist(path+"-journal")
}

// read changes neither the database nor its log, and makes no file beside them.
func (d database) read(ctx context.Context, use func(connection) error) error {
	if d.inUse() {
		return d.open(ctx, "mode=ro", use)
	}
	// A read-only connection would make a log and leave it behind.
	return d.open(ctx, "mode=ro&immutable=1", use)
}

func (d database) write(ctx context.Context, use func(connection) error) error {
	return d.open(ctx, "mode=rw&_pragma=secure_delete(1)&_pragma=foreign_keys(1)", use)
}

func (d database) open(ctx context.Context, options string, use func(connection) error) error {
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: d.path, RawQuery: options + "&_pragma=busy_timeout(3000)"}).String())
	if err != nil {
		return err
	}
	defer db.Close()
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	c := connection{ctx: ctx, conn: conn, tables: map[string]string{}}
	rows, err := c.texts("SELECT name, sql FROM sqlite_master WHERE type = 'table'")
	if err != nil {
		return err
	}
	for _, row := range rows {
		c.tables[row[0]] = row[1]
	}
	return use(c)
}

// connection is an open database for the length of one call.
type connection struct {
	ctx  context.Context
	conn *sql.Conn
	// tables maps names to definitions.
	tables map[string]string
}

func (c connection) has(table string) bool { return c.tables[table] != "" }

func (c connection) exec(query string, args ...any) error {
	_, err := c.conn.ExecContext(c.ctx, query, args...)
	return err
}

// each visits the rows of a query, with every value as text and NULL as "".
func (c connection) each(visit func(row []string) error, query string, args ...any) error {
	rows, err := c.conn.QueryContext(c.ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	values, targets := make([]sql.NullString, len(columns)), make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		row := make([]string, len(values))
		for i, value := range values {
			row[i] = value.String
		}
		if err := visit(row); err != nil {
			return err
		}
	}
	return rows.Err()
}

func (c connection) texts(query string) (rows [][]string, err error) {
	err = c.each(func(row []string) error {
		rows = append(rows, row)
		return nil
	}, query)
	return rows, err
}

// expect reports whether an optional table is there. Its absence is an error in a schema that may keep the data elsewhere.
func (c connection) expect(table string, newest int) (bool, error) {
	if c.has(table) || len(c.tables) == 0 {
		return c.has(table), nil
	}
	var version int
	err := c.conn.QueryRowContext(c.ctx, "PRAGMA user_version").Scan(&version)
	if err == nil && (version > newest || !c.has("schema_meta")) {
		err = fmt.Errorf("its schema (version %d) is unknown, and has no table %s", version, table)
	}
	return false, err
}

func (c connection) transact(change func() error) error {
	if err := c.exec("BEGIN IMMEDIATE"); err != nil {
		return err
	}
	if err := change(); err != nil {
		_ = c.exec("ROLLBACK") // closing the connection does the same
		return err
	}
	return c.exec("COMMIT")
}

func quoted(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
