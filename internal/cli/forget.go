package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cikada/internal/erase"
	"cikada/internal/guard"
	"cikada/internal/host/openclaw"
	"cikada/internal/text"
)

func (a *app) forget() *cobra.Command {
	var match string
	var yes bool
	command := &cobra.Command{
		Use:     "forget --match TEXT",
		Short:   "Erase the entries that hold a text, from the files and from every history that can be reached",
		Long:    "Erase the entries that hold a text, from the files and from every history that can be reached. This cannot be undone. Without --yes it shows them first.",
		Example: "  cikada forget --match \"Rua Nova 12\"\n  cikada forget --match - --yes < phrase.txt",
		Args:    wantArgs(0, 0, "its text after --match"),
		RunE: func(command *cobra.Command, _ []string) error {
			phrase, err := readPhrase(match)
			if err != nil {
				return usageError(command, err)
			}
			setting, host, err := a.locate()
			if err != nil {
				return err
			}
			stores := func(workspaces []string) guard.HostStores { return openclaw.Stores(host, setting.Home, workspaces) }
			return a.withGuard(guard.Open, func(g *guard.Guard) error {
				found, err := g.Forget(command.Context(), phrase, stores, yes)
				if !yes && !a.json && len(found.Reached) > 0 && hasTerminal() {
					fmt.Fprintln(os.Stderr, reportForgetting(found))
					if !ask("Erase this for good?") {
						return errors.Join(err, errors.New("nothing was erased"))
					}
					found, err = g.Forget(command.Context(), phrase, stores, true)
				}
				if err != nil && len(found.Reached)+len(found.Unreached) == 0 {
					return err
				}
				report := reportForgetting(found)
				if !found.Erased {
					report += "\nNothing was erased. Add --yes to erase."
				}
				return errors.Join(a.print(found, report), err)
			})
		},
	}
	command.Flags().StringVar(&match, "match", "", "the text, in any case and spacing; - reads it from standard input, which keeps it out of the shell's history")
	command.Flags().BoolVarP(&yes, "yes", "y", false, "erase without asking")
	return command
}

func readPhrase(match string) (erase.Phrase, error) {
	if match == "" {
		return erase.Phrase{}, errors.New("forget needs --match, with the text to erase")
	}
	if match == "-" {
		typed, err := io.ReadAll(io.LimitReader(os.Stdin, 1<<20))
		if err != nil {
			return erase.Phrase{}, err
		}
		match = strings.TrimSpace(string(typed))
	}
	return erase.NewPhrase(match)
}

func reportForgetting(found guard.Forgetting) string {
	var lines []string
	advised := map[string]bool{"": true}
	section := func(title string, copies []erase.Copy) {
		if len(copies) > 0 {
			lines = append(lines, title)
		}
		// Those with the same advice stand together.
		firstWith := func(c erase.Copy) int {
			return slices.IndexFunc(copies, func(other erase.Copy) bool { return other.Advice == c.Advice })
		}
		for _, c := range slices.SortedStableFunc(slices.Values(copies), func(a, b erase.Copy) int { return firstWith(a) - firstWith(b) }) {
			line := fmt.Sprintf("  %s: %s", text.Plain(c.Place), text.Plain(c.Path))
			if c.Count > 0 {
				line += fmt.Sprintf(" (%d)", c.Count)
			}
			if !advised[c.Advice] {
				line, advised[c.Advice] = line+"\n    "+text.Plain(c.Advice), true
			} else if c.Advice != "" {
				line += "; likewise"
			}
			lines = append(lines, line)
		}
	}
	if len(found.Entries) > 0 {
		lines = append(lines, "These entries hold the text:", reportEntries(found.Entries))
	}
	switch {
	case len(found.Reached) == 0:
		lines = append(lines, "The text is nowhere that Cikada can erase it.")
	case found.Erased:
		section("Erased from:", found.Reached)
	default:
		section("It would be erased from:", found.Reached)
	}
	section("Cikada cannot reach:", found.Unreached)
	return strings.Join(lines, "\n")
}
