package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cikada/internal/audit"
	"cikada/internal/audit/finding"
	"cikada/internal/text"
)

func (a *app) rules() *cobra.Command {
	return &cobra.Command{
		Use:     "rules",
		Short:   "List what scan looks for",
		Example: "  cikada rules",
		Args:    noArgs,
		RunE: func(*cobra.Command, []string) error {
			var lines []string
			rules := audit.Rules()
			for i, rule := range rules {
				if i == 0 || rules[i-1].Category != rule.Category {
					lines = append(lines, fmt.Sprint(rule.Category, " ", rule.Category.Name()))
				}
				lines = append(lines, fmt.Sprintf("  %-28s %-8s %s", rule.ID, rule.Severity, rule.Title))
			}
			return a.print(rules, strings.Join(lines, "\n"))
		},
	}
}

func (a *app) explain() *cobra.Command {
	return &cobra.Command{
		Use:     "explain RULE",
		Short:   "Say what one of scan's rules means, and how to mend the flaw",
		Example: "  cikada explain hidden-instruction",
		Args:    wantArgs(1, 1, "a rule, which `cikada rules` lists"),
		RunE: func(_ *cobra.Command, args []string) error {
			rules := audit.Rules()
			i := slices.IndexFunc(rules, func(rule finding.Rule) bool { return strings.EqualFold(rule.ID, args[0]) })
			if i < 0 {
				return fmt.Errorf("there is no rule %s; `cikada rules` lists them", text.Quote(args[0]))
			}
			r := rules[i]
			return a.print(r, fmt.Sprintf("%s: %s\n%s %s · %s · usually %s\n\n%s\n\nImpact: %s\n\nRemedies:\n- %s",
				r.ID, r.Title, r.Category, r.Category.Name(), r.Dimension, r.Severity, r.About, r.Impact, strings.Join(r.Remediation, "\n- ")))
		},
	}
}
