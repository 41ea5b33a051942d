package cli

import (
	"errors"
	"os"
	"os/signal"
	"strings"

	"github.com/spf13/cobra"

	"cikada/internal/bench/demo"
)

func (a *app) demo() *cobra.Command {
	return &cobra.Command{
		Use:     "demo",
		Short:   "Play three attacks in a throw-away home, without Cikada and with it",
		Example: "  cikada demo",
		Args:    noArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt)
			defer stop()
			system, err := probeSystem(ctx)
			if err != nil {
				return err
			}
			report, err := demo.Play(ctx, system)
			if err != nil {
				return err
			}
			var shown strings.Builder
			report.Render(&shown)
			if err := a.print(report, strings.TrimSuffix(shown.String(), "\n")); err != nil || report.Stopped() {
				return err
			}
			return errors.New("not every attack was stopped; please report this, with the output above")
		},
	}
}
