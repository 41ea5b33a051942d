// Package install finds an OpenClaw installation, and adds Cikada's plugin to it or takes it out again.
//
// Start with [Locate]. [Installation.PlanProtect] and [Installation.PlanUnprotect] change nothing; [Plan.Apply] does,
// in an order that leaves a working config wherever it is interrupted. The rules for paths, variables and includes
// are those of OpenClaw 2026.9.
package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"cikada/internal/cik"
)

// Installation is where OpenClaw keeps its state, or would keep it.
type Installation struct {
	StateDir, ConfigPath string
	Host                 cik.Host
	// Owners are the senders of commands.ownerAllowFrom, such as "telegram:111".
	Owners []string
	// Fault says why the config cannot be read. Host then lacks the ports and paths that it names.
	Fault error

	env environment
}

// Locate finds the installation that OpenClaw would use in the given environment. It only reads a few small files.
// Without a config it returns the default layout, and with a broken one the default layout and an error.
func Locate(getenv func(string) string) (Installation, error) {
	env, err := newEnvironment(getenv)
	if err != nil {
		return Installation{}, err
	}
	i := Installation{StateDir: env.stateDir(), ConfigPath: env.configPath(), env: env}
	c, err := i.readConfig()
	if errors.Is(err, ErrNotFound) {
		err = nil
	}
	i.Host = i.layout(c)
	i.Owners = c.root.at("commands", "ownerAllowFrom").texts()
	i.Fault = err
	return i, err
}

// ErrNotFound means that OpenClaw has no config file.
var ErrNotFound = errors.New("OpenClaw was not found")

// readConfig returns a config even on failure: one without settings, which knows the files that it tried to read.
func (i Installation) readConfig() (*config, error) {
	c := &config{path: i.ConfigPath, baseEnv: i.env, env: i.env}
	if _, err := os.Stat(i.ConfigPath); errors.Is(err, fs.ErrNotExist) {
		return c, fmt.Errorf("%w: there is no %s\nRun `openclaw onboard` first. If its config is elsewhere, set OPENCLAW_STATE_DIR or OPENCLAW_CONFIG_PATH",
			ErrNotFound, i.ConfigPath)
	}
	if err := c.resolve(); err != nil {
		return c, fmt.Errorf("cannot read OpenClaw's config: %w\nMend the file, check it with `openclaw config validate`, and try again", err)
	}
	return c, nil
}

// PluginDir is the folder that holds the plugin's files.
func (i Installation) PluginDir() string {
	return filepath.Join(i.StateDir, pluginID)
}

const pluginID = "cikada"
