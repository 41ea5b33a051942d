package cli

import (
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"cikada/internal/guard"
	"cikada/internal/state"
	"cikada/internal/text"
)

func (a *app) watch() *cobra.Command {
	return &cobra.Command{
		Use:     "watch",
		Short:   "Reconcile changes on disk as they happen, until interrupted",
		Example: "  cikada watch",
		Args:    noArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return a.withGuard(guard.Open, func(g *guard.Guard) error {
				ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
				defer stop()
				fmt.Fprintln(os.Stderr, "Watching. Press Ctrl-C to stop.")
				go a.keepLookout(ctx)
				var all state.Result
				lastFault := ""
				g.Watch(ctx, func(result state.Result, err error) {
					if fault := faultOf(result, err); fault != lastFault {
						if lastFault = fault; fault != "" {
							fmt.Fprintln(os.Stderr, "Warning:", text.Plain(fault))
						}
					}
					held := slices.DeleteFunc(slices.Clone(result.Holds), func(id string) bool { return slices.Contains(all.Holds, id) })
					if len(result.Changes)+len(held) > 0 {
						fmt.Fprintf(os.Stderr, "%s  changes: [%s]  holds: [%s]\n", showTime(time.Now()), strings.Join(result.Changes, " "), strings.Join(held, " "))
					}
					all.Add(state.Result{Holds: held, Changes: result.Changes})
				})
				return a.print(map[string][]string{"changes": append([]string{}, all.Changes...), "holds": append([]string{}, all.Holds...)},
					fmt.Sprintf("Saw %s and %s.", text.Count(len(all.Changes), "change"), text.Count(len(all.Holds), "hold")))
			})
		},
	}
}

func faultOf(result state.Result, err error) string {
	if err != nil {
		return err.Error()
	}
	if len(result.Unchecked) > 0 {
		return "cannot check " + strings.Join(result.Unchecked, ", ")
	}
	return ""
}
