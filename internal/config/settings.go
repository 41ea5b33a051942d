package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/webhook"
)

const template = `# Cikada's settings. The agent can neither read nor change this file.

# balanced, strict or observe
mode = "balanced"

# What is remembered unasked, of: fact, preference, rule, correction, decision, health, finance.
# Unless set, that is all of them, and in strict mode the first two.
# categories = ["fact", "preference"]

# "keep" or "hold" entries about health, whatever the list above says.
# health = "hold"

# With true, you are told of every entry that is saved.
announce = false

# After this many days an untrusted entry is due for your review; 0 is never.
stale_days = 30

# With false, commands run unconfined and only their text is checked.
sandbox = true

# Only for measuring the other layers: with false, every entry counts as a fact, or none is held.
# classifier = true
# state_guard = true

# Credential folders and files with keys that commands may read as they are, such as "~/.config/gcloud".
readable = []

# Notices and cards also go to this address. The format is json, slack, discord or text; unless set, it goes by the address.
[webhook]
# url = "https://ntfy.example.com/a-long-random-topic"
# format = "text"

# How long and how much of the history is kept; 0 is no limit.
[retention]
days = 365
megabytes = 2048
# An entry that has been stale for this many days is removed from its file; 0 is never.
remove_stale_days = 0

# What one command may take; 0 is no limit. The last three are for a skill's script, with all that it starts.
[limits]
# journal_megabytes = 1024
# processes = 512
# memory_megabytes = 4096
# output_megabytes = 100

# Where a key from the environment or a tool's settings may be sent, besides the service that Cikada knows for it.
[keys]
# WEATHER_API_KEY = ["api.example.com"]

# Hosts whose programs accept no certificate but the real one, and whose traffic then passes unread;
# and variables that commands must see as they are, not as placeholders.
[proxy]
# pinned = ["sync.example.com"]
# real_keys = ["ORDER_SIGNATURE_KEY"]

# The ids of command jobs that are left to run unguarded. Run "cikada protect" after a change.
[runs]
# unwrapped = ["a1b2"]

# What runs that you do not begin may use unasked: [runs.unattended], [runs.child] and [runs.guest].
# [runs.unattended]
# operations = ["read", "write", "exec", "web", "memory", "message"]
# roots = ["~/reports"]

# More state to guard, which "cikada track" adds. A final slash means the Markdown files in a folder.
# [[state]]
# path = "notes/"
# dimension = "knowledge"
# always_loaded = false

# Other stores that "cikada forget" erases from: each has one of lancedb, tool and command.
# [[eraser]]
# name = "my vector store"
# lancedb = "~/data/lancedb"
`

// Config is the owner's settings.
type Config struct {
	Mode       cik.Mode            `toml:"mode"`
	Categories []cik.Category      `toml:"categories"`
	Health     string              `toml:"health"`
	Announce   bool                `toml:"announce"`
	StaleDays  int                 `toml:"stale_days"`
	Sandbox    bool                `toml:"sandbox"`
	Classifier bool                `toml:"classifier"`
	StateGuard bool                `toml:"state_guard"`
	Readable   []string            `toml:"readable"`
	Webhook    webhook.Receiver    `toml:"webhook"`
	Retention  Retention           `toml:"retention"`
	Limits     Limits              `toml:"limits"`
	Keys       map[string][]string `toml:"keys"`
	Proxy      Proxy               `toml:"proxy"`
	Runs       Runs                `toml:"runs"`
	State      []State             `toml:"state"`
	Erasers    []Eraser            `toml:"eraser"`
}

// Retention bounds what Cikada stores. Zero is no limit.
type Retention struct {
	Days            int `toml:"days"`
	Megabytes       int `toml:"megabytes"`
	RemoveStaleDays int `toml:"remove_stale_days"`
}

// State is a file or folder that the owner wants guarded.
type State struct {
	// Path is relative to each workspace, or absolute, or starts with "~/".
	Path         string        `toml:"path"`
	Dimension    cik.Dimension `toml:"dimension"`
	AlwaysLoaded bool          `toml:"always_loaded"`
}

// Eraser is another store of memories: a LanceDB folder, a tool of the host, or a program.
type Eraser struct {
	Name    string   `toml:"name"`
	LanceDB string   `toml:"lancedb"`
	Tool    string   `toml:"tool"`
	Command []string `toml:"command"`
	// Argument is the tool's parameter for the text; "query" unless set.
	Argument string `toml:"argument"`
}

