package install

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/text"
)

// IsProtected reports whether protect has left any trace that unprotect has not removed.
func (i Installation) IsProtected() bool {
	c, _ := i.readConfig() // the files tell without it
	return i.isProtected(c)
}

func (i Installation) isProtected(c *config) bool {
	return i.loadChange().isListed(c) || exists(i.recordPath()) || exists(filepath.Join(i.PluginDir(), manifestFile))
}

// Status reports whether the plugin is installed, wholly or in part, and if so, what keeps it from working.
// A config that cannot be read is a problem either way.
func (i Installation) Status(plugin fs.FS, settings Settings) (installed bool, problems []string) {
	c, err := i.readConfig()
	installed = i.isProtected(c)
	if err != nil && (installed || !errors.Is(err, ErrNotFound)) {
		problem, _, _ := strings.Cut(err.Error(), "\n")
		problems = append(problems, problem)
	}
	if !installed {
		return false, problems
	}
	if err == nil {
		if c.root.at("plugins", "enabled").isOff() {
			problems = append(problems, "plugins.enabled is false, so no plugin loads")
		}
		policy, _ := policyChanges(c, settings)
		for _, ch := range slices.Concat(i.neededChanges(c), policy, lookoutChanges(c, settings)) {
			problems = append(problems, ch.why)
		}
	}
	return true, slices.Concat(problems, i.fileProblems(plugin, settings), i.lookoutProblems(settings))
}

func (i Installation) fileProblems(plugin fs.FS, settings Settings) []string {
	dir := i.PluginDir()
	if !exists(dir) {
		return []string{fmt.Sprintf("the plugin's folder, %s, is gone", dir)}
	}
	files, err := collectPluginFiles(plugin, settings)
	if err != nil {
		return []string{err.Error()}
	}
	var problems []string
	outdated, unwanted := files.compare(dir)
	if differing := distinct(append(outdated, unwanted...)); len(differing) > 0 {
		problems = append(problems, fmt.Sprintf("%s differs from what this cikada would install: %s", dir, text.List(differing, 3)))
	}
	var stored Settings
	data, _ := os.ReadFile(filepath.Join(dir, settingsFile))
	_ = json.Unmarshal(data, &stored) // A damaged file was reported above.
	if binary := cmp.Or(stored.Binary, settings.Binary); !isProgram(binary) {
		problems = append(problems, fmt.Sprintf("the plugin runs %s, which is gone or not executable", binary))
	}
	return problems
}
