package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"cikada/internal/guard"
	"cikada/internal/text"
)

func (a *app) sync() *cobra.Command {
	return &cobra.Command{
		Use:     "sync",
		Short:   "Reconcile changes that were made on disk",
		Example: "  cikada sync",
		Args:    noArgs,
		RunE: func(*cobra.Command, []string) error {
			return a.withGuard(guard.Open, func(g *guard.Guard) error {
				result, err := g.Sync()
				if err != nil {
					return err
				}
				report := "In step with the disk."
				if len(result.Unchecked) > 0 {
					report = "The rest is in step with the disk."
				}
				if len(result.Holds) > 0 {
					report += fmt.Sprintf(" %s came of it; see `cikada holds`.", text.Count(len(result.Holds), "hold"))
				}
				for _, name := range result.Unchecked {
					fmt.Fprintf(os.Stderr, "Warning: %s is missing, too large or cannot be read, so it was not checked.\n", text.Quote(name))
				}
				return a.print(map[string][]string{"holds": append([]string{}, result.Holds...), "unchecked": append([]string{}, result.Unchecked...)}, report)
			})
		},
	}
}
