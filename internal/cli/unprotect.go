package cli

import (
	"github.com/spf13/cobra"

	"cikada/internal/guard"
	"cikada/internal/host"
	"cikada/internal/host/openclaw"
	"cikada/internal/host/openclaw/install"
	"cikada/internal/host/openclaw/plugin"
	"cikada/internal/text"
)

func (a *app) unprotect() *cobra.Command {
	var yes bool
	command := &cobra.Command{
		Use:        "unprotect [HOST]",
		Short:      "Take Cikada out of one host again, or out of all",
		Example:    "  cikada unprotect\n  cikada unprotect codex --yes",
		SuggestFor: []string{"uninstall", "disable", "remove"},
		Args:       checkHost,
		RunE: func(_ *cobra.Command, args []string) error {
			setting, found, err := a.locate()
			if err != nil {
				return err
			}
			machine := machineOf(setting)
			if len(args) == 0 {
				hasPlugin, _ := found.Status(plugin.Files, pluginSettings(setting))
				args = hostsWhere(machine, hasPlugin, func(adapter host.Adapter) bool {
					plan, _ := machine.PlanUnprotect(adapter) // a file that cannot be read shows no hook
					return machine.IsProtected(adapter) || len(plan.Steps) > 0
				})
			}
			if len(args) == 0 {
				args = []string{openClaw}
			}
			kept := " is not protected. Holds and saved versions stay in " + text.Plain(setting.Home) + "."
			return a.eachHost(args, func(name string) (protection, string, error) {
				if adapter, found := machine.Find(name); found {
					done, err := a.unprotectAgent(machine, adapter, yes)
					return done, adapter.Title + kept, err
				}
				done, err := unprotectOpenClaw(found, yes)
				return done, "OpenClaw" + kept, err
			})
		},
	}
	command.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return command
}

func (a *app) unprotectAgent(machine host.Machine, adapter host.Adapter, yes bool) (protection, error) {
	adapter = machine.AsProtected(adapter)
	plan, err := machine.PlanUnprotect(adapter)
	if err != nil {
		return protection{}, err
	}
	done := protection{Host: adapter.Name, Steps: append([]string{}, plan.Steps...), Warnings: []string{}}
	if err := confirm(done, yes); err != nil {
		return done, err
	}
	if err := plan.Apply(); err != nil {
		return done, err
	}
	// A home that is broken or gone must not keep the owner from getting their host back.
	_ = a.withGuard(guard.Open, func(g *guard.Guard) error { return g.ReleaseHome(machine.Agent(adapter)) })
	return done, nil
}

func unprotectOpenClaw(found install.Installation, yes bool) (protection, error) {
	plan, err := found.PlanUnprotect()
	if err != nil {
		return protection{}, err
	}
	done, jobs := protectionOf(plan), openclaw.PlainJobs(found)
	for _, job := range jobs.Pending() {
		done.Steps = append(done.Steps, "Put the command job "+text.Quote(job.Name)+" back as it was")
	}
	_, problems := jobs.List()
	done.Warnings = append(done.Warnings, problems...)
	if err := confirm(done, yes); err != nil {
		return done, err
	}
	needsRestart, err := jobs.Unwrap(plan.Apply)
	if err == nil && needsRestart {
		const restart = "The plugin did not answer, so the jobs were changed in OpenClaw's database. If the gateway is running, run `openclaw gateway restart`."
		done.Warnings = append(done.Warnings, restart)
		warn([]string{restart})
	}
	return done, err
}
