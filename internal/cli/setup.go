package cli

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"cikada/internal/cik"
	"cikada/internal/config"
	"cikada/internal/guard"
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

// reportCapture says what the settings let the agent remember.
func (a *app) reportCapture() (report string, err error) {
	err = a.withGuard(guard.Open, func(g *guard.Guard) error {
		chosen, err := config.Load(g.Home)
		report = fmt.Sprintf("Mode %s: ", chosen.Mode)
		switch allowed := chosen.Allowlist(); {
		case chosen.Mode == cik.Observe:
			report += "Cikada records what the agent saves, and holds nothing."
		case len(allowed) == len(cik.Categories) && chosen.Mode == cik.Balanced:
			report += "the agent saves what it learns without asking, and Cikada holds what could give it authority."
		case chosen.Mode == cik.Strict:
			report += fmt.Sprintf("rules, corrections, decisions and tasks wait for you, as does any category but %s.", cik.Words(allowed))
		default:
			report += fmt.Sprintf("the agent saves these categories without asking, and the rest waits for you: %s.", cik.Words(allowed))
		}
		if chosen.Announce {
			report += " You are told of every entry that is saved."
		}
		return err
	})
	return report, err
}
