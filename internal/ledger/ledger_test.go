package ledger

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newLedger(t *testing.T) *Ledger {
	t.Helper()
	l, err := Create(t.TempDir())
	must(t, err)
	t.Cleanup(func() { l.Close() })
	return l
}

func update(t *testing.T, l *Ledger, work func(*Tx)) {
	t.Helper()
	must(t, l.Update(func(tx *Tx) error { work(tx); return nil }))
}

func wantWhole(t *testing.T, tx *Tx, records int) {
	t.Helper()
	if count, problems := tx.Verify(); count != records || len(problems) > 0 {
		t.Errorf("got %d records and the problems %q, want %d and none", count, problems, records)
	}
}

func TestALedgerOfANewerVersionIsRefusedAndLeftAlone(t *testing.T) {
	l := newLedger(t)
	_, err := l.db.Exec(fmt.Sprint("PRAGMA user_version = ", SchemaVersion()+1))
	must(t, errors.Join(err, l.Close()))
	before, _ := os.ReadFile(l.path)
	for _, open := range []func(string) (*Ledger, error){Open, Create} {
		_, err := open(l.home)
		want := fmt.Sprintf("has schema version %d, and this Cikada knows up to %d; install the newer Cikada", SchemaVersion()+1, SchemaVersion())
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, ErrUnusable) {
			t.Errorf("got %v, want %q and no talk of damage", err, want)
		}
	}
	if after, _ := os.ReadFile(l.path); !slices.Equal(before, after) {
		t.Error("the ledger was changed")
	}
}

func TestAnOlderLedgerIsMigratedWholeOrNotAtAll(t *testing.T) {
	l := newLedger(t)
	update(t, l, func(tx *Tx) { tx.AddWorkspace("/w") })
	released := migrations
	defer func() { migrations = released }()

	migrations = append(slices.Clone(released), "CREATE TABLE later (body BLOB); no SQL")
	if _, err := Open(l.home); err == nil {
		t.Fatal("a step that fails went unnoticed")
	}
	migrations = append(slices.Clone(released), "CREATE TABLE later (body BLOB)")
	newer, err := Open(l.home)
	must(t, err)
	defer newer.Close()
	update(t, newer, func(tx *Tx) {
		if wantWhole(t, tx, 1); !slices.Contains(tx.sealedTables(), "later") {
			t.Error("verify and forget pass over a new table")
		}
	})
}

func TestAnotherProgramsDatabaseIsNoLedger(t *testing.T) {
	l := newLedger(t)
	_, err := l.db.Exec("PRAGMA application_id = 7")
	must(t, err)
	if _, err := Open(l.home); !errors.Is(err, ErrUnusable) {
		t.Errorf("got %v", err)
	}
}

func TestWorkThatFailsOrIsRehearsedLeavesNothing(t *testing.T) {
	l := newLedger(t)
	work := func(tx *Tx) {
		tx.Record("test", Facts{})
		tx.AfterCommit(func(*Tx) error { t.Error("a step ran without a commit"); return nil })
	}
	failure := errors.New("no")
	if err := l.Update(func(tx *Tx) error { work(tx); return failure }); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	if err := l.Update(func(tx *Tx) error { work(tx); tx.exec("no SQL"); return nil }); !errors.Is(err, ErrUnusable) {
		t.Errorf("got %v", err)
	}
	must(t, l.Rehearse(func(tx *Tx) error { work(tx); return nil }))
	update(t, l, func(tx *Tx) { wantWhole(t, tx, 0) })
}

func TestAHeadThatACrashLeftBehindIsNoDamage(t *testing.T) {
	l := newLedger(t)
	update(t, l, func(tx *Tx) { tx.Record("test", Facts{}) })
	head, err := os.ReadFile(headPath(l.home))
	update(t, l, func(tx *Tx) { tx.Record("test", Facts{}) })
	must(t, errors.Join(err, os.WriteFile(headPath(l.home), head, 0o600)))
	update(t, l, func(tx *Tx) { tx.Record("test", Facts{}) })
	update(t, l, func(tx *Tx) { wantWhole(t, tx, 3) })
}

func TestAChainOfSeveralPagesVerifiesBeforeAndAfterRetention(t *testing.T) {
	l := newLedger(t)
	now := time.Now()
	// The clock was set back once, which must leave no hole.
	for _, daysAgo := range []int{50, 10, 40, 5} {
		update(t, l, func(tx *Tx) {
			tx.Now = now.AddDate(0, 0, -daysAgo)
			for range pageSize / 2 {
				tx.Record("test", Facts{})
			}
		})
	}
	update(t, l, func(tx *Tx) {
		wantWhole(t, tx, 2*pageSize)
		tx.DropBefore(now.AddDate(0, 0, -30))
	})
	update(t, l, func(tx *Tx) {
		if wantWhole(t, tx, 3*pageSize/2+1); tx.CompleteSince().UnixMilli() != now.AddDate(0, 0, -50).UnixMilli() {
			t.Errorf("the history is complete since %v", tx.CompleteSince())
		}
	})
}

func TestACommandThatNobodyCameForIsDropped(t *testing.T) {
	update(t, newLedger(t), func(tx *Tx) {
		id := tx.AddItem(Hold{Type: EffectHold}, "print", "a command with a key")
		tx.CloseHold(id, Approved)
		for _, kept := range []bool{true, false} {
			if tx.DropUnclaimed(); (tx.Items(id, Approved)[0].Body != nil) != kept {
				t.Errorf("at %v, want the command kept: %v", tx.Now, kept)
			}
			tx.Now = tx.Now.Add(keepRuns + time.Hour)
		}
	})
}
