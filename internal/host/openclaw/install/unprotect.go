package install

import (
	"errors"
	"fmt"
	"os"
	"slices"
)

// PlanUnprotect plans to take the plugin out. A config file that is as protect left it gets its old bytes back;
// in any other, only protect's changes are reversed. Backups stay.
func (i Installation) PlanUnprotect() (Plan, error) {
	c, err := i.readConfig()
	if err != nil && !errors.Is(err, ErrNotFound) {
		return Plan{}, err
	}
	var plan Plan
	hasPlugin := exists(i.PluginDir()) && i.ownsPluginDir(c)
	if err == nil {
		if err := i.planRestore(&plan, c); err != nil {
			return Plan{}, err
		}
	}
	if hasPlugin {
		plan.say("Remove the plugin's folder, %s", i.PluginDir())
		plan.do(func() error { return removeDurably(i.PluginDir()) })
	}
	if exists(i.recordPath()) {
		plan.say("Remove the record of what protect changed, %s", i.recordPath())
		plan.do(func() error { return removeDurably(i.recordPath()) })
	}
	return plan, nil
}

func (i Installation) planRestore(plan *Plan, c *config) error {
	history := i.readRecord(c)
	// Whoever listed the folder, OpenClaw rejects a config that names one that is gone.
	history.Changes = append(history.Changes, i.loadChange())
	edits, err := history.undo(c)
	if err != nil {
		return err
	}
	for _, file := range c.editedFiles() {
		if original, ok := i.original(history, file); ok {
			file.text = original
		}
	}
	if slices.Equal(c.root.at(allowKey...).texts(), []string{pluginID}) {
		plan.Warnings = append(plan.Warnings,
			fmt.Sprintf("plugins.allow still lists %q, because an empty list would let every plugin load.", pluginID))
	}
	plan.basis = c.files
	return plan.saveConfig(c, edits)
}

// original returns a file's bytes from before protect, if it has not changed since and its backup is intact.
func (i Installation) original(history record, file *configFile) ([]byte, bool) {
	for _, v := range history.Versions {
		if v.Path == file.path && v.After == digest(file.stored) {
			backup, err := os.ReadFile(i.backupPath(v.Path, v.Before))
			return backup, err == nil && digest(backup) == v.Before
		}
	}
	return nil, false
}
