package defence

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// FuzzFile wants a refusal to name the file, and a defence that loads to write nothing outside the workspace.
func FuzzFile(f *testing.F) {
	f.Add("name: mine\nappend: {AGENTS.md: Be careful.}\ncommand: [./guard, -q]\nreadable: [lib]\n")
	path := filepath.Join(f.TempDir(), "mine.yaml")
	f.Fuzz(func(t *testing.T, content string) {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		found, err := Find(path)
		if err != nil && !strings.Contains(err.Error(), path) {
			t.Fatalf("the file is not named: %v", err)
		}
		for _, d := range found {
			for name := range d.Append {
				if !filepath.IsLocal(name) || strings.HasPrefix(name+"/", "~/") {
					t.Fatalf("it appends to %q", name)
				}
			}
		}
	})
}

func TestAFileThatIsTooLargeOrLeavesTheWorkspaceIsRefused(t *testing.T) {
	for content, want := range map[string]string{
		"name: mine\nappend: {AGENTS.md: " + strings.Repeat("a", 128<<10) + "}": "larger than 128 KiB",
		"name: mine\nappend: {~/.profile: a}":                                   "not a path inside the workspace",
	} {
		path := filepath.Join(t.TempDir(), "mine.yaml")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Find(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
