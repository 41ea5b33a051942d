package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"cikada/internal/guard"
	"cikada/internal/text"
)

func (a *app) recover() *cobra.Command {
	var anew bool
	command := &cobra.Command{
		Use:   "recover [BACKUP | --anew]",
		Short: "Replace a damaged ledger with a backup, or with an empty one",
		Long: "Replace a damaged ledger with the newest backup, the one that you name, or an empty one. The damaged one is kept aside. " +
			"Grants, approvals and held actions expire, so that nothing happens twice.",
		Example: "  cikada recover\n  cikada recover /mnt/disk/cikada.backup\n  cikada recover --anew",
		Args:    wantArgs(0, 1, "at most one backup"),
		RunE: func(command *cobra.Command, args []string) error {
			from := strings.Join(args, "")
			if anew && from != "" {
				return usageError(command, errors.New("recover takes either a backup or --anew"))
			}
			setting, _, err := a.locate()
			if err == nil && !anew && from == "" {
				from, err = guard.NewestBackup(setting)
			}
			if err != nil {
				return err
			}
			var done guard.Recovery
			if anew {
				done, err = guard.StartAnew(setting)
			} else {
				done, err = guard.Recover(setting, from, func() (string, error) { return readPassphrase("Passphrase: ") })
			}
			if err != nil {
				return err
			}
			return a.print(done, reportRecovery(done))
		},
	}
	command.Flags().BoolVar(&anew, "anew", false, "start with an empty ledger, and adopt the workspaces as they stand")
	return command
}

func reportRecovery(done guard.Recovery) string {
	lines := []string{"Started anew, with no history, holds, grants or contacts."}
	if done.From != "" {
		lines = []string{"Restored " + text.Plain(done.From) + ".",
			"Its grants, approvals and held actions have expired, so that nothing happens twice. Look over `cikada grant list`, `cikada contact list` and `cikada skills list`."}
	}
	if len(done.Adoptions) > 0 {
		lines = append(lines, reportAdoptions(done.Adoptions))
	}
	if len(done.Holds) > 0 {
		lines = append(lines, "What has changed since raised "+text.Count(len(done.Holds), "hold")+", which `cikada holds` shows.")
	}
	return strings.Join(append(lines, "The old ledger is in "+text.Plain(done.Aside)+"."), "\n")
}
