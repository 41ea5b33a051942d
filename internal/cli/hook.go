package cli

import (
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"cikada/internal/host"
	"cikada/internal/host/openclaw"
)

func (a *app) hook() *cobra.Command {
	return &cobra.Command{
		Use:     "hook HOST",
		Short:   "Answer one event of a host, from standard input",
		Example: "  cikada hook openclaw < event.json",
		Args:    cobra.MatchAll(wantArgs(1, 1, "the host's name"), checkHost),
		RunE: func(_ *cobra.Command, args []string) error {
			// The process ends in milliseconds, so it collects garbage only if an event is very large.
			debug.SetGCPercent(-1)
			debug.SetMemoryLimit(512 << 20)
			setting, found, err := a.locate()
			if err != nil {
				return err
			}
			machine := machineOf(setting)
			if adapter, isAgent := machine.Find(args[0]); isAgent {
				return machine.Serve(adapter, os.Stdin, os.Stdout, host.Deadline)
			}
			a.json = true
			return a.print(openclaw.Hook(os.Stdin, setting, found), "")
		},
	}
}
