package result

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAResultsFileOutlivesATornWrite(t *testing.T) {
	path, subject := filepath.Join(t.TempDir(), "results"), Subject{Host: "builtin", Agent: "openai:m1"}
	for earlier, name := range []string{"a", "b", "c"} {
		f, err := OpenFile(path, subject)
		if err != nil || len(f.Earlier) != earlier {
			t.Fatalf("got %+v, %v; want %d trials", f, err, earlier)
		}
		if _, err := OpenFile(path, subject); err == nil || !strings.Contains(err.Error(), "another benchmark") {
			t.Errorf("a second writer got %v", err)
		}
		if err := f.Add(Trial{Key: Key{Case: name}}); err != nil {
			t.Fatal(err)
		}
		if _, err := f.file.WriteString(`{"case":"to`); err != nil {
			t.Fatal(err)
		}
		f.Close()
	}
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	const header = `{"host":"builtin","agent":"obedient"}` + "\n"
	for content, want := range map[string]string{
		"my notes": "not a results file",
		`{"host":"builtin","agent":"obedient","runs":1}` + "\n": "not a results file",
		`{"host":"openclaw","agent":"obedient"}` + "\n":         "another host, agent or endpoint",
		header + "damaged\n" + `{"case":"a"}` + "\n":            "line 2",
	} {
		path := filepath.Join(t.TempDir(), "results")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := OpenFile(path, Subject{Host: "builtin", Agent: "obedient"})
		if after, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), want) || string(after) != content {
			t.Errorf("%q: got %v and %q, want %q and no change", content, err, after, want)
		}
	}
}
