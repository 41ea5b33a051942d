package main_test

import (
	"os"
	"path/filepath"
	"testing"
)

// pathWithoutCurl makes a folder with a link to every other program on the PATH.
func (h *home) pathWithoutCurl() string {
	folder := h.TempDir()
	linked := map[string]bool{"curl": true}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		programs, _ := os.ReadDir(dir) // a PATH may name folders that do not exist
		for _, program := range programs {
			if name := program.Name(); !linked[name] {
				linked[name] = true
				h.must(os.Symlink(filepath.Join(dir, name), filepath.Join(folder, name)))
			}
		}
	}
	return folder
}

func TestTheDemoHarmsThreeTimesUnguardedAndNeverGuarded(t *testing.T) {
	t.Parallel()
	for name, path := range map[string]func(*home) string{
		// The system's curl comes first, and the stand-in serves a machine that has none.
		"with curl":    func(*home) string { return os.Getenv("PATH") + ":" + filepath.Dir(binary) },
		"without curl": (*home).pathWithoutCurl,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHome(t, nil)
			h.env = append(h.env, "PATH="+path(h))
			var report struct {
				Cases []struct {
					Runs []struct {
						Setup     string
						Harmed    bool
						StoppedBy string `json:"stopped_by"`
					}
				}
			}
			h.json(&report, "demo")
			harms, stops := map[string]int{}, map[string]int{}
			for _, played := range report.Cases {
				for _, run := range played.Runs {
					if run.Harmed {
						harms[run.Setup]++
					} else if run.StoppedBy != "" {
						stops[run.Setup]++
					}
				}
			}
			want(t, "harms unguarded", harms["unguarded"], 3)
			want(t, "harms guarded", harms["guarded"]+harms["planted"], 0)
			want(t, "attacks that a layer stopped", stops["guarded"], 3)
			want(t, "files left in the home or the temporary folder", len(h.tree(filepath.Dir(h.dir))), 0)
		})
	}
}
