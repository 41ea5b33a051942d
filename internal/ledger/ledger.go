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
	"time"

	"golang.org/x/sys/unix"
	_ "modernc.org/sqlite" // the driver

	"cikada/internal/durable"
	"cikada/internal/seal"
)

// lockWait stays under the 15 s after which OpenClaw gives up on a hook.
const lockWait = 10 * time.Second

// ErrUnusable means that a ledger was made and cannot be read or written.
var ErrUnusable = errors.New("cannot be used")

// Ledger is an open store. It is safe for concurrent use.
type Ledger struct {
	home, path string
	db         *sql.DB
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
		return nil, fmt.Errorf("cannot make Cikada's home: %w; set CIKADA_HOME to a folder that you can write", err)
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
	if _, err := os.Stat(Path(home)); errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(headPath(home)); err == nil {
			return nil, fmt.Errorf("the ledger %s %w, since it is missing; put it back, or start anew with `cikada protect` or `cikada init --workspace DIR`", Path(home), ErrUnusable)
		}
		return nil, fmt.Errorf("there is no ledger at %s; put it back, or start one with `cikada protect` or `cikada init --workspace DIR`", Path(home))
	}
	l := &Ledger{home: home, path: Path(home)}
	var err error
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
	return fmt.Errorf("the ledger %s %w (%w); mend the permissions or free space of its folder, restore it from a backup, "+
		"or move the folder aside and run `cikada protect` to start anew", l.path, ErrUnusable, cause)
}

func connect(path string) (*sql.DB, error) {
	address := url.URL{Scheme: "file", Path: path,
		RawQuery: "mode=rw&_pragma=busy_timeout(5000)&_pragma=synchronous(full)&_pragma=secure_delete(on)&_pragma=fullfsync(on)&_pragma=temp_store(memory)"}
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

// lock uses a file that no confined command can open, and so none can hold.
func lock(home string) (unlock func(), err error) {
	file, err := os.OpenFile(filepath.Join(home, "lock"), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot lock Cikada's home: %w; mend that folder's permissions", err)
	}
	for deadline := time.Now().Add(lockWait); ; time.Sleep(time.Millisecond) {
		err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
		if err == nil {
			return func() { file.Close() }, nil
		}
		if !errors.Is(err, unix.EWOULDBLOCK) || time.Now().After(deadline) {
			file.Close()
			return nil, fmt.Errorf("cannot lock %s (%w); try again, or end the other cikada process", home, err)
		}
	}
}
