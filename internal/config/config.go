// Package config reads the owner's settings from config.toml in Cikada's home.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"cikada/internal/durable"
)

// Path is where the settings of a home are.
func Path(home string) string { return filepath.Join(home, "config.toml") }

// Load reads the settings. A missing file gives the defaults.
func Load(home string) (Config, error) {
	text, err := read(home)
	if err != nil {
		return Config{}, err
	}
	return parse(Path(home), text)
}

func read(home string) ([]byte, error) {
	data, err := durable.ReadSettings(Path(home))
	if errors.Is(err, fs.ErrNotExist) {
		return []byte(template), nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the settings: %w; mend the file or its permissions", err)
	}
	return data, nil
}

func settingPattern(name string) *regexp.Regexp {
	return regexp.MustCompile(`(?im)^([ \t]*["']?` + regexp.QuoteMeta(name) + `["']?[ \t]*=[ \t]*)[^\s#]+`)
}

// Set writes top-level settings, given as TOML values, and keeps the rest of the file.
func Set(home string, values map[string]string) error {
	text, err := read(home)
	if err != nil {
		return err
	}
	for name, value := range values {
		if at := settingPattern(name).FindSubmatchIndex(text); at != nil {
			text = []byte(string(text[:at[3]]) + value + string(text[at[1]:]))
		} else {
			text = append([]byte(name+" = "+value+"\n"), text...)
		}
	}
	return write(home, text)
}

// AddState appends a path to guard.
func AddState(home string, state State) error {
	text, err := read(home)
	if err != nil {
		return err
	}
	table, err := toml.Marshal(map[string][]State{"state": {state}})
	if err != nil {
		return err
	}
	return write(home, slices.Concat(bytes.TrimRight(text, "\r\n"), []byte("\n\n"), table))
}

// RemoveState takes out the table that AddState wrote for a path, and keeps the rest of the file.
func RemoveState(home, path string) error {
	text, err := read(home)
	if err != nil {
		return err
	}
	// A table ends with its last setting, so the comments before the next one stay.
	table := regexp.MustCompile(`(?m)^[ \t]*\[\[[ \t]*state[ \t]*\]\].*(\n(\s*#.*\n)*\s*[\w"'].*)+\n?`)
	for _, at := range table.FindAllIndex(text, -1) {
		var found struct{ State []State }
		if toml.Unmarshal(text[at[0]:at[1]], &found) == nil && len(found.State) == 1 && found.State[0].Path == path {
			return write(home, slices.Concat(text[:at[0]], text[at[1]:]))
		}
	}
	return fmt.Errorf("%q has no [[state]] table of its own; take it out of %s yourself", path, Path(home))
}

func write(home string, text []byte) error {
	if _, err := parse(Path(home), text); err != nil {
		return err
	}
	return durable.WriteFile(Path(home), text, 0o600)
}
