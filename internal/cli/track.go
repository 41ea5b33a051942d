package cli

import (
	"github.com/spf13/cobra"

	"cikada/internal/cik"
	"cikada/internal/config"
	"cikada/internal/guard"
	"cikada/internal/text"
)

func (a *app) track() *cobra.Command {
	var dimension string
	var alwaysLoaded bool
	command := &cobra.Command{
		Use:     "track PATH",
		Short:   "Guard one more file, or the Markdown files in a folder, as they stand",
		Example: "  cikada track ~/notes/agent --dimension knowledge",
		Args:    wantArgs(1, 1, "one file or folder"),
		RunE: func(_ *cobra.Command, args []string) error {
			return a.withGuard(guard.Open, func(g *guard.Guard) error {
				adoption, err := g.Track(config.State{Path: args[0], Dimension: cik.Dimension(dimension), AlwaysLoaded: alwaysLoaded})
				if err != nil {
					return err
				}
				return a.print(adoption, "Guarding "+text.Quote(args[0])+"."+reportFindings(adoption.Findings))
			})
		},
	}
	command.Flags().StringVar(&dimension, "dimension", string(cik.Knowledge), "knowledge, identity or capability")
	command.Flags().BoolVar(&alwaysLoaded, "always-loaded", false, "the agent reads it in every conversation, so rules from others wait")
	return command
}

func (a *app) untrack() *cobra.Command {
	return &cobra.Command{
		Use:     "untrack PATH",
		Short:   "Stop guarding a file or folder that track added; its history stays",
		Example: "  cikada untrack ~/notes/agent",
		Args:    wantArgs(1, 1, "one file or folder"),
		RunE: func(_ *cobra.Command, args []string) error {
			return a.withGuard(guard.Open, func(g *guard.Guard) error {
				path, err := g.Untrack(args[0])
				if err != nil {
					return err
				}
				return a.print(map[string]string{"untracked": path}, text.Quote(path)+" is no longer guarded as state. Its history stays.")
			})
		},
	}
}
