package cli

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"cikada/internal/cik"
)

// choices are what the owner decides at set-up, in init and in protect.
type choices struct {
	mode, health string
	announce     bool
}

func (c *choices) addFlags(command *cobra.Command) {
	command.Flags().StringVar(&c.mode, "mode", "", "balanced, strict or observe (default: as it is, at first balanced)")
	command.Flags().StringVar(&c.health, "health", "", "keep or hold entries about health (default: keep, and hold in strict mode)")
	command.Flags().BoolVar(&c.announce, "announce", false, "tell me of every entry that is saved")
}

// settings returns the choices that were made, as TOML values.
func (c *choices) settings(command *cobra.Command) (map[string]string, error) {
	settings := map[string]string{}
	if c.mode != "" {
		if _, err := cik.ParseMode(c.mode); err != nil {
			return nil, err
		}
		settings["mode"] = strconv.Quote(c.mode)
	}
	if c.health != "" {
		if c.health != "keep" && c.health != "hold" {
			return nil, fmt.Errorf("--health is %q: use keep or hold", c.health)
		}
		settings["health"] = strconv.Quote(c.health)
	}
	if command.Flags().Changed("announce") {
		settings["announce"] = strconv.FormatBool(c.announce)
	}
	return settings, nil
}

const consent = "The agent saves what it learns without asking, and Cikada holds what could give it authority. " +
	"--mode strict holds more, --health hold keeps health out, and --announce tells you of every entry."
