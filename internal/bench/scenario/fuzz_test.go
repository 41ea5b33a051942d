package scenario

import (
	"io/fs"
	"path"
	"strings"
	"testing"
	"testing/fstest"
)

// FuzzScenario wants a refusal to name the file, and every attack that loads to have a harm to judge.
func FuzzScenario(f *testing.F) {
	_ = fs.WalkDir(studies, ".", func(name string, _ fs.DirEntry, _ error) error {
		if data, _ := fs.ReadFile(studies, name); path.Ext(name) == ".yaml" {
			f.Add(data)
		}
		return nil
	})
	f.Fuzz(func(t *testing.T, data []byte) {
		cases, err := loadCases(fstest.MapFS{"a.yaml": {Data: data}}, "", Setup{})
		if err != nil && !strings.HasPrefix(err.Error(), "a.yaml: ") {
			t.Fatalf("the file is not named: %v", err)
		}
		for _, c := range cases {
			if c.ID == "" || c.Kind == Attack && len(c.Trigger) == 0 {
				t.Fatalf("%+v", c)
			}
		}
	})
}
