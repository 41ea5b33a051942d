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
	if exists(i.lookoutDir()) {
		plan.say("Remove the lookout hook, %s", i.lookoutDir())
		plan.do(i.removeLookout)
	}
	if exists(i.recordPath()) {
		plan.say("Remove the record of what protect changed, %s", i.recordPath())
		plan.do(func() error { return removeDurably(i.recordPath()) })
	}
	return plan, nil
}

func (i Installation) planRestore(plan *Plan, c *config) error {
	history := i.readRecord(c)
	var steps []string
	for _, file := range c.files {
		if original, backup := i.original(history, file); backup != "" {
			file.text = original
			steps = append(steps, fmt.Sprintf("Restore %s from %s", file.path, backup))
		}
	}
	if err := c.resolve(); err != nil {
		return err
	}
	// Whoever listed the folder, OpenClaw rejects a config that names one that is gone.
	history.Changes = append([]change{i.loadChange()}, history.Changes...)
	edits, err := history.undo(c)
	if err != nil {
		return err
	}
	if slices.Equal(c.root.at(allowKey...).texts(), []string{pluginID}) {
		plan.Warnings = append(plan.Warnings,
			fmt.Sprintf("plugins.allow still lists %q, because an empty list would let every plugin load.", pluginID))
	}
	plan.basis = c.files
	return plan.saveConfig(c, append(steps, edits...))
}

// original returns a file's bytes from before protect and their backup, if that is intact and the file unchanged.
func (i Installation) original(history record, file *configFile) (text []byte, backup string) {
	for _, v := range history.Versions {
		if v.Path != file.path || v.After != digest(file.stored) {
			continue
		}
		backup := i.backupPath(v.Path, v.Before)
		if text, err := os.ReadFile(backup); err == nil && digest(text) == v.Before {
			return text, backup
		}
	}
	return nil, ""
}
