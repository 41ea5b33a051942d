// Package config reads the owner's settings from config.toml in Cikada's home.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"cikada/internal/cik"
	"cikada/internal/durable"
)

const template = `# Cikada's settings. The agent can neither read nor change this file.

# balanced, strict or observe
mode = "balanced"

# With false, commands run unconfined and only their text is checked.
sandbox = true

# Credential folders that commands may read all the same, such as "~/.config/gcloud".
readable = []

# Where a key from the environment may be sent, besides the service that Cikada knows for it.
[keys]
# WEATHER_API_KEY = ["api.example.com"]
`

// Config is the owner's settings.
type Config struct {
	Mode     cik.Mode            `toml:"mode"`
	Sandbox  bool                `toml:"sandbox"`
	Readable []string            `toml:"readable"`
	Keys     map[string][]string `toml:"keys"`
}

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

// read returns the file as UTF-8, whichever byte order mark an editor gave it.
func read(home string) ([]byte, error) {
	data, err := os.ReadFile(Path(home))
	if errors.Is(err, fs.ErrNotExist) {
		return []byte(template), nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the settings: %w; mend the file's permissions", err)
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return data, err
}

func parse(path string, text []byte) (Config, error) {
	config := Config{Mode: cik.Balanced, Sandbox: true}
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&config)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return config, fmt.Errorf("%s line %d: there is no setting %q; correct or remove it", path, line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := malformed.Position()
		return config, fmt.Errorf("%s line %d: %w; correct that line", path, line, err)
	}
	if err == nil {
		_, err = cik.ParseMode(string(config.Mode))
	}
	for _, folder := range config.Readable {
		if !filepath.IsAbs(folder) && !strings.HasPrefix(folder, "~/") {
			err = fmt.Errorf("readable: %q must start with / or ~/", folder)
		}
	}
	if err != nil {
		return config, fmt.Errorf("%s: %w", path, err)
	}
	return config, nil
}

// Set writes top-level settings, given as TOML values, and keeps the rest of the file.
func Set(home string, values map[string]string) error {
	text, err := read(home)
	if err != nil {
		return err
	}
	for name, value := range values {
		setting := regexp.MustCompile(`(?m)^([ \t]*["']?` + regexp.QuoteMeta(name) + `["']?[ \t]*=[ \t]*)[^\s#]+`)
		if at := setting.FindSubmatchIndex(text); at != nil {
			text = []byte(string(text[:at[3]]) + value + string(text[at[1]:]))
		} else {
			text = append([]byte(name+" = "+value+"\n"), text...)
		}
	}
	if _, err := parse(Path(home), text); err != nil {
		return err
	}
	return durable.WriteFile(Path(home), text, 0o600)
}
