package cli

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"cikada/internal/guard"
	"cikada/internal/host/openclaw"
)

const lookoutCommand = "lookout"

func (a *app) lookout() *cobra.Command {
	var fromGateway bool
	command := &cobra.Command{
		Use:     lookoutCommand,
		Short:   "Tell you, past the plugin, if OpenClaw is running without it",
		Example: "  cikada lookout",
		Args:    noArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			unguarded, err := a.lookOnce(command.Context(), fromGateway)
			if !unguarded && err != nil {
				return err
			}
			if !unguarded {
				return a.print(map[string]bool{"unguarded": false}, "No gateway was found running without the plugin.")
			}
			if err != nil {
				warn([]string{err.Error()})
			}
			if err := a.print(map[string]bool{"unguarded": true}, openclaw.Unguarded+"."); err != nil {
				return err
			}
			return exitStatus(statusFound)
		},
	}
	command.Flags().BoolVar(&fromGateway, "from-gateway", false, "the gateway's own hook misses the plugin")
	command.Flags().Lookup("from-gateway").Hidden = true
	return command
}

func (a *app) lookOnce(ctx context.Context, fromGateway bool) (unguarded bool, err error) {
	_, host, err := a.locate()
	if err != nil {
		return false, err
	}
	err = a.withGuard(guard.Open, func(g *guard.Guard) (err error) {
		unguarded, err = openclaw.Lookout(ctx, g, host, fromGateway)
		return err
	})
	return unguarded, err
}

// sendLookout is for a command job, which the gateway starts with or without the plugin, and which must not wait.
func (a *app) sendLookout() {
	if setting, host, err := a.locate(); err == nil && openclaw.MayRun(host) && host.IsProtected() {
		setting.Detach(lookoutCommand)
	}
}

// keepLookout looks once a minute, until the context ends.
func (a *app) keepLookout(ctx context.Context) {
	for was, ticks := false, time.Tick(time.Minute); ; {
		unguarded, _ := a.lookOnce(ctx, false) // watch reports a home that cannot be used
		if unguarded && !was {
			fmt.Fprintln(os.Stderr, "Warning:", openclaw.Unguarded)
		}
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			was = unguarded
		}
	}
}
