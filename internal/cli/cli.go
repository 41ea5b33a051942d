// Package cli is the command line: one file per command, and no policy.
package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"cikada/internal/bench/cell"
	"cikada/internal/bench/standin"
	"cikada/internal/guard"
	"cikada/internal/host/openclaw"
	"cikada/internal/host/openclaw/install"
)

const (
	// statusFound is the exit status of a check that found something.
	statusFound = 1
	// statusFailure is the exit status for wrong usage or a failure.
	statusFailure = 2
)

// exitStatus ends a command that has said all it has to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// app holds the flags that all commands share.
type app struct {
	json bool
	home string
}

// Main runs the program and returns its exit status.
func Main() int {
	cell.Main()
	standin.Main()
	a := new(app)
	root := a.root()
	if len(os.Args) > 1 && strings.HasPrefix(os.Args[1], cobra.ShellCompRequestCmd) {
		a.addCompletions(root)
	}
	if len(os.Args) > 1 && os.Args[1] == "--version" {
		root.SetArgs(append([]string{"version"}, os.Args[2:]...))
	}
	command, err := root.ExecuteC()
	if status, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return int(status)
	}
	if said := strings.TrimSpace(err.Error()); command == root && strings.HasPrefix(said, "unknown command") {
		err = usageError(root, errors.New(said))
	}
	fmt.Fprintln(os.Stderr, "cikada:", err)
	return statusFailure
}

// Commands returns the tree of commands, from which a release makes its manual pages.
func Commands() *cobra.Command { return new(app).root() }

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:           "cikada",
		Short:         "The agent may remember anything, and nothing it remembers gives it authority",
		Example:       "  cikada protect   # guard your agent\n  cikada doctor    # prove that it works\n  cikada review    # answer what waits for you",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.CompletionOptions.DisableDefaultCmd = true
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print one JSON value")
	root.PersistentFlags().StringVar(&a.home, "home", "", "Cikada's home (default $CIKADA_HOME, else ~/.cikada)")
	root.SetFlagErrorFunc(usageError)
	cobra.EnableCommandSorting = false
	addGroup(root, "Set up:", a.demo(), a.protect(), a.unprotect(), a.init(), a.track(), a.untrack(), a.status(), a.doctor(), a.selfTest(), a.completion(), a.version())
	addGroup(root, "Decide:", a.holds(), a.review(), a.ui(), a.approve(), a.reject(), a.why(), a.grant(), a.contact(), a.skills(), a.pause(), a.resume(), a.stale(), a.trust(), a.readmit())
	addGroup(root, "History:", a.log(), a.blame(), a.diff(), a.undo(), a.restore(), a.edit(), a.forget(), a.export(), a.verify(), a.backup(), a.recover())
	addGroup(root, "Audit:", a.scan(), a.rules(), a.explain(), a.bench())
	addGroup(root, "Guard:", a.sync(), a.watch(), a.lookout(), a.courier(), a.run(), a.redeem(), a.hook(), a.mcp(), a.vetInstall())
	root.SetHelpCommand(help())
	return root
}

// help differs from cobra's own in that it fails for a command that there is not.
func help() *cobra.Command {
	return &cobra.Command{
		Use:     "help [COMMAND]",
		Short:   "Show how a command is used",
		Example: "  cikada help grant add",
		GroupID: "Set up:",
		ValidArgsFunction: func(command *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
			if parent, _, err := command.Root().Find(args); err == nil {
				for _, child := range parent.Commands() {
					if child.IsAvailableCommand() {
						names = append(names, child.Name())
					}
				}
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(command *cobra.Command, words []string) error {
			topic, rest, err := command.Root().Find(words)
			if err != nil || len(rest) > 0 && topic.HasSubCommands() {
				return usageError(topic, fmt.Errorf("there is no command %q", strings.Join(words, " ")))
			}
			topic.InitDefaultHelpFlag()
			return topic.Help()
		},
	}
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}

func usageError(command *cobra.Command, problem error) error {
	return fmt.Errorf("%w\nsee `%s --help`", problem, command.CommandPath())
}

// wantArgs checks the number of arguments; a negative most means no limit.
func wantArgs(least, most int, what string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return usageError(command, fmt.Errorf("%s takes %s", strings.TrimPrefix(command.CommandPath(), "cikada "), what))
		}
		return nil
	}
}

var noArgs = wantArgs(0, 0, "no arguments")

// print gives a value as JSON, or its report as text.
func (a *app) print(value any, report string) error {
	if !a.json {
		_, err := fmt.Println(paint(os.Stdout, report, reportColours))
		return err
	}
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// locate finds Cikada's home and the host. A host config that cannot be read gives the
// default layout; protect and status report that.
func (a *app) locate() (setting guard.Setting, host install.Installation, err error) {
	if setting.UserHome, err = os.UserHomeDir(); err != nil {
		return setting, host, fmt.Errorf("cannot find the home folder: %w; set HOME", err)
	}
	if setting.Binary, err = os.Executable(); err != nil {
		return setting, host, err
	}
	setting.UserHome, _ = filepath.Abs(setting.UserHome)
	if setting.Home, err = filepath.Abs(cmp.Or(a.home, os.Getenv("CIKADA_HOME"), filepath.Join(setting.UserHome, ".cikada"))); err != nil {
		return setting, host, err
	}
	host, _ = install.Locate(os.Getenv)
	setting.Host = openclaw.Host(host)
	return setting, host, nil
}

// withGuard runs work with the home that open gives.
func (a *app) withGuard(open func(guard.Setting) (*guard.Guard, error), work func(*guard.Guard) error) error {
	setting, _, err := a.locate()
	if err != nil {
		return err
	}
	g, err := open(setting)
	if err != nil {
		return err
	}
	defer g.Close()
	return work(g)
}
