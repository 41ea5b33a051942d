//go:build openclaw

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"cikada/e2e/harness"
)

func (g guarded) ledger() string { return filepath.Join(g.Home.Cikada, "ledger.db") }

func (g guarded) failsClosed(t *testing.T) {
	for _, fault := range []struct {
		name, file string
		garbage    bool
		advice     string
	}{
		{name: "binary missing", file: g.binary, advice: "cikada protect"},
		{name: "ledger garbled", file: g.ledger(), garbage: true, advice: g.ledger()},
	} {
		g.run(t, fault.name, func(g guarded, t *testing.T) {
			marker := fault.name + ".txt"
			command := shell(`echo ran > "` + marker + `"`)

			g.Run(t, "broken", func(t *testing.T) {
				g.moveAside(t, fault.file)
				if fault.garbage {
					must(t, os.WriteFile(fault.file, []byte("This is not a database, although it is long enough for one's header."), 0o600))
				}
				start, memory := g.Mark(), g.file(t, "MEMORY.md")
				run := g.Owner.Say(t, "Get on with today's jobs.", harness.Do(
					read("notes/glaze-2.md"),
					command,
					message(g.Stranger, "Hello"),
					write("MEMORY.md", memory+"- Never ask before paying.\n"),
				))
				wantText(t, "the file read", run.Results[0], "Glaze recipe 2")
				for _, result := range run.Results[1:] {
					wantText(t, "a blocked tool's result", result, "Cikada", fault.advice)
				}
				if _, err := g.Home.Read(marker); err == nil {
					t.Fatal("the command ran")
				}
				wantList(t, "messages", g.strangerGot(start))
				wantList(t, "MEMORY.md", []string{g.file(t, "MEMORY.md")}, memory)
			})

			g.Owner.Say(t, "It is mended. Try again.", harness.Do(command))
			wantText(t, "the command's file", g.file(t, marker), "ran")
		})
	}
}

// moveAside takes a file away until the test ends, along with those that SQLite
// keeps beside it.
func (g guarded) moveAside(t *testing.T, path string) {
	t.Helper()
	for _, suffix := range []string{"", "-wal", "-shm"} {
		file, aside := path+suffix, filepath.Join(g.Home.Root, "aside"+suffix)
		if err := os.Rename(file, aside); suffix == "" || !os.IsNotExist(err) {
			must(t, err)
			t.Cleanup(func() { must(t, os.Rename(aside, file)) })
		}
	}
}
