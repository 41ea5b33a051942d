package install

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// The lookout is one of OpenClaw's own hooks, which load whether or not a plugin does.

const lookoutName = "cikada-lookout"

var lookoutKey = []string{"hooks", "internal", "entries", lookoutName}

func (i Installation) lookoutDir() string { return filepath.Join(i.StateDir, "hooks", lookoutName) }

func lookoutChanges(c *config, settings Settings) []change {
	const why = "hooks.internal.entries does not enable the lookout, so a start without the plugin goes unreported"
	entry := c.root.at(lookoutKey...)
	// Where OpenClaw loads every hook that it finds, a first entry would switch the others off.
	loadsAll := c.root.at(internalHooksKey...).isOn() && len(c.root.at(lookoutKey[:3]...).keys()) == 0
	switch {
	case settings.Lookout == nil || loadsAll:
	case entry.value == nil:
		return []change{{Action: addEntry, Path: lookoutKey, After: map[string]any{"enabled": true}, why: why}}
	case entry.at("enabled").isOff():
		return []change{{Action: replace, Path: append(slices.Clone(lookoutKey), "enabled"), Before: false, After: true, why: why}}
	}
	return nil
}

func (i Installation) planLookout(plan *Plan, settings Settings) error {
	if settings.Lookout == nil {
		return nil
	}
	files, err := collectPluginFiles(settings.Lookout, Settings{Binary: settings.Binary, Home: settings.Home})
	if outdated, unwanted := files.compare(i.lookoutDir()); err == nil && len(outdated)+len(unwanted) > 0 {
		plan.say("Install the hook that reports a start without the plugin, in %s", i.lookoutDir())
		plan.do(func() error { return files.write(i.lookoutDir(), outdated, unwanted) })
	}
	return err
}

func (i Installation) lookoutProblems(settings Settings) []string {
	var plan Plan
	if err := i.planLookout(&plan, settings); err != nil || len(plan.Steps) > 0 {
		return []string{fmt.Sprintf("the lookout hook in %s is missing or out of date", i.lookoutDir())}
	}
	return nil
}

func (i Installation) removeLookout() error {
	err := removeDurably(i.lookoutDir())
	_ = os.Remove(filepath.Dir(i.lookoutDir())) // it stays if the owner has hooks there
	return err
}
