package cli

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"cikada/internal/guard"
	"cikada/internal/proxy"
	"cikada/internal/sandbox"
	"cikada/internal/sandbox/early"
)

func (a *app) run() *cobra.Command {
	var ticket, job string
	command := &cobra.Command{
		Use:     "run -- COMMAND...",
		Short:   "Run one command confined",
		Example: "  cikada run -- sh cleanup.sh",
		RunE: func(command *cobra.Command, args []string) error {
			if (ticket == "") == (len(args) == 0) {
				return usageError(command, errors.New("run takes a command after --"))
			}
			if front := sandbox.LaunchedBy(); front != nil {
				a.supervise(front, ticket, job, args)
				return nil
			}
			if job != "" {
				a.sendLookout()
			}
			return exitStatus(early.Front())
		},
	}
	command.Flags().SetInterspersed(false)
	command.Flags().StringVar(&ticket, "ticket", "", "run the command that a hook answered with this ticket")
	command.Flags().StringVar(&job, "job", "", "run it as the scheduled job with this id, with that job's grants and folders")
	return command
}

// supervise is run's second process, which outlives the first.
func (a *app) supervise(front *sandbox.Front, ticket, job string, args []string) {
	defer early.Unprepare()
	proxy.Prepare(os.Environ())
	open := func(setting guard.Setting) (*guard.Guard, error) { return guard.OpenFor(setting, ticket) }
	if ticket == "" {
		open = guard.Create
	}
	openAtOnce := func(setting guard.Setting) (*guard.Guard, error) {
		setting.AtOnce = true
		return open(setting)
	}
	err := a.withGuard(openAtOnce, func(g *guard.Guard) error {
		defer g.PostFromInside()()
		if ticket == "" {
			return g.RunGiven(args, job, front)
		}
		return g.Run(ticket, front)
	})
	if err != nil {
		front.Report(sandbox.Outcome{Status: statusFailure, Message: "cikada: " + err.Error()})
	}
}
