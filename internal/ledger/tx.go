package ledger

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"errors"
	"strings"
	"time"
)

// Tx is a transaction. Its methods return no errors: after the first failure they do
// nothing and return zero values, and Update commits nothing and reports the failure.
// So a caller acts outside the ledger only in AfterCommit, or after Update has returned.
type Tx struct {
	ledger      *Ledger
	conn        *sql.Conn
	err         error
	afterCommit []func(*Tx) error
	statements  map[string]*sql.Stmt
	// end is the chain's newest record, and grew means that the transaction added it.
	end        link
	grew, rang bool
	// Now is the time of everything in the transaction.
	Now time.Time
}

// Update runs work in one transaction under the home's lock.
func (l *Ledger) Update(work func(*Tx) error) error {
	return l.Locked(func() error { return l.transact(work) })
}

var errRehearsal = errors.New("a rehearsal")

// Rehearse is Update, but commits nothing and runs no step that waits for a commit.
func (l *Ledger) Rehearse(work func(*Tx) error) error {
	err := l.Update(func(tx *Tx) error { return cmp.Or(work(tx), errRehearsal) })
	if errors.Is(err, errRehearsal) {
		return nil
	}
	return err
}

func (l *Ledger) transact(work func(*Tx) error) error {
	conn, err := l.db.Conn(context.Background())
	if err != nil {
		return l.unreadable(err)
	}
	tx := &Tx{ledger: l, conn: conn, statements: map[string]*sql.Stmt{}}
	err = tx.run(work)
	if tx.err != nil {
		return l.unreadable(tx.err)
	}
	if err == nil && tx.rang && l.Post != nil {
		l.Post()
	}
	if err != nil || len(tx.afterCommit) == 0 {
		return err
	}
	// A step that fails keeps no other from being taken.
	var failures []error
	err = l.transact(func(next *Tx) error {
		for _, step := range tx.afterCommit {
			failures = append(failures, step(next))
		}
		return nil
	})
	return errors.Join(append(failures, err)...)
}

// run does without sql.Tx, which starts a goroutine for each query.
func (tx *Tx) run(work func(*Tx) error) error {
	isCommitted := false
	defer func() {
		for _, statement := range tx.statements {
			statement.Close()
		}
		if !isCommitted {
			_, _ = tx.conn.ExecContext(context.Background(), "ROLLBACK") // SQLite may have done so itself
		}
		tx.conn.Close()
	}()
	tx.begin()
	if err := work(tx); err != nil {
		return err
	}
	tx.exec("COMMIT")
	if isCommitted = tx.err == nil; isCommitted && tx.grew && !tx.ledger.isBackup() {
		tx.err = tx.ledger.writeHead(tx.end)
	}
	return nil
}

func (tx *Tx) begin() {
	tx.exec("BEGIN")
	var clock reading
	tx.Now, clock = readClock()
	tx.checkEnd()
	tx.followClock(clock)
}

// AfterCommit runs a step in a new transaction once this one is on disk, under the same lock.
func (tx *Tx) AfterCommit(step func(*Tx) error) { tx.afterCommit = append(tx.afterCommit, step) }

// Fingerprint identifies text without revealing it.
func (tx *Tx) Fingerprint(parts ...string) string { return tx.ledger.Box.Sign(parts...)[:32] }

// NewID returns an id that is short enough to type on a phone, and that no hold or change has.
func (tx *Tx) NewID() string {
	for {
		id := strings.ToLower(rand.Text()[:6])
		if !tx.exists("SELECT 1 FROM holds WHERE id = ?1 UNION SELECT 1 FROM changes WHERE id = ?1 UNION SELECT 1 FROM tickets WHERE id = ?1 "+
			"UNION SELECT 1 FROM standing WHERE kind = 'grant' AND key = ?1", id) {
			return id
		}
	}
}

func (tx *Tx) fail(err error) {
	if tx.err == nil {
		tx.err = err
	}
}

// prepare compiles each query once. It returns nil once the transaction has failed.
func (tx *Tx) prepare(query string) *sql.Stmt {
	if tx.err != nil {
		return nil
	}
	statement := tx.statements[query]
	if statement == nil {
		if statement, tx.err = tx.conn.PrepareContext(context.Background(), query); tx.err == nil {
			tx.statements[query] = statement
		}
	}
	return statement
}

// exec returns how many rows the statement changed.
func (tx *Tx) exec(query string, args ...any) int64 {
	statement := tx.prepare(query)
	if statement == nil {
		return 0
	}
	result, err := statement.Exec(args...)
	if err != nil {
		tx.fail(err)
		return 0
	}
	changed, err := result.RowsAffected()
	tx.fail(err)
	return changed
}

// collect returns a query's rows. Fields gives the places in a row that its columns go to.
func collect[T any](tx *Tx, fields func(*T) []any, query string, args ...any) []T {
	statement := tx.prepare(query)
	if statement == nil {
		return nil
	}
	rows, err := statement.Query(args...)
	if err != nil {
		tx.fail(err)
		return nil
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		var row T
		tx.fail(rows.Scan(fields(&row)...))
		all = append(all, row)
	}
	tx.fail(rows.Err())
	return all
}

func first[T any](all []T) (row T, found bool) {
	if len(all) == 0 {
		return row, false
	}
	return all[0], true
}

func column[T any](tx *Tx, query string, args ...any) []T {
	return collect(tx, func(value *T) []any { return []any{value} }, query, args...)
}

func (tx *Tx) exists(query string, args ...any) bool { return len(column[int](tx, query, args...)) > 0 }

// list encodes values for "IN (SELECT value FROM json_each(?))".
func list[T string | int64](values []T) string {
	encoded, _ := json.Marshal(values) // strings and numbers always encode
	return string(encoded)
}

// scanner adapts a function to sql.Scanner.
type scanner func(value any) error

func (scan scanner) Scan(value any) error { return scan(value) }

func asTime(into *time.Time) scanner {
	return func(value any) error {
		if milliseconds, _ := value.(int64); milliseconds != 0 {
			*into = time.UnixMilli(milliseconds)
		}
		return nil
	}
}

func (tx *Tx) seal(body any) []byte {
	data, err := json.Marshal(body)
	tx.fail(err)
	return tx.ledger.Box.Seal(data)
}

// unseal reads a sealed column into a value, which it leaves alone if the column is null.
func (tx *Tx) unseal(into any) scanner {
	return func(value any) error {
		sealed, _ := value.([]byte)
		if sealed == nil {
			return nil
		}
		data, err := tx.ledger.Box.Open(sealed)
		if err != nil {
			return err
		}
		return json.Unmarshal(data, into)
	}
}

// salvage is unseal for history, where one damaged row must not block the others. Verify reports it.
func (tx *Tx) salvage(into any, damaged *bool) scanner {
	return func(value any) error {
		sealed, _ := value.([]byte)
		*damaged = len(sealed) == 0 || tx.unseal(into)(value) != nil
		return nil
	}
}

// Decode reads a stored body, whose shape belongs to the package that stored it.
func (tx *Tx) Decode(body json.RawMessage, into any) {
	if body != nil {
		tx.fail(json.Unmarshal(body, into))
	}
}
