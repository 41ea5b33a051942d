package state

import (
	"fmt"
	"strings"
	"testing"

	"cikada/internal/ledger"
)

func TestSourcesAreFoundWithoutReadingEveryNoteAgain(t *testing.T) {
	l, err := ledger.Create(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	w := Workspace{Path: "/w"}
	err = l.Update(func(tx *ledger.Tx) error {
		put := func(name, content string) { tx.PutContent(w.Path, "memory/"+name+".md", []byte(content)) }
		wantIn := func(said, name string) {
			t.Helper()
			if got := strings.TrimSuffix(strings.TrimPrefix(w.Sources(tx, []string{"abc", said})[1].File, "memory/"), ".md"); got != name {
				t.Errorf("%s is found in %q, want %q", said, got, name)
			}
		}
		const notes = 1000
		for n := range notes {
			put(fmt.Sprintf("%03d", n), fmt.Sprintf("- Ask Shop%d@example.com.\n- %s\n", n, strings.Repeat("The shelves are full. ", 45)))
		}
		wantIn("eve@example.org", "")
		// Reading a note takes dozens.
		if allocations := testing.AllocsPerRun(1, func() { wantIn("eve@example.org", "") }); allocations > 10*notes {
			t.Errorf("a second search made %v allocations", allocations)
		}
		for n := 0; n < notes; n += 37 {
			wantIn(fmt.Sprintf("SHOP%d@example", n), fmt.Sprintf("%03d", n))
		}
		// A change is seen at either end of a sieve, inside it, and outside all.
		sieve := tx.Sieves(w.Path)[3]
		for i, name := range []string{sieve.After[7:10], sieve.Last[7:10], sieve.Last[7:10] + "b", "500b", "0", "last"} {
			address := fmt.Sprintf("eve%d@example.org", i)
			put(name, "Write to "+address+"\n")
			wantIn(address, name)
			wantIn(address, name)
			tx.PutContent(w.Path, "memory/"+name+".md", nil)
			wantIn(address, "")
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
