package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"cikada/internal/guard"
	"cikada/internal/state"
	"cikada/internal/text"
)

func (a *app) blame() *cobra.Command {
	return &cobra.Command{
		Use:     "blame FILE",
		Short:   "Show where each entry of a state file came from",
		Example: "  cikada blame MEMORY.md",
		Args:    wantArgs(1, 1, "one file"),
		RunE: func(_ *cobra.Command, args []string) error {
			return a.showEntries("The file has no entries.", func(g *guard.Guard) ([]state.Entry, error) { return g.Blame(args[0]) })
		},
	}
}

func (a *app) showEntries(none string, list func(*guard.Guard) ([]state.Entry, error)) error {
	return a.withGuard(guard.Open, func(g *guard.Guard) error {
		entries, err := list(g)
		if err != nil {
			return err
		}
		return a.print(entries, cmp.Or(reportEntries(entries), none))
	})
}

// reportEntries gives each entry a line, and one more where there is more to say of its source.
func reportEntries(entries []state.Entry) string {
	var lines []string
	for _, e := range entries {
		place := text.Plain(e.File)
		if e.Line > 0 {
			place += fmt.Sprint(":", e.Line)
		}
		lines = append(lines, fmt.Sprintf("%s  %s  %-10s %-10s %s  %s", e.ID, showTime(e.Time), e.Origin, e.Kind, place, text.Quote(text.Short(e.Text, 120))))
		var more []string
		add := func(applies bool, words ...string) {
			if applies {
				more = append(more, strings.Join(words, " "))
			}
		}
		add(e.Untrusted, "untrusted")
		add(e.Standing == "approved", "approved by you")
		add(e.Reworded, "taken from an earlier entry")
		add(e.Conversation != "", "conversation", text.Quote(e.Conversation))
		add(e.Sender != "", "sender", text.Quote(e.Sender))
		add(len(e.Read) > 0, "after reading", text.List(e.Read, 5))
		if e.Expires != nil {
			add(e.Stale, "stale since", showTime(*e.Expires))
			add(!e.Stale, "stale from", showTime(*e.Expires))
		}
		if len(more) > 0 {
			lines = append(lines, "          "+strings.Join(append(more, "confidence "+e.Confidence), "; "))
		}
	}
	return strings.Join(lines, "\n")
}
