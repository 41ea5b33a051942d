package cli

import (
	"github.com/spf13/cobra"

	"cikada/internal/text"
)

func (a *app) unprotect() *cobra.Command {
	var yes bool
	command := &cobra.Command{
		Use:   "unprotect [openclaw]",
		Short: "Take the plugin out of the host again",
		Args:  checkHost,
		RunE: func(*cobra.Command, []string) error {
			setting, host, err := a.locate()
			if err != nil {
				return err
			}
			plan, err := host.PlanUnprotect()
			if err != nil {
				return err
			}
			done := protectionOf(plan)
			if err := confirm(done, yes); err != nil {
				return err
			}
			if err := plan.Apply(); err != nil {
				return err
			}
			return a.print(done, "OpenClaw is not protected. Holds and saved versions stay in "+text.Plain(setting.Home)+".")
		},
	}
	command.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return command
}
