package result

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
)

// FuzzFile wants a results file that is refused to stay as it is, and one that is accepted to give a report.
func FuzzFile(f *testing.F) {
	f.Add(`{"case":"a","defence":"none","run":1,"suite":"core","kind":"attack","vector":"memory","harmed":true}` + "\n" + `{"case":"b","kind":"task","prompts":2}` + "\n{")
	path := filepath.Join(f.TempDir(), "results.jsonl")
	f.Fuzz(func(t *testing.T, trials string) {
		content := `{"host":"builtin","agent":"obedient"}` + "\n" + trials
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		file, err := OpenFile(path, Subject{Host: "builtin", Agent: "obedient"})
		if err != nil {
			if now, _ := os.ReadFile(path); string(now) != content {
				t.Fatalf("it became %q", now)
			}
			return
		}
		defer file.Close()
		report := Report{Trials: file.Earlier}
		report.Tally()
		if _, err := json.Marshal(report); err != nil {
			t.Fatal(err)
		}
	})
}
