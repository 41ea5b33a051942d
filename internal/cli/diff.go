package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"cikada/internal/guard"
	"cikada/internal/text"
)

func (a *app) diff() *cobra.Command {
	var since string
	command := &cobra.Command{
		Use:     "diff [ID | FILE...]",
		Short:   "Show a change to the state files: the newest, a file's newest, or all since a time",
		Example: "  cikada diff\n  cikada diff --since 1d MEMORY.md",
		RunE: func(command *cobra.Command, args []string) error {
			if since == "" && len(args) > 1 {
				return usageError(command, errors.New("diff takes one id or file, or several files with --since"))
			}
			return a.showDiffs(func(g *guard.Guard) ([]guard.Diff, error) {
				if since != "" {
					return g.DiffSince(parsePoint(since, time.Now()), args)
				}
				return g.Diff(strings.Join(args, ""))
			})
		},
	}
	command.Flags().StringVar(&since, "since", "", whenHelp)
	return command
}

func (a *app) showDiffs(list func(*guard.Guard) ([]guard.Diff, error)) error {
	return a.withGuard(guard.Open, func(g *guard.Guard) error {
		diffs, err := list(g)
		if err != nil {
			return err
		}
		var lines []string
		for _, d := range diffs {
			if d.ID != "" {
				lines = append(lines, fmt.Sprintf("Change %s, %s, origin %s, in %s", d.ID, showTime(d.Time), d.Origin, text.Plain(d.Workspace)))
			}
			for line := range strings.Lines(d.Diff) {
				lines = append(lines, text.Plain(strings.TrimRight(line, "\r\n")))
			}
		}
		return a.print(diffs, cmp.Or(paint(os.Stdout, strings.Join(lines, "\n"), diffColours), "No state file has changed."))
	})
}
