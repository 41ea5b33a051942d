package cli

import (
	"github.com/spf13/cobra"

	"cikada/internal/guard"
)

// courier is started by whichever process has a notice for the webhook.
func (a *app) courier() *cobra.Command {
	return &cobra.Command{
		Use:    guard.CourierCommand,
		Short:  "Bring the waiting notices to the webhook",
		Hidden: true,
		Args:   noArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			setting, _, err := a.locate()
			if err != nil {
				return err
			}
			return guard.Post(command.Context(), setting)
		},
	}
}
