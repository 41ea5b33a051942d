package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"cikada/internal/guard"
)

func (a *app) undo() *cobra.Command {
	var last bool
	command := &cobra.Command{
		Use:     "undo (--last | ID)",
		Short:   "Revert a change to the agent's state, or a command's changes to files",
		Example: "  cikada undo --last\n  cikada undo k3x7ab",
		Args:    wantArgs(0, 1, "one id, or --last"),
		RunE: func(command *cobra.Command, args []string) error {
			id := strings.Join(args, "")
			if last == (id != "") {
				return usageError(command, errors.New("undo takes either --last or an id from `cikada log`"))
			}
			return a.withGuard(guard.Open, func(g *guard.Guard) error {
				undone, err := g.Undo(id)
				if err != nil {
					return err
				}
				return a.print(undone, undone.Report())
			})
		},
	}
	command.Flags().BoolVar(&last, "last", false, "revert the newest change")
	return command
}
