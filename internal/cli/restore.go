package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"cikada/internal/guard"
	"cikada/internal/text"
)

func (a *app) restore() *cobra.Command {
	var at string
	command := &cobra.Command{
		Use:     "restore --at WHEN [FILE...]",
		Short:   "Put the state files back as they were at a time",
		Long:    "Put the state files back as they were at a time. `cikada diff --since WHEN` shows what that takes back, and `cikada undo` reverses it.",
		Example: "  cikada restore --at 2h MEMORY.md\n  cikada restore --at \"2026-05-03 14:00\"",
		RunE: func(command *cobra.Command, files []string) error {
			if at == "" {
				return usageError(command, errors.New("restore needs --at, with "+whenHelp))
			}
			return a.withGuard(guard.Open, func(g *guard.Guard) error {
				done, err := g.Restore(parsePoint(at, time.Now()), files)
				if err != nil {
					return err
				}
				if done.ID == "" {
					return a.print(done, "Nothing has changed since then.")
				}
				return a.print(done, fmt.Sprintf("Restored %s. To take that back, undo %s.", text.List(done.Files, 20), done.ID))
			})
		},
	}
	command.Flags().StringVar(&at, "at", "", whenHelp)
	return command
}
