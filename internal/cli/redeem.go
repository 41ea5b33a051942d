package cli

import (
	"github.com/spf13/cobra"

	"cikada/internal/sandbox"
	"cikada/internal/sandbox/early"
)

// redeem takes no flags, since a host's rule allows whatever follows its first two words.
func (a *app) redeem() *cobra.Command {
	return &cobra.Command{
		Use:                "redeem HOME TICKET",
		Short:              "Run the command that a coding agent's hook has checked",
		Hidden:             true,
		DisableFlagParsing: true,
		Args:               wantArgs(2, 2, "Cikada's home and a ticket"),
		RunE: func(_ *cobra.Command, args []string) error {
			front := sandbox.LaunchedBy()
			if front == nil {
				return exitStatus(early.Front())
			}
			a.home = args[0]
			a.supervise(front, args[1], "", nil)
			return nil
		},
	}
}
