package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cikada/internal/config"
	"cikada/internal/effect"
	"cikada/internal/guard"
	"cikada/internal/host/openclaw"
	"cikada/internal/host/openclaw/install"
	"cikada/internal/host/openclaw/plugin"
	"cikada/internal/selftest"
	"cikada/internal/text"
)

// protection is what protect or unprotect did.
type protection struct {
	Host       string           `json:"host"`
	Steps      []string         `json:"steps"`
	Warnings   []string         `json:"warnings"`
	Workspaces []guard.Adoption `json:"workspaces,omitempty"`
	*firstNight
}

func protectionOf(plan install.Plan) protection {
	return protection{Host: "openclaw", Steps: append([]string{}, plan.Steps...), Warnings: append([]string{}, plan.Warnings...)}
}

func pluginSettings(setting guard.Setting) install.Settings {
	return install.Settings{Binary: setting.Binary, Home: setting.Home, ReadOnlyTools: effect.ReadOnlyTools(), VetsInstalls: true}
}

func (a *app) protect() *cobra.Command {
	var yes, noSandbox bool
	var accept string
	var chosen choices
	command := &cobra.Command{
		Use:   "protect [openclaw]",
		Short: "Adopt the host's workspaces, propose grants for its jobs, and install the plugin",
		Args:  checkHost,
		RunE: func(command *cobra.Command, _ []string) error {
			settings, err := chosen.settings(command)
			if err != nil {
				return err
			}
			setting, host, err := a.locate()
			if err != nil {
				return err
			}
			if slices.ContainsFunc(strings.Split(filepath.Dir(setting.Binary), "/"), func(name string) bool { return strings.HasPrefix(name, "go-build") }) {
				return errors.New("`go run` makes a program that does not last, and the plugin needs one that does\nrun `go install ./cmd/cikada`, then `cikada protect`")
			}
			plan, err := host.PlanProtect(plugin.Files, pluginSettings(setting))
			if err != nil {
				return err
			}
			jobs, err := openclaw.WrappedJobs(setting, host)
			if err != nil {
				return err
			}
			done := protectionOf(plan)
			for _, job := range jobs.Pending() {
				step := "Run the command job %s under `cikada run`"
				if job.Unguarded != "" {
					step = "Put the command job %s back as it was"
				}
				done.Steps = append(done.Steps, fmt.Sprintf(step, text.Quote(job.Name)))
			}
			if noSandbox {
				settings["sandbox"] = "false"
				done.Warnings = append(done.Warnings, "Commands will run unconfined. Only their text is checked, so a script can do harm unseen and the agent could approve its own holds.")
			} else if err := needSandbox(setting); err != nil {
				return err
			}
			if len(settings) == 0 && len(plan.Steps) > 0 {
				fmt.Fprintln(os.Stderr, consent)
			}
			if err := confirm(done, yes); err != nil {
				return err
			}
			// The ledger comes first, since the gateway loads the plugin as soon as its config names it.
			if done.Workspaces, err = a.adopt(existing(host.Host.Workspaces), settings); err != nil {
				return err
			}
			if yes {
				accept = cmp.Or(accept, "none")
			}
			if done.firstNight, err = a.prepareNight(accept); err != nil {
				return err
			}
			if err := plan.Apply(); err != nil {
				return err
			}
			if len(jobs.Pending()) > 0 {
				fmt.Fprintln(os.Stderr, "Changing the command jobs; a running gateway may take a moment.")
			}
			if err := jobs.Wrap(); err != nil {
				done.Problems = append(done.Problems, "cannot wrap the command jobs: "+err.Error())
			}
			listed, _ := jobs.List() // what cannot be read is among the problems already
			done.Jobs = append(done.Jobs, listed...)
			warn(done.Problems)
			return a.print(done, strings.TrimSpace(reportAdoptions(done.Workspaces)+done.report()+
				"\nOpenClaw is protected. Send /cikada in your chat to check; if nothing answers, run `openclaw gateway restart`."))
		},
	}
	command.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask, and grant nothing but what --accept names")
	command.Flags().StringVar(&accept, "accept", "", "the proposals to grant: their keys with commas between, or all")
	chosen.addFlags(command)
	command.Flags().BoolVar(&noSandbox, "no-sandbox", false, "run commands unconfined, where there is no sandbox")
	return command
}

// needSandbox never lets protection be weaker than the owner knows.
func needSandbox(setting guard.Setting) error {
	settings, err := config.Load(setting.Home)
	if err != nil || !settings.Sandbox {
		return err
	}
	proof, err := selftest.Run(setting.Binary)
	if err == nil {
		err = proof.Failure()
	}
	if err != nil {
		return fmt.Errorf("%w\nnothing was changed; to guard memory and check commands by their text alone, add --no-sandbox", err)
	}
	fmt.Fprintln(os.Stderr, proof.Summary())
	return nil
}

// existing leaves out workspaces that the host has yet to make. They are adopted at their first run.
func existing(folders []string) []string {
	return slices.DeleteFunc(slices.Clone(folders), func(folder string) bool {
		_, err := os.Stat(folder)
		return err != nil
	})
}

// confirm shows what will change, and asks unless told not to.
func confirm(planned protection, yes bool) error {
	for _, step := range planned.Steps {
		fmt.Fprintln(os.Stderr, "-", text.Plain(step))
	}
	warn(planned.Warnings)
	if yes || len(planned.Steps) == 0 {
		return nil
	}
	if !hasTerminal() {
		return errors.New("nothing was changed, since there is no terminal to ask on\nadd --yes to make these changes")
	}
	if !ask("Make these changes?") {
		return errors.New("nothing was changed")
	}
	return nil
}

func warn(warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(os.Stderr, "Warning:", text.Plain(warning))
	}
}
