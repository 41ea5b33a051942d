package cli

import (
	"github.com/spf13/cobra"

	"cikada/internal/guard"
	"cikada/internal/host/openclaw"
)

func (a *app) readmit() *cobra.Command {
	return &cobra.Command{
		Use:   openclaw.ReadmitCommand,
		Short: "Put MEMORY.md or USER.md back into the prompt, after OpenClaw has dropped it",
		Long: "Put MEMORY.md or USER.md back into the prompt. OpenClaw drops the whole file after a write that follows a web page or a guest's message. " +
			"Untrusted entries keep Cikada's mark, and `cikada blame FILE` shows them.",
		Example: "  cikada readmit",
		Args:    noArgs,
		RunE: func(*cobra.Command, []string) error {
			_, host, err := a.locate()
			if err != nil {
				return err
			}
			return a.withGuard(guard.Open, func(g *guard.Guard) error {
				paths, report, err := openclaw.Readmit(g, host.StateDir)
				if err != nil {
					return err
				}
				return a.print(map[string][]string{"readmitted": paths}, report)
			})
		},
	}
}
