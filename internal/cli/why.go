package cli

import (
	"math"

	"github.com/spf13/cobra"

	"cikada/internal/card"
	"cikada/internal/guard"
)

func (a *app) why() *cobra.Command {
	return &cobra.Command{
		Use:     "why ID",
		Short:   "Tell how a hold, change or grant came about, and what came of it",
		Example: "  cikada why k3x7ab",
		Args:    wantArgs(1, 1, "an id from `cikada holds` or `cikada log`"),
		RunE: func(_ *cobra.Command, args []string) error {
			return a.withGuard(guard.Open, func(g *guard.Guard) error {
				story, err := g.Why(args[0], card.Terminal)
				if err != nil {
					return err
				}
				return a.print(story, story.Report(math.MaxInt))
			})
		},
	}
}
