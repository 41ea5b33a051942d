package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"cikada/internal/config"
	"cikada/internal/effect"
	"cikada/internal/guard"
	"cikada/internal/host"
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
	return install.Settings{Binary: setting.Binary, Home: setting.Home, ReadOnlyTools: effect.ReadOnlyTools(), VetsInstalls: true,
		Build: plugin.Build(), Lookout: plugin.Lookout()}
}

// protectFlags are the owner's choices for every host.
type protectFlags struct {
	yes, noSandbox bool
	accept         string
	settings       map[string]string
	// prove tests the sandbox, once.
	prove func() error
}

func (a *app) protect() *cobra.Command {
	var flags protectFlags
	var chosen choices
	command := &cobra.Command{
		Use:     "protect [HOST]",
		Short:   "Guard one agent host, or each that is found: " + strings.Join(hostNames(), ", "),
		Example: "  cikada protect\n  cikada protect codex --yes",
		Args:    checkHost,
		RunE: func(command *cobra.Command, args []string) (err error) {
			if flags.settings, err = chosen.settings(command); err != nil {
				return err
			}
			setting, found, err := a.locate()
			if err != nil {
				return err
			}
			if slices.ContainsFunc(strings.Split(filepath.Dir(setting.Binary), "/"), func(name string) bool { return strings.HasPrefix(name, "go-build") }) {
				return errors.New("`go run` makes a program that does not last, and a host's hook needs one that does\nrun `go install ./cmd/cikada`, then `cikada protect`")
			}
			flags.prove = sync.OnceValue(func() error { return needSandbox(setting) })
			machine := machineOf(setting)
			if len(args) == 0 {
				args = hostsWhere(machine, a.hasOpenClaw(), func(adapter host.Adapter) bool { return isUsed(machine, adapter) })
			}
			if len(args) == 0 {
				return fmt.Errorf("no agent host was found in %s\nstart yours once (for OpenClaw, run `openclaw onboard`), or name it: %s", setting.UserHome, strings.Join(hostNames(), ", "))
			}
			return a.eachHost(args, func(name string) (protection, string, error) {
				if adapter, found := machine.Find(name); found {
					return a.protectAgent(machine, adapter, flags)
				}
				return a.protectOpenClaw(setting, found, flags)
			})
		},
	}
	command.Flags().BoolVarP(&flags.yes, "yes", "y", false, "do not ask, and grant nothing but what --accept names")
	command.Flags().StringVar(&flags.accept, "accept", "", "the proposals to grant: their keys with commas between, contacts, keys or all")
	chosen.addFlags(command)
	command.Flags().BoolVar(&flags.noSandbox, "no-sandbox", false, "run commands unconfined, where there is no sandbox")
	return command
}

// agree proves the sandbox, shows what will change, and asks.
func (f protectFlags) agree(planned *protection) error {
	if f.noSandbox {
		f.settings["sandbox"] = "false"
		planned.Warnings = append(planned.Warnings, "Commands will run unconfined. Only their text is checked, so a script can do harm unseen and the agent could approve its own holds.")
	} else if err := f.prove(); err != nil {
		return err
	}
	if len(f.settings) == 0 && len(planned.Steps) > 0 {
		fmt.Fprintln(os.Stderr, consent)
	}
	return confirm(*planned, f.yes)
}

func (a *app) protectAgent(machine host.Machine, adapter host.Adapter, flags protectFlags) (done protection, report string, err error) {
	plan, err := machine.PlanProtect(adapter)
	if err != nil {
		return done, "", err
	}
	done = protection{Host: adapter.Name, Steps: append([]string{}, plan.Steps...), Warnings: append([]string{}, plan.Warnings...)}
	if err := flags.agree(&done); err != nil {
		return done, "", err
	}
	// The ledger comes first, since a running host may call the hook as soon as its settings name it.
	if err := a.withGuard(guard.Create, func(g *guard.Guard) error {
		adoption, err := g.AdoptHome(machine.Agent(adapter))
		done.Workspaces = []guard.Adoption{adoption}
		return cmp.Or(err, config.Set(g.Home, flags.settings))
	}); err != nil {
		return done, "", err
	}
	return done, reportAdoptions(done.Workspaces) + "\n" + adapter.Title + " is protected from its next start, in any project. `cikada holds` shows what waits for you.", plan.Apply()
}

func (a *app) protectOpenClaw(setting guard.Setting, found install.Installation, flags protectFlags) (done protection, report string, err error) {
	plan, err := found.PlanProtect(plugin.Files, pluginSettings(setting))
	if err != nil {
		return done, "", err
	}
	jobs, err := openclaw.WrappedJobs(setting, found)
	if err != nil {
		return done, "", err
	}
	next := "Send /cikada in your chat to check; if nothing answers, run `openclaw gateway restart`."
	if found.IsProtected() && len(plan.Steps) > 0 {
		next = "A running gateway keeps the plugin that it has loaded, so run `openclaw gateway restart`."
	}
	done = protectionOf(plan)
	for _, job := range jobs.Pending() {
		step := "Run the command job %s under `cikada run`"
		if job.Unguarded != "" {
			step = "Put the command job %s back as it was"
		}
		done.Steps = append(done.Steps, fmt.Sprintf(step, text.Quote(job.Name)))
	}
	if err := flags.agree(&done); err != nil {
		return done, "", err
	}
	// The ledger comes first, since the gateway loads the plugin as soon as its config names it.
	if done.Workspaces, err = a.adopt(existing(found.Host.Workspaces), flags.settings); err != nil {
		return done, "", err
	}
	if flags.yes {
		flags.accept = cmp.Or(flags.accept, "none")
	}
	if done.firstNight, err = a.prepareNight(flags.accept); err != nil {
		return done, "", err
	}
	if err := plan.Apply(); err != nil {
		return done, "", err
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
	return done, strings.TrimSpace(reportAdoptions(done.Workspaces) + done.report() + "\nOpenClaw is protected. " + next), nil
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