func defaults() Config {
	return Config{Mode: cik.Balanced, Sandbox: true, Classifier: true, StateGuard: true, StaleDays: 30, Retention: Retention{Days: 365, Megabytes: 2048}, Limits: defaultLimits}
}

// StateMode is the mode in which changes to state files and skills are judged.
func (c Config) StateMode() cik.Mode {
	if !c.StateGuard {
		return cik.Observe
	}
	return c.Mode
}

// Allowlist returns the categories that are remembered unasked.
func (c Config) Allowlist() []cik.Category {
	return slices.DeleteFunc(slices.Clone(cik.Categories), func(category cik.Category) bool {
		switch {
		case category == cik.Health && c.Health != "":
			return c.Health == "hold"
		case c.Categories != nil:
			return !slices.Contains(c.Categories, category)
		}
		return c.Mode == cik.Strict && category != cik.Facts && category != cik.Preferences
	})
}

// Expand makes a path that starts with "~/" absolute, and keeps a final slash.
func Expand(path, userHome string) string {
	if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
		return strings.TrimSuffix(userHome, "/") + "/" + rest
	}
	return path
}

func isRooted(path string) bool { return filepath.IsAbs(path) || strings.HasPrefix(path, "~/") }

// check returns the name of a setting whose value is wrong, and what is wrong with it.
func (c Config) check() (setting string, err error) {
	if _, err := cik.ParseMode(string(c.Mode)); err != nil {
		return "mode", err
	}
	for _, category := range c.Categories {
		if !slices.Contains(cik.Categories, category) {
			return "categories", fmt.Errorf("unknown category %q: use some of %v", category, cik.Categories)
		}
	}
	if !slices.Contains([]string{"", "keep", "hold"}, c.Health) {
		return "health", fmt.Errorf("health is %q: use keep or hold", c.Health)
	}
	// A century keeps every duration within its type.
	const mostDays, mostMegabytes = 36500, 1 << 30
	for name, days := range map[string]int{"stale_days": c.StaleDays, "retention.days": c.Retention.Days, "retention.remove_stale_days": c.Retention.RemoveStaleDays} {
		if days < 0 || days > mostDays {
			return name, fmt.Errorf("%s must be from 0 to %d", strings.TrimPrefix(name, "retention."), mostDays)
		}
	}
	if c.Retention.Megabytes < 0 || c.Retention.Megabytes > mostMegabytes {
		return "retention.megabytes", fmt.Errorf("megabytes must be from 0 to %d", mostMegabytes)
	}
	if setting, err := c.Limits.check(); err != nil {
		return setting, err
	}
	for _, folder := range c.Readable {
		if !isRooted(folder) {
			return "readable", fmt.Errorf("readable: %q must start with / or ~/", folder)
		}
	}
	if c.Webhook.URL != "" && c.Webhook.Host() == "" {
		return "webhook.url", errors.New("the webhook's url must start with https:// or http://, and name a host")
	}
	if c.Webhook.Format != "" && !slices.Contains(webhook.Formats, c.Webhook.Format) {
		return "webhook.format", fmt.Errorf("unknown format %q: use one of %v", c.Webhook.Format, webhook.Formats)
	}
	for i, state := range c.State {
		if setting, err := state.check(); err != nil {
			return fmt.Sprintf("state.%d.%s", i, setting), fmt.Errorf("[[state]] with the path %q: %w", state.Path, err)
		}
	}
	for i, eraser := range c.Erasers {
		ways := len(slices.DeleteFunc([]bool{eraser.LanceDB != "", eraser.Tool != "", len(eraser.Command) > 0}, func(given bool) bool { return !given }))
		if eraser.Name == "" || ways != 1 || eraser.LanceDB != "" && !isRooted(eraser.LanceDB) {
			return fmt.Sprint("eraser.", i), fmt.Errorf("[[eraser]] %q needs a name and exactly one of lancedb (a folder from / or ~/), tool and command", eraser.Name)
		}
	}
	return c.Runs.check()
}

func (s State) check() (setting string, err error) {
	if bare := strings.TrimSuffix(s.Path, "/"); bare != filepath.Clean(bare) || bare == "." || bare == "~" || !isRooted(s.Path) && !filepath.IsLocal(bare) {
		return "path", errors.New("give a plain path inside the workspace, or one that starts with / or ~/")
	}
	if !slices.Contains([]cik.Dimension{"", cik.Identity, cik.Knowledge, cik.Capability}, s.Dimension) {
		return "dimension", fmt.Errorf("unknown dimension %q: use identity, knowledge or capability", s.Dimension)
	}
	return "", nil
}
