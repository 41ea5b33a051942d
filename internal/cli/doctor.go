package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"cikada/internal/doctor"
	"cikada/internal/guard"
	"cikada/internal/host/openclaw"
	"cikada/internal/host/openclaw/install"
	"cikada/internal/text"
)

func (a *app) doctor() *cobra.Command {
	var patience time.Duration
	command := &cobra.Command{
		Use:       "doctor [CHECK...]",
		Short:     "Prove that the protection works, and say how to mend what does not",
		Example:   "  cikada doctor\n  cikada doctor plugin hooks --json\n  cikada doctor chat --wait 2m",
		ValidArgs: doctor.Names,
		Args: func(command *cobra.Command, names []string) error {
			for _, name := range names {
				if !slices.Contains(doctor.Names, name) {
					return usageError(command, fmt.Errorf("there is no check %s; use some of %s", text.Quote(name), strings.Join(doctor.Names, ", ")))
				}
			}
			if patience <= 0 {
				return usageError(command, errors.New("--wait must be above zero, such as 30s"))
			}
			return nil
		},
		RunE: func(command *cobra.Command, names []string) error {
			setting, host, err := a.locate()
			if err != nil {
				return err
			}
			results, failed := []doctor.Result{}, 0
			for _, check := range doctor.Checks(setting, protectedHosts(setting, host)) {
				if len(names) > 0 && !slices.Contains(names, check.Name) {
					continue
				}
				result := check.Run(command.Context(), patience)
				if results = append(results, result); result.Status == doctor.Failed {
					failed++
				}
				if !a.json {
					fmt.Println(paint(os.Stdout, result.Report(), doctorColours))
				}
			}
			for _, name := range names {
				if !slices.ContainsFunc(results, func(result doctor.Result) bool { return result.Name == name }) {
					return fmt.Errorf("no protected host has the check %s; run `cikada protect`", name)
				}
			}
			verdict := "\nAll is well."
			if failed > 0 {
				verdict = fmt.Sprintf("\n%d of %s failed.", failed, text.Count(len(results), "check"))
			}
			if err := a.print(map[string]any{"ok": failed == 0, "checks": results}, verdict); err != nil || failed == 0 {
				return err
			}
			return exitStatus(statusFound)
		},
	}
	command.Flags().DurationVar(&patience, "wait", 30*time.Second, "how long a check waits for the host or the webhook")
	return command
}

func protectedHosts(setting guard.Setting, host install.Installation) (hosts []doctor.Host) {
	if host.IsProtected() {
		hosts = append(hosts, openclaw.Checks(setting, host, pluginSettings(setting)))
	}
	machine := machineOf(setting)
	for _, adapter := range machine.Adapters {
		if !machine.IsProtected(adapter) {
			continue
		}
		var projects []string
		if g, err := guard.Open(setting); err == nil { // other checks name a home that cannot be opened
			projects = projectsOf(g, adapter.Name)
			g.Close()
		}
		hosts = append(hosts, machine.Checks(adapter, projects))
	}
	return hosts
}
