package ledger

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// word forgets its bytes wherever they stand.
type word string

func (w word) InData(data []byte) bool { return bytes.Contains(data, []byte(w)) }

func (w word) Clean(_ string, content []byte) []byte {
	if content == nil {
		return nil
	}
	return append([]byte{}, bytes.ReplaceAll(content, []byte(w), nil)...)
}

func (w word) Span() int                                    { return len(w) }
func (word) Texts(string, []byte) map[string]bool           { return nil }
func (word) CleanHeld(body json.RawMessage) json.RawMessage { return body }

// storeVersions edits, empties and removes a file at random, and returns its contents newest first.
func storeVersions(tx *Tx) (contents [][]byte) {
	random := rand.New(rand.NewPCG(1, 2))
	tx.AddWorkspace("/w")
	contents = [][]byte{nil}
	var pieces []string
	for i := range 500 {
		at := random.IntN(len(pieces) + 1)
		if random.IntN(3) > 0 || at == len(pieces) {
			pieces = slices.Insert(pieces, at, []string{"aa", "a", "\xff\n", "\x00", "a long harmless line\n", "zebra"}[random.IntN(6)])
		} else {
			pieces = slices.Delete(pieces, at, at+1)
		}
		content := append([]byte{}, strings.Join(pieces, "")...)
		switch i % 70 {
		case 68:
			content, pieces = []byte{}, nil
		case 69:
			content, pieces = nil, nil
		}
		tx.AddChange(Change{ID: tx.NewID(), Type: StateChange, Workspace: "/w", Name: "f", Back: tx.Splice(content, contents[0])})
		tx.PutContent("/w", "f", content)
		contents = slices.Insert(contents, 0, content)
	}
	return contents
}

func wantVersions(t *testing.T, tx *Tx, want [][]byte) {
	t.Helper()
	got := [][]byte{tx.Content("/w", "f")}
	for version, err := range tx.Versions("/w", "f") {
		must(t, err)
		got = append(got, version.Before)
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got the versions\n%q, want\n%q", got, want)
	}
}

func TestEveryVersionComesBackAndForgettingReachesEach(t *testing.T) {
	update(t, newLedger(t), func(tx *Tx) {
		contents := storeVersions(tx)
		wantVersions(t, tx, contents)
		tx.Forget(word("zebra"))
		for i := range contents {
			contents[i] = word("zebra").Clean("", contents[i])
		}
		wantVersions(t, tx, contents)
		wantWhole(t, tx, 502)
	})
}

// Sealed text cannot be searched for, but the key would open whatever is left of it.
func TestNoSealedCopyOutlivesForgetAndCompact(t *testing.T) {
	l := newLedger(t)
	var sealed [][]byte
	update(t, l, func(tx *Tx) {
		tx.Record("test", Facts{Summary: "a zebra"})
		tx.AddTicket("id", "echo zebra")
		sealed = column[[]byte](tx, "SELECT body FROM records UNION SELECT body FROM tickets")
	})
	copies := func() (count int) {
		names, _ := filepath.Glob(l.path + "*")
		for _, name := range names {
			data, _ := os.ReadFile(name)
			for _, body := range sealed {
				count += bytes.Count(data, body)
			}
		}
		return count
	}
	if copies() < 2 {
		t.Fatal("the search finds nothing to begin with")
	}
	update(t, l, func(tx *Tx) { tx.Forget(word("zebra")) })
	if must(t, l.Compact()); copies() > 0 {
		t.Error("the database or its log still holds a sealed copy")
	}
	update(t, l, func(tx *Tx) {
		if wantWhole(t, tx, 2); !tx.Records(0, 2)[1].Forgotten {
			t.Error("the record is not shown as forgotten")
		}
	})
}

func TestABackupUnderAnotherKeyIsLeftAlone(t *testing.T) {
	other := newLedger(t)
	update(t, other, func(tx *Tx) {
		tx.Record("test", Facts{Summary: "a zebra"})
		tx.SetMark("any", 1)
	})
	backup, err := newLedger(t).OpenBackup(other.path)
	must(t, err)
	defer backup.Close()
	if backup.Update(func(tx *Tx) error { tx.Forget(word("zebra")); return nil }) == nil {
		t.Error("forgetting claims to have searched it")
	}
	update(t, other, func(tx *Tx) { wantWhole(t, tx, 1) })
}
