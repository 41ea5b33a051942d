package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"cikada/internal/guard"
	"cikada/internal/text"
)

func (a *app) edit() *cobra.Command {
	return &cobra.Command{
		Use:     "edit FILE",
		Short:   "Edit a state file in $VISUAL or $EDITOR, and record that as your own change",
		Example: "  cikada edit USER.md",
		Args:    wantArgs(1, 1, "one file"),
		RunE: func(_ *cobra.Command, args []string) error {
			return a.withGuard(guard.Open, func(g *guard.Guard) error {
				done, err := g.Edit(args[0], runEditor)
				if err != nil {
					return err
				}
				if done.Secrets > 0 {
					fmt.Fprintf(os.Stderr, "Warning: the file holds %s, which the agent will read.\n", text.Count(done.Secrets, "secret"))
				}
				if done.ID == "" {
					return a.print(done, "Nothing was changed.")
				}
				return a.print(done, fmt.Sprintf("Recorded as your change %s.", done.ID))
			})
		},
	}
}

// runEditor lets the shell read the setting, which may have options, as git does.
func runEditor(path string) error {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	if editor == "" && !hasTerminal() {
		return errors.New("there is no terminal for an editor; set EDITOR to a command that changes the file it is given")
	}
	command := exec.Command("/bin/sh", "-c", cmp.Or(editor, "vi")+` "$1"`, "editor", path)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stderr, os.Stderr
	if err := command.Run(); err != nil {
		return fmt.Errorf("the editor failed: %w; check VISUAL and EDITOR", err)
	}
	return nil
}
