package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cikada/internal/guard"
	"cikada/internal/host"
	"cikada/internal/host/claudecode"
	"cikada/internal/host/codex"
	"cikada/internal/host/gemini"
	"cikada/internal/host/hermes"
	"cikada/internal/host/opencode"
	"cikada/internal/web"
)

// openClaw has an installer and a wire format of its own.
const openClaw = "openclaw"

// adapters lists every other host.
func adapters() []host.Adapter {
	return []host.Adapter{
		claudecode.Adapter(),
		codex.Adapter(),
		gemini.Adapter(),
		opencode.Adapter(),
		hermes.Adapter(),
	}
}

func machineOf(setting guard.Setting) host.Machine {
	return host.Machine{Setting: setting, Adapters: adapters()}
}

func hostNames() []string {
	return hostsWhere(machineOf(guard.Setting{}), true, func(host.Adapter) bool { return true })
}

func hostsWhere(machine host.Machine, withOpenClaw bool, is func(host.Adapter) bool) (names []string) {
	if withOpenClaw {
		names = append(names, openClaw)
	}
	for _, adapter := range machine.Adapters {
		if is(adapter) {
			names = append(names, adapter.Name)
		}
	}
	return names
}

// checkHost accepts no host, or one that has an adapter.
func checkHost(command *cobra.Command, args []string) error {
	if len(args) > 1 {
		return usageError(command, fmt.Errorf("%s takes one host", command.Name()))
	}
	if len(args) == 1 && !slices.Contains(hostNames(), args[0]) {
		return usageError(command, fmt.Errorf("there is no adapter for %q; the hosts are %s", args[0], strings.Join(hostNames(), ", ")))
	}
	return nil
}

// eachHost goes on after a host that fails. What several did is printed as {"hosts": [...]}.
func (a *app) eachHost(names []string, work func(name string) (protection, string, error)) error {
	var all []protection
	var reports []string
	var failures error
	for _, name := range names {
		done, report, err := work(name)
		if err == nil {
			all, reports = append(all, done), append(reports, report)
		} else if len(names) > 1 {
			err = fmt.Errorf("%s: %w", name, err)
		}
		failures = errors.Join(failures, err)
	}
	switch {
	case len(all) == 0:
		return failures
	case len(names) == 1:
		return a.print(all[0], reports[0])
	}
	return errors.Join(failures, a.print(map[string]any{"hosts": all}, strings.Join(reports, "\n\n")))
}

// projectsOf lists the projects in which a host has worked.
func projectsOf(g *guard.Guard, name string) []string {
	folders := g.Folders()
	return existing(slices.DeleteFunc(slices.Sorted(maps.Keys(folders)), func(path string) bool {
		return !folders[path].Project || !slices.Contains(folders[path].Hosts, name)
	}))
}

// surveyAgents adds the coding agents to a status, and lists those that are found.
func surveyAgents(g *guard.Guard, status *guard.Status) (hosts []web.Host) {
	machine, folders := machineOf(g.Setting), g.Folders()
	for i, workspace := range status.Workspaces {
		status.Workspaces[i].Agents = append(status.Workspaces[i].Agents, folders[workspace.Path].Hosts...)
	}
	for _, adapter := range machine.Adapters {
		adapter = machine.AsProtected(adapter)
		found, projects := web.Host{ID: adapter.Name, Name: adapter.Title, Installed: machine.IsProtected(adapter)}, projectsOf(g, adapter.Name)
		if found.Installed {
			found.Problems, status.Weaker = machine.Problems(adapter, projects), append(status.Weaker, machine.Weaker(adapter, projects)...)
		} else if !isUsed(machine, adapter) {
			continue
		}
		hosts, status.Inventory = append(hosts, found), append(status.Inventory, machine.Inventory(adapter, projects)...)
	}
	return hosts
}

func isUsed(machine host.Machine, adapter host.Adapter) bool {
	return len(existing([]string{machine.Site(adapter).Dir})) > 0
}

func (a *app) hasOpenClaw() bool {
	_, found, err := a.locate()
	return err == nil && len(existing([]string{found.ConfigPath})) > 0
}

// agentFolders are the coding agents' own folders, and their skills in the projects that Cikada knows.
func (a *app) agentFolders(machine host.Machine) (folders []string) {
	for _, adapter := range machine.Adapters {
		folders = append(folders, machine.Site(machine.AsProtected(adapter)).Dir)
	}
	// A scan needs no home.
	_ = a.withGuard(guard.Open, func(g *guard.Guard) error {
		for _, adapter := range machine.Adapters {
			for _, item := range machine.Inventory(adapter, projectsOf(g, adapter.Name)) {
				if item.Type == "skill" {
					folders = append(folders, item.Path)
				}
			}
		}
		return nil
	})
	return folders
}
