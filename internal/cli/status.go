package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"cikada/internal/guard"
	"cikada/internal/host/openclaw"
	"cikada/internal/host/openclaw/plugin"
)

func (a *app) status() *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "Show the protection in force, and the newest changes",
		Args:  noArgs,
		RunE: func(*cobra.Command, []string) error {
			return a.withGuard(guard.Open, func(g *guard.Guard) error {
				status, err := g.Status()
				if err != nil {
					return err
				}
				_, host, err := a.locate()
				if err != nil {
					return err
				}
				installed, problems := host.Status(plugin.Files, pluginSettings(g.Setting))
				status.Problems = append(status.Problems, problems...)
				for _, workspace := range status.Workspaces {
					dropped, err := openclaw.Dropped(host.StateDir, workspace.Path)
					if err != nil {
						status.Problems = append(status.Problems, "OpenClaw's database cannot be read: "+err.Error())
					}
					for _, name := range dropped {
						status.Problems = append(status.Problems, fmt.Sprintf("OpenClaw itself has marked %s in %s as untrusted, and keeps it out of the prompt", name, workspace.Path))
					}
				}
				hosts, line := []string{}, "OpenClaw: no plugin; `cikada protect` installs it\n"
				if installed {
					hosts, line = []string{"openclaw"}, "OpenClaw: plugin installed\n"
				}
				return a.print(struct {
					guard.Status
					Hosts []string `json:"hosts"`
				}{status, hosts}, line+status.Report())
			})
		},
	}
}
