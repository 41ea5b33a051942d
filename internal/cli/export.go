package cli

import (
	"github.com/spf13/cobra"

	"cikada/internal/guard"
)

func (a *app) export() *cobra.Command {
	return &cobra.Command{
		Use:     "export",
		Short:   "Print all state, with its provenance and history, as JSON",
		Example: "  cikada export > memory.json",
		Args:    noArgs,
		RunE: func(*cobra.Command, []string) error {
			return a.withGuard(guard.Open, func(g *guard.Guard) error {
				export, err := g.Export()
				if err != nil {
					return err
				}
				a.json = true
				return a.print(export, "")
			})
		},
	}
}
