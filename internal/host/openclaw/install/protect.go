package install

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/durable"
)

// PlanProtect plans to install the plugin, or to repair or update the installed one.
func (i Installation) PlanProtect(plugin fs.FS, settings Settings) (Plan, error) {
	c, err := i.readConfig()
	if err != nil {
		return Plan{}, err
	}
	if err := i.checkProtectable(c, settings); err != nil {
		return Plan{}, err
	}
	files, err := collectPluginFiles(plugin, settings)
	if err != nil {
		return Plan{}, err
	}
	history := i.history(c)
	var edits []string
	policy, unvetted := policyChanges(c, settings)
	for _, ch := range slices.Concat(i.neededChanges(c), policy, lookoutChanges(c, settings)) {
		edits = append(edits, ch.describeIn(c.home(ch.Path).file))
		made, err := ch.apply(c)
		if err != nil {
			return Plan{}, err
		}
		history.Changes = append(history.Changes, made...)
	}

	plan := Plan{Warnings: append(i.warnings(c), unvetted...), basis: c.files}
	if len(edits) > 0 {
		i.planBackup(&plan, c, history)
	}
	i.planPluginFiles(&plan, files)
	if err := i.planLookout(&plan, settings); err != nil {
		return Plan{}, err
	}
	if err := plan.saveConfig(c, edits); err != nil {
		return Plan{}, err
	}
	return plan, nil
}

func (i Installation) checkProtectable(c *config, settings Settings) error {
	if c.root.at("plugins", "enabled").isOff() {
		return fmt.Errorf("all of OpenClaw's plugins are switched off in %s\nRun `openclaw config set plugins.enabled true`, and try again. To let Cikada alone load, set plugins.allow to [%q] as well",
			c.home([]string{"plugins", "enabled"}).file.path, pluginID)
	}
	if dormant := dormantHooks(c); len(dormant) > 0 {
		return fmt.Errorf("the plugin needs OpenClaw's internal hooks, and switching them on would also start %s\nDisable what you do not want under hooks.internal, run `openclaw config unset hooks.internal.enabled`, and try again",
			strings.Join(dormant, ", "))
	}
	dir := i.PluginDir()
	for _, path := range append([]string{settings.Home, settings.Binary}, i.Host.Workspaces...) {
		if path == dir || isInside(path, dir) {
			return fmt.Errorf("%s is where the plugin goes, and must hold nothing else\nMove %s elsewhere, and try again", dir, path)
		}
	}
	if !i.ownsPluginDir(c) {
		return fmt.Errorf("%s is where the plugin goes, but something else is there\nMove it away, and try again", dir)
	}
	return nil
}

// dormantHooks returns the owner's hooks that only hooks.internal.enabled keeps from running.
func dormantHooks(c *config) []string {
	if !c.root.at(internalHooksKey...).isOff() {
		return nil
	}
	entries := c.root.at("hooks", "internal", "entries")
	enabled := filter(entries.keys(), func(name string) bool { return name != lookoutName && !entries.at(name, "enabled").isOff() })
	return append(enabled, c.paths("hooks", "internal", "load", "extraDirs")...)
}

// history returns the record to add to: an empty one if the config shows no trace of the last.
func (i Installation) history(c *config) record {
	previous := i.readRecord(c)
	if trial, err := i.readConfig(); err == nil {
		if edits, err := previous.undo(trial); err == nil && len(edits) == 0 {
			return record{}
		}
	}
	previous.isRepair = true
	return previous
}

func (i Installation) planBackup(plan *Plan, c *config, history record) {
	// The state dir may be missing if the config lies elsewhere.
	plan.do(func() error { return os.MkdirAll(i.StateDir, 0o700) })
	for _, file := range c.editedFiles() {
		if !history.isRepair {
			history.Versions = append(history.Versions, version{file.path, digest(file.stored), digest(file.text)})
		}
		backup := i.backupPath(file.path, digest(file.stored))
		plan.say("Back up %s as %s", file.path, backup)
		plan.do(func() error { return durable.WriteFile(backup, file.stored, 0o600) })
	}
	plan.do(func() error {
		data, err := json.MarshalIndent(history, "", "  ")
		if err != nil {
			return err
		}
		return durable.WriteFile(i.recordPath(), append(data, '\n'), 0o600)
	})
}

func (i Installation) planPluginFiles(plan *Plan, files pluginFiles) {
	dir := i.PluginDir()
	outdated, unwanted := files.compare(dir)
	switch {
	case len(outdated)+len(unwanted) == 0:
		return
	case !exists(dir) || slices.Contains(unwanted, "."):
		plan.say("Install the plugin in %s", dir)
	default:
		for _, name := range outdated {
			plan.say("Update %s", filepath.Join(dir, name))
		}
		for _, name := range filter(unwanted, func(name string) bool { return files[name] == nil }) {
			plan.say("Remove %q, which is no part of the plugin", filepath.Join(dir, name))
		}
	}
	plan.do(func() error { return files.write(dir, outdated, unwanted) })
}
