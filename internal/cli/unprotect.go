package cli

import (
	"github.com/spf13/cobra"

	"cikada/internal/host/openclaw"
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
			done, jobs := protectionOf(plan), openclaw.PlainJobs(host)
			for _, job := range jobs.Pending() {
				done.Steps = append(done.Steps, "Put the command job "+text.Quote(job.Name)+" back as it was")
			}
			_, problems := jobs.List()
			done.Warnings = append(done.Warnings, problems...)
			if err := confirm(done, yes); err != nil {
				return err
			}
			needsRestart, err := jobs.Unwrap(plan.Apply)
			if err != nil {
				return err
			}
			if needsRestart {
				const restart = "The plugin did not answer, so the jobs were changed in OpenClaw's database. If the gateway is running, run `openclaw gateway restart`."
				done.Warnings = append(done.Warnings, restart)
				warn([]string{restart})
			}
			return a.print(done, "OpenClaw is not protected. Holds and saved versions stay in "+text.Plain(setting.Home)+".")
		},
	}
	command.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return command
}
