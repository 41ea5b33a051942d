package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"cikada/internal/config"
	"cikada/internal/guard"
	"cikada/internal/state"
	"cikada/internal/text"
)

func (a *app) init() *cobra.Command {
	var workspace, accept string
	var chosen choices
	command := &cobra.Command{
		Use:     "init --workspace DIR",
		Short:   "Adopt a workspace as it stands, and report what looks wrong in it",
		Example: "  cikada init --workspace ~/.openclaw/workspace\n  cikada init --workspace . --mode strict",
		Args:    noArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if workspace == "" {
				return usageError(command, errors.New("init needs --workspace, the folder with the agent's MEMORY.md and its kin"))
			}
			if _, err := os.Stat(workspace); err != nil {
				return fmt.Errorf("cannot adopt the workspace: %w; give a folder that exists", err)
			}
			settings, err := chosen.settings(command)
			if err != nil {
				return err
			}
			adoptions, err := a.adopt([]string{workspace}, settings)
			if err != nil {
				return err
			}
			capture, err := a.reportCapture()
			if err != nil {
				return err
			}
			next := "\n`cikada grant suggest` offers the people and services in these files, so that Cikada asks less."
			if accept != "" {
				night, err := a.prepareNight(accept)
				if err != nil {
					return err
				}
				warn(night.Problems)
				next = night.report()
			}
			return a.print(adoptions[0], reportAdoptions(adoptions)+"\n"+capture+next)
		},
	}
	command.Flags().StringVar(&workspace, "workspace", "", "the agent's workspace")
	command.Flags().StringVar(&accept, "accept", "", "what to accept of the checklist: its lines' keys with commas between, contacts, keys or all")
	chosen.addFlags(command)
	return command
}

// adopt makes the home if it is missing, writes the settings, and adopts the workspaces.
func (a *app) adopt(workspaces []string, settings map[string]string) (adoptions []guard.Adoption, err error) {
	err = a.withGuard(guard.Create, func(g *guard.Guard) error {
		for _, workspace := range workspaces {
			absolute, err := filepath.Abs(workspace)
			if err != nil {
				return err
			}
			adoption, err := g.Adopt(absolute)
			if err != nil {
				return err
			}
			adoptions = append(adoptions, adoption)
		}
		return config.Set(g.Home, settings)
	})
	return adoptions, err
}

func reportAdoptions(adoptions []guard.Adoption) string {
	var lines []string
	for _, adoption := range adoptions {
		verb := "Adopted"
		if adoption.Known {
			verb = "Already guarding"
		}
		lines = append(lines, fmt.Sprintf("%s %s: %s.%s", verb, text.Plain(adoption.Workspace), text.Count(adoption.Files, "state file"), reportFindings(adoption.Findings)))
	}
	return strings.Join(lines, "\n")
}

func reportFindings(findings []state.Finding) string {
	if len(findings) == 0 {
		return ""
	}
	report := "\nNo file was changed. Look at these; they give the agent no authority, but it reads them:"
	for _, finding := range findings {
		report += "\n  " + text.Plain(finding.File)
		if finding.Line > 0 {
			report += fmt.Sprint(":", finding.Line)
		}
		if report += ": " + text.Plain(finding.Reason); finding.Text != "" {
			report += ": " + text.Quote(text.Short(finding.Text, 120))
		}
	}
	return report
}
