package cli

import (
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"cikada/internal/host/openclaw"
)

// checkHost accepts the hosts that have an adapter. No host means the only one.
func checkHost(command *cobra.Command, args []string) error {
	if len(args) > 1 || len(args) == 1 && args[0] != "openclaw" {
		return usageError(command, fmt.Errorf("there is no adapter for %q; the one host so far is openclaw", args[len(args)-1]))
	}
	return nil
}

func (a *app) hook() *cobra.Command {
	return &cobra.Command{
		Use:   "hook openclaw",
		Short: "Answer one event of a host, from standard input",
		Args:  cobra.MatchAll(wantArgs(1, 1, "the host's name"), checkHost),
		RunE: func(*cobra.Command, []string) error {
			// The process ends in milliseconds, so it collects garbage only if an event is very large.
			debug.SetGCPercent(-1)
			debug.SetMemoryLimit(512 << 20)
			setting, host, err := a.locate()
			if err != nil {
				return err
			}
			a.json = true
			return a.print(openclaw.Hook(os.Stdin, setting, host), "")
		},
	}
}
