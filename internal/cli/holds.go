package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"cikada/internal/card"
	"cikada/internal/guard"
)

func (a *app) holds() *cobra.Command {
	return &cobra.Command{
		Use:     "holds",
		Short:   "List what waits for you",
		Example: "  cikada holds\n  cikada holds --json",
		Args:    noArgs,
		RunE: func(*cobra.Command, []string) error {
			return a.withGuard(guard.Open, func(g *guard.Guard) error {
				holds, err := g.Holds(card.Terminal)
				if err != nil {
					return err
				}
				var cards []string
				for _, hold := range holds {
					cards = append(cards, hold.Card)
				}
				return a.print(holds, cmp.Or(strings.Join(cards, "\n\n"), "Nothing waits for you."))
			})
		},
	}
}
