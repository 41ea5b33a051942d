package audit

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cikada/internal/audit/finding"
)

// FuzzBaseline wants a refusal to name the file, and a baseline to accept no finding that it does not list.
func FuzzBaseline(f *testing.F) {
	f.Add(`{"cikada_baseline":1,"findings":[{"fingerprint":"0123","severity":"critical","related":["ab"]}]}`)
	name := filepath.Join(f.TempDir(), "baseline.json")
	f.Fuzz(func(t *testing.T, content string) {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		baseline, err := ReadBaseline(name)
		if err != nil {
			if !strings.Contains(err.Error(), name) {
				t.Fatalf("the file is not named: %v", err)
			}
			return
		}
		report := Report{Findings: []finding.Finding{{Fingerprint: digest(content), Severity: finding.Info}}}
		if baseline.Apply(&report); report.Accepted != 0 || report.Risk != finding.Info {
			t.Fatalf("%+v", report)
		}
	})
}
