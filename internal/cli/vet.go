package cli

import (
	"os"

	"github.com/spf13/cobra"

	"cikada/internal/host/openclaw"
	"cikada/internal/host/openclaw/install"
)

func (a *app) vetInstall() *cobra.Command {
	return &cobra.Command{
		Use:     install.PolicyCommand,
		Short:   "Answer one request of OpenClaw's install policy, from standard input",
		Example: "  cikada vet-install < request.json",
		Args:    noArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			a.json = true
			return a.print(openclaw.VetInstall(command.Context(), os.Stdin), "")
		},
	}
}
