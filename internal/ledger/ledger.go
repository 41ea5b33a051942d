// Package ledger is Cikada's store: one SQLite file in its home, with a key and the head of its chain.
//
// All access goes through Update, which holds the home's lock, so a caller may read,
// decide and write without racing another process. What Update commits is on disk.
package ledger

import (
	"cmp"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"cikada/internal/durable"
	"cikada/internal/seal"
)

// ErrUnusable means that a ledger was made and cannot be read or written.
var ErrUnusable = errors.New("cannot be used")

// Ledger is an open store. It is safe for concurrent use.
type Ledger struct {
	home, path string
	db         *sql.DB
	// opened is the live ledger's file.
	opened fs.FileInfo
	// Box seals what is stored outside the ledger under the same key.
	Box *seal.Box
	// Post, if set, has new notices wait for the webhook too. It is called after a commit that rang.
	Post func()
}

// Path is where the ledger of a home is.
func Path(home string) string { return filepath.Join(home, "ledger.db") }

func keyPath(home string) string { return filepath.Join(home, "key") }

func openBox(home string) (*seal.Box, error) {
	key, err := os.ReadFile(keyPath(home))
	if err != nil {
		return nil, err
	}
	return seal.New(key)
}

// Create opens a home's ledger, and makes the home and the ledger if they are missing.
func Create(home string) (*Ledger, error) {
	if err := os.MkdirAll(filepath.Join(home, "journal"), 0o700); err != nil {
		return nil, fmt.Errorf("cannot make Cikada's home: %w; make it writable, or set CIKADA_HOME to another folder", err)
	}
	unlock, err := lock(home)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if _, err := os.Stat(Path(home)); !errors.Is(err, fs.ErrNotExist) {
		return open(home, false)
	}
	// An old key stays, since saved files are sealed with it.
	if _, err := os.Stat(keyPath(home)); errors.Is(err, fs.ErrNotExist) {
		key := make([]byte, seal.KeySize)
		rand.Read(key)
		if err := durable.WriteFile(keyPath(home), key, 0o600); err != nil {
			return nil, err
		}
	}
	// An old head stays too, so that verify tells of a ledger that was removed.
	if _, err := os.Stat(headPath(home)); errors.Is(err, fs.ErrNotExist) {
		box, err := openBox(home)
		if err == nil {
			err = durable.WriteFile(headPath(home), []byte(headLine(box, start)), 0o600)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot make the ledger in %s: %w", home, err)
		}
	}
	// The ledger gets its name only when it is whole, so an empty one always means damage.
	draft := Path(home) + ".new"
	if err := durable.WriteFile(draft, nil, 0o600); err != nil {
		return nil, err
	}
	db, err := connect(draft)
	if err == nil {
		err = errors.Join(migrate(db, 0), db.Close())
	}
	if err == nil {
		err = errors.Join(os.Rename(draft, Path(home)), durable.SyncDir(home))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot make the ledger in %s: %w", home, err)
	}
	return open(home, false)
}

// Open opens the ledger of a home that exists.
func Open(home string) (*Ledger, error) { return open(home, true) }

func open(home string, needLock bool) (*Ledger, error) {
	file, err := os.Stat(Path(home))
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(headPath(home)); err == nil {
			return nil, fmt.Errorf("the ledger %s %w, since it is missing; put it back, or run `cikada recover`", Path(home), ErrUnusable)
		}
		return nil, fmt.Errorf("nothing is set up yet, since there is no %s; run `cikada protect`, or `cikada init --workspace DIR` for a host without an adapter", Path(home))
	}
	l := &Ledger{home: home, path: Path(home), opened: file}
	if l.Box, err = openBox(home); err == nil {
		l.db, err = connect(Path(home))
	}
	if err != nil {
		return nil, l.unreadable(err)
	}
	if err := l.upgrade(needLock); err != nil {
		l.db.Close()
		return nil, err
	}
	return l, nil
}

func (l *Ledger) unreadable(cause error) error {
	return fmt.Errorf("the ledger %s %w (%w); %s", l.path, ErrUnusable, cause, remedyFor(cause))
}

// remedyFor does not send the owner to `cikada recover` for a ledger that is sound.
func remedyFor(cause error) string {
	const primary = 0xff
	code := 0
	if failure, ok := errors.AsType[*sqlite.Error](cause); ok {
		code = failure.Code() & primary
	}
	switch {
	case errors.Is(cause, errReplaced):
		return "start the process again"
	case code == sqlite3.SQLITE_BUSY:
		return "end the other program that has it open"
	case code == sqlite3.SQLITE_FULL || errors.Is(cause, unix.ENOSPC) || errors.Is(cause, unix.EDQUOT):
		return "free some space on its disk"
	case code == sqlite3.SQLITE_IOERR || code == sqlite3.SQLITE_CANTOPEN || code == sqlite3.SQLITE_READONLY || errors.Is(cause, fs.ErrPermission) || errors.Is(cause, unix.EROFS):
		return "free some space on its disk or make its folder writable, and if that is not the cause run `cikada recover`"
	}
	return "`cikada recover` restores a backup or starts anew, and keeps this one aside"
}

func connect(path string) (*sql.DB, error) {
	address := url.URL{Scheme: "file", Path: path,
		RawQuery: "mode=rw&_pragma=busy_timeout(5000)&_pragma=synchronous(full)&_pragma=secure_delete(on)&_pragma=fullfsync(on)&_pragma=temp_store(memory)&_pragma=cache_size(-32768)"}
	db, err := sql.Open("sqlite", address.String())
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return db, err
}

func (l *Ledger) upgrade(needLock bool) error {
	var id, version int
	if err := cmp.Or(l.db.QueryRow("PRAGMA application_id").Scan(&id), l.db.QueryRow("PRAGMA user_version").Scan(&version)); err != nil {
		return l.unreadable(err)
	}
	switch {
	case id != applicationID:
		return l.unreadable(errors.New("it is not a ledger"))
	case version > SchemaVersion():
		return fmt.Errorf("the ledger %s has schema version %d, and this Cikada knows up to %d; install the newer Cikada", l.path, version, SchemaVersion())
	case version == SchemaVersion():
		return nil
	case !needLock:
		return migrate(l.db, version)
	}
	return l.Locked(func() error { return l.upgrade(false) })
}

func migrate(db *sql.DB, from int) error {
	for version := from; version < SchemaVersion(); version++ {
		script := fmt.Sprintf("PRAGMA auto_vacuum = incremental; PRAGMA journal_mode = wal; BEGIN; %s; PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT",
			migrations[version], applicationID, version+1)
		if _, err := db.Exec(script); err != nil {
			return fmt.Errorf("bring the ledger to schema version %d: %w", version+1, err)
		}
	}
	return nil
}

// Close closes the ledger.
func (l *Ledger) Close() error { return l.db.Close() }

// Locked runs work while no other process or goroutine uses the home.
func (l *Ledger) Locked(work func() error) error {
	unlock, err := lock(l.home)
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}
