package cli

import (
	"github.com/spf13/cobra"

	"cikada/internal/guard"
)

func (a *app) pause() *cobra.Command {
	command := a.switchTo("pause", "Stop every send, payment, upload and deletion at once", (*guard.Guard).Pause, guard.PausedNote)
	command.SuggestFor = []string{"stop", "halt"}
	return command
}

func (a *app) resume() *cobra.Command {
	return a.switchTo("resume", "End a pause", (*guard.Guard).Resume, guard.ResumedNote)
}

func (a *app) switchTo(verb, short string, act func(*guard.Guard) error, note string) *cobra.Command {
	return &cobra.Command{
		Use:     verb,
		Short:   short,
		Example: "  cikada " + verb,
		Args:    noArgs,
		RunE: func(*cobra.Command, []string) error {
			return a.withGuard(guard.Open, func(g *guard.Guard) error {
				if err := act(g); err != nil {
					return err
				}
				return a.print(map[string]bool{"paused": g.IsPaused()}, note)
			})
		},
	}
}
