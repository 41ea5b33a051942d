package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"cikada/internal/guard"
	"cikada/internal/text"
)

func (a *app) verify() *cobra.Command {
	var acknowledge bool
	command := &cobra.Command{
		Use:     "verify",
		Short:   "Check the ledger's chain, and the files against it",
		Example: "  cikada verify",
		Args:    noArgs,
		RunE: func(*cobra.Command, []string) error {
			setting, _, err := a.locate()
			if err != nil {
				return err
			}
			v, err := guard.Verify(setting, acknowledge)
			if err != nil {
				return err
			}
			const most = 50
			var lines []string
			for _, problem := range v.Problems[:min(len(v.Problems), most)] {
				lines = append(lines, "Problem: "+text.Plain(problem))
			}
			if v.OK {
				lines = append(lines, fmt.Sprintf("Verified %s and %s.", text.Count(v.Records, "record"), text.Count(v.Files, "state file")))
			} else {
				lines = append(lines, text.Count(len(v.Problems), "problem")+".")
			}
			if v.Damaged {
				lines = append(lines, "The history was altered. Restore a backup with `cikada recover`, or accept the loss with `cikada verify --acknowledge`.")
			}
			if v.Acknowledged > 0 {
				lines = append(lines, "You have acknowledged "+text.Count(v.Acknowledged, "earlier finding")+".")
			}
			if err := a.print(v, strings.Join(lines, "\n")); err != nil || v.OK {
				return err
			}
			return exitStatus(statusFound)
		},
	}
	command.Flags().BoolVar(&acknowledge, "acknowledge", false, "accept the damage to the history that is found now, and record that")
	return command
}
