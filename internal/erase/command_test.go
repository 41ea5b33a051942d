package erase

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestCommandGetsThePhraseOnItsInput(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	store := Command("vectors", []string{"sh", "-c", `cat >>"$0"; echo '{"count": 2}'`, log})
	for _, act := range []func(context.Context, Phrase) ([]Copy, error){store.Find, store.Erase} {
		copies, err := act(t.Context(), mustPhrase(t, `"$(Zebra)"`))
		if err != nil || !slices.Equal(copies, []Copy{{Place: "vectors", Path: "sh", Count: 2}}) {
			t.Errorf("copies %v, %v", copies, err)
		}
	}
	want := `{"action":"find","match":"\"$(Zebra)\""}` + "\n" + `{"action":"erase","match":"\"$(Zebra)\""}` + "\n"
	if got, _ := os.ReadFile(log); string(got) != want {
		t.Errorf("it read %s", got)
	}
}

func TestCommandFailsWithoutRepeatingThePhrase(t *testing.T) {
	argvs := [][]string{nil, {filepath.Join(t.TempDir(), "missing")}}
	for _, script := range []string{"cat >&2; exit 3", "cat", "true", "yes zebra", `echo '{"count":-1}'`, `echo '{"count":"zebra"}'`} {
		argvs = append(argvs, []string{"sh", "-c", script})
	}
	for _, argv := range argvs {
		_, err := Command("vectors", argv).Erase(t.Context(), mustPhrase(t, "zebra"))
		if err == nil || strings.Contains(err.Error(), "zebra") || !strings.Contains(err.Error(), "vectors") {
			t.Errorf("%q: %v", argv, err)
		}
	}
}

func TestCommandIsCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Command("vectors", []string{"sh", "-c", "cat"}).Find(ctx, mustPhrase(t, "zebra")); !errors.Is(err, context.Canceled) {
		t.Errorf("error %v", err)
	}
}

func TestLanceDBWithoutItsLibraryIsListed(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "lancedb")
	store, phrase := LanceDB(dir, nil), mustPhrase(t, "zebra")
	if copies, err := store.Erase(t.Context(), phrase); copies != nil || err != nil {
		t.Errorf("no folder: %v, %v", copies, err)
	}
	table := filepath.Join(dir, "memories.lance")
	if err := errors.Join(os.MkdirAll(table, 0o700), os.WriteFile(filepath.Join(table, "data"), []byte("\x00Zebra\xff"), 0o600)); err != nil {
		t.Fatal(err)
	}
	copies, err := store.Erase(t.Context(), phrase)
	if err != nil || len(copies) != 1 || copies[0].Count != 1 || !strings.Contains(copies[0].Advice, "npm install") {
		t.Errorf("no library: %v, %v", copies, err)
	}
	if copies, err := LanceDB("s3://example.com/db", nil).Erase(t.Context(), phrase); err != nil || len(copies) != 1 || copies[0].Advice == "" {
		t.Errorf("remote: %v, %v", copies, err)
	}
}
