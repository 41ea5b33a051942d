package cli

import (
	"errors"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"cikada/internal/guard"
)

func (a *app) approve() *cobra.Command {
	return a.decide("approve", "Carry out what a hold shows, once; and make a grant or a contact of it",
		"  cikada approve k3x7ab p2m4qd\n  cikada approve k3x7ab always\n  cikada approve k3x7ab as Anna", (*guard.Guard).Approve)
}

func (a *app) reject() *cobra.Command {
	return a.decide("reject", "Refuse what a hold shows; and remove the entry behind it",
		"  cikada reject k3x7ab p2m4qd\n  cikada reject k3x7ab remove", (*guard.Guard).Reject)
}

// decide goes on past a hold that fails, and reports all failures at the end.
func (a *app) decide(verb, short, example string, decide func(*guard.Guard, string, guard.Choice) (guard.Decision, error)) *cobra.Command {
	return &cobra.Command{
		Use:     verb + " ID... " + map[string]string{"approve": "[always] [bind] [as NAME]", "reject": "[remove]"}[verb],
		Short:   short,
		Example: example,
		Args:    wantArgs(1, -1, "the ids of holds, which `cikada holds` lists"),
		RunE: func(command *cobra.Command, words []string) error {
			ids, choice, err := guard.ParseAnswer(verb == "approve", words)
			if err != nil {
				return usageError(command, err)
			}
			return a.withGuard(guard.Open, func(g *guard.Guard) error {
				decisions := []guard.Decision{}
				var reports []string
				var failures error
				for _, id := range ids {
					decision, err := decide(g, id, choice)
					if failures = errors.Join(failures, err); err == nil || len(decision.Lines) > 0 {
						decisions, reports = append(decisions, decision), append(reports, decision.Report(math.MaxInt))
					}
				}
				if len(decisions) == 0 {
					return failures
				}
				return errors.Join(a.print(decisions, strings.Join(reports, "\n")), failures)
			})
		},
	}
}
