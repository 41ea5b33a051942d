package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"cikada/internal/guard"
	"cikada/internal/text"
)

func (a *app) log() *cobra.Command {
	var limit int
	var since string
	command := &cobra.Command{
		Use:     "log [FILE]",
		Short:   "List what has happened, newest first",
		Example: "  cikada log MEMORY.md --since 3d",
		Args:    wantArgs(0, 1, "at most one file"),
		RunE: func(command *cobra.Command, args []string) error {
			from := parsePoint(since, time.Now())
			if from.ID != "" {
				return usageError(command, fmt.Errorf("%q is no time; give one like 2h, 3d or 2026-05-03", since))
			}
			if limit <= 0 {
				limit = -1
			}
			return a.withGuard(guard.Open, func(g *guard.Guard) error {
				records, err := g.Log(strings.Join(args, ""), from.Time, limit)
				if err != nil {
					return err
				}
				var lines []string
				for _, r := range records {
					summary := r.Summary
					if r.File != "" && r.Type != "change" {
						summary = strings.TrimSuffix(r.File+": "+summary, ": ")
					}
					line := fmt.Sprintf("%s  %-9s %-6s  %-10s  %s", showTime(r.Time), r.Type, r.ID, r.By.Origin, text.Plain(text.Short(summary, 200)))
					lines = append(lines, strings.TrimSpace(line))
				}
				return a.print(records, cmp.Or(strings.Join(lines, "\n"), "Nothing is recorded."))
			})
		},
	}
	command.Flags().IntVarP(&limit, "limit", "n", 50, "how many records to show; 0 is all")
	command.Flags().StringVar(&since, "since", "", "only records since a time or an age, such as 2026-05-03 or 3d")
	return command
}
