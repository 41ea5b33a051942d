package cli

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"cikada/internal/guard"
	"cikada/internal/host/openclaw"
	"cikada/internal/host/openclaw/plugin"
	"cikada/internal/host/openclaw/stores"
	"cikada/internal/shell"
	"cikada/internal/text"
	"cikada/internal/web"
)

func (a *app) status() *cobra.Command {
	var all bool
	command := &cobra.Command{
		Use:     "status",
		Short:   "Show the protection in force, all state by dimension, and the newest changes",
		Example: "  cikada status\n  cikada status --all --json",
		Args:    noArgs,
		RunE: func(*cobra.Command, []string) error {
			return a.withGuard(guard.Open, func(g *guard.Guard) error {
				status, hosts, err := a.survey(g)
				if err != nil {
					return err
				}
				protected, lines := []string{}, ""
				for _, host := range hosts {
					adapter := "hook"
					if host.ID == openClaw {
						adapter = "plugin"
					}
					if status.Problems = slices.Concat(status.Problems, host.Problems); host.Installed {
						protected, lines = append(protected, host.ID), lines+host.Name+": "+adapter+" installed\n"
					} else {
						lines += host.Name + ": no " + adapter + "; `cikada protect` installs it\n"
					}
				}
				return a.print(struct {
					guard.Status
					Hosts []string `json:"hosts"`
				}{status, protected}, reportInventory(status, all)+"\n\n"+lines+status.Report())
			})
		},
	}
	command.Flags().BoolVar(&all, "all", false, "cut no list short")
	return command
}

// survey adds what the hosts know to the guard's status, for the terminal and the page alike.
func (a *app) survey(g *guard.Guard) (guard.Status, []web.Host, error) {
	status, err := g.Status()
	if err != nil {
		return status, nil, err
	}
	host, err := a.surveyOpenClaw(g, &status)
	agents := surveyAgents(g, &status)
	if len(agents) > 0 && !host.Installed && !a.hasOpenClaw() {
		return status, agents, err
	}
	return status, append([]web.Host{host}, agents...), err
}

func (a *app) surveyOpenClaw(g *guard.Guard, status *guard.Status) (web.Host, error) {
	found := web.Host{ID: openClaw, Name: "OpenClaw"}
	_, host, err := a.locate()
	if err != nil {
		return found, err
	}
	found.Installed, found.Problems = host.Status(plugin.Files, pluginSettings(g.Setting))
	if last := len(found.Problems) - 1; last >= 0 && found.Installed && host.Fault == nil {
		found.Problems[last] += "; run `cikada protect`, then `openclaw gateway restart`"
	}
	agents, paths, folders := stores.Agents(host), []string{}, g.Folders()
	for i, workspace := range status.Workspaces {
		if _, isAgents := folders[workspace.Path]; isAgents {
			continue
		}
		paths = append(paths, workspace.Path)
		status.Workspaces[i].Agents = append([]string{}, agents[workspace.Path]...)
		dropped, err := openclaw.Dropped(host.StateDir, workspace.Path)
		if err != nil {
			status.Problems = append(status.Problems, "OpenClaw's database cannot be read: "+err.Error())
		}
		for _, name := range dropped {
			status.Problems = append(status.Problems, fmt.Sprintf("OpenClaw itself has marked %s in %s as untrusted, and keeps it out of the prompt; `cikada readmit` puts it back", name, workspace.Path))
		}
	}
	for _, path := range slices.Sorted(maps.Keys(agents)) {
		if _, err := os.Stat(path); err == nil && !slices.Contains(paths, path) {
			status.Problems = append(status.Problems, fmt.Sprintf("the workspace of the agent %s is not guarded yet; run `cikada init --workspace %s`",
				text.List(agents[path], 3), shell.Quote(path)))
		}
	}
	items, problems := stores.Inventory(host, paths)
	status.Inventory, status.Problems = append(status.Inventory, items...), append(status.Problems, problems...)
	if !found.Installed {
		if found.Installed = slices.ContainsFunc(items, stores.IsRunningGuard); found.Installed {
			status.Weaker = append(status.Weaker, "OpenClaw has a copy of the plugin that `cikada protect` did not install, so neither status nor doctor checks it")
		}
		return found, nil
	}
	status.Weaker = append(status.Weaker, host.Weaker()...)
	if openclaw.RunsUnguarded(context.Background(), g.Setting, host) {
		found.Problems = append(found.Problems, openclaw.Unguarded)
	}
	jobs, err := openclaw.WrappedJobs(g.Setting, host)
	if err != nil {
		return found, err
	}
	listed, _ := jobs.List() // the inventory has said what cannot be read
	status.Problems = append(status.Problems, unguarded(listed)...)
	return found, nil
}
