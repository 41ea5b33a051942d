package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"cikada/internal/cik"
	"cikada/internal/guard"
	"cikada/internal/text"
)

func (a *app) grant() *cobra.Command {
	list := func(*cobra.Command, []string) error {
		return a.withGuard(guard.Open, func(g *guard.Guard) error {
			grants, err := g.Grants()
			if err != nil {
				return err
			}
			return a.print(grants, guard.ReportGrants(grants))
		})
	}
	command := &cobra.Command{Use: "grant", Aliases: []string{"grants"}, SuggestFor: []string{"revoke", "allow"}, Short: "Give, list and revoke standing permissions", Example: "  cikada grant list\n  cikada grant add send --to anna@example.com", Args: wantArgs(0, 0, "add, list, revoke or suggest"), RunE: list}
	command.AddCommand(a.grantAdd(), &cobra.Command{Use: "list", Short: "List the grants and how much of each is used", Example: "  cikada grant list", Args: noArgs, RunE: list},
		a.grantRevoke(), a.grantSuggest())
	return command
}

// grantFlags are a grant as it is typed.
type grantFlags struct {
	targets, who                         []string
	verb, amount, currency, per, expires string
	count                                int
}

func (a *app) grantAdd() *cobra.Command {
	var typed grantFlags
	command := &cobra.Command{
		Use:   "add send|pay|delete|share|schedule|reach|use|access|unconfined [TARGET...]",
		Short: "Let an effect happen unasked",
		Example: `  cikada grant add send --to anna@example.com --who cron
  cikada grant add pay --to stripe --verb refund --amount "50 EUR" --per day --expires 30d
  cikada grant add delete --to ~/Downloads
  cikada grant add reach --to 192.168.1.0/24
  cikada grant add use --to browser --who job:daily-prices`,
		Args: wantArgs(1, -1, "an effect, such as send or pay"),
		RunE: func(command *cobra.Command, args []string) error {
			typed.targets = append(typed.targets, args[1:]...)
			grant, err := typed.parse(cik.EffectKind(strings.ToLower(args[0])), time.Now())
			if err == nil && command.Flags().Changed("count") && typed.count <= 0 {
				err = errors.New("--count must be above zero; leave it out for no bound")
			}
			if err != nil {
				return usageError(command, err)
			}
			return a.withGuard(guard.Open, func(g *guard.Guard) error {
				added, err := g.AddGrant(grant)
				if err != nil {
					return err
				}
				warn(namesAmong(added.Grant))
				return a.print(added, "Grant "+added.ID+": "+added.Summary+".")
			})
		},
	}
	flags := command.Flags()
	flags.StringSliceVar(&typed.targets, "to", nil, "addresses, hosts, services, folders, operations or programs; *@example.com, *.example.com or '*'")
	flags.StringVar(&typed.verb, "verb", "", "only this act, such as refund or trash; read for access")
	flags.StringVar(&typed.amount, "amount", "", `the most to pay within the window, such as "50 EUR"`)
	flags.StringVar(&typed.currency, "currency", "", "the amount's currency, if the amount does not say")
	flags.IntVar(&typed.count, "count", 0, "the most times within the window, in place of the usual limits")
	flags.StringVar(&typed.per, "per", "", "the window: hour, day, week, month, or a length such as 3d (default day)")
	flags.StringVar(&typed.expires, "expires", "", "a date, or a length such as 30d (default never)")
	flags.StringSliceVar(&typed.who, "who", []string{"owner", "unattended", "child"}, "who may use it: owner, unattended, cron, heartbeat, job:ID, child, guest")
	return command
}

// namesAmong warns of recipients that look like a person's name, which no message is addressed to.
func namesAmong(grant cik.Grant) (warnings []string) {
	for _, target := range grant.Targets {
		if grant.Effect == cik.Send && firstName().MatchString(target) {
			warnings = append(warnings, text.Quote(target)+" is taken as an address, not as a contact's name; for a person, grant their address")
		}
	}
	return warnings
}

var firstName = text.Pattern(`^\p{Lu}\p{Ll}+$`)

func (f grantFlags) parse(effect cik.EffectKind, now time.Time) (grant cik.Grant, err error) {
	grant = cik.Grant{Effect: effect, Verb: strings.ToLower(f.verb), Targets: f.targets, Count: f.count}
	for _, role := range f.who {
		grant.Who = append(grant.Who, cik.Role(strings.TrimSpace(role)))
	}
	if f.amount != "" {
		if grant.Amount, grant.Currency, err = parseAmount(f.amount + " " + f.currency); err != nil {
			return grant, err
		}
	}
	if f.per == "" && (grant.Amount > 0 || grant.Count > 0) {
		f.per = "day"
	}
	window, isLength := parseLength(f.per)
	if grant.Window = cik.Seconds(window.Seconds()); f.per != "" && !isLength {
		return grant, fmt.Errorf("%q is no window; give hour, day, week, month or a length such as 3d", f.per)
	}
	if life, isLength := parseLength(f.expires); isLength {
		grant.Expires = now.Add(life).Truncate(time.Second)
	} else if grant.Expires = parsePoint(f.expires, now).Time; f.expires != "" && grant.Expires.IsZero() {
		return grant, fmt.Errorf("%q is no expiry; give a date such as 2027-01-31, or a length such as 30d", f.expires)
	}
	return grant, nil
}

func (a *app) grantRevoke() *cobra.Command {
	return &cobra.Command{
		Use:     "revoke ID...",
		Short:   "End grants at once",
		Example: "  cikada grant revoke k3x7ab",
		Args:    wantArgs(1, -1, "the ids of grants, which `cikada grant list` shows"),
		RunE: func(_ *cobra.Command, ids []string) error {
			return a.withGuard(guard.Open, func(g *guard.Guard) (failures error) {
				var revoked []string
				for _, id := range ids {
					if err := g.Revoke(id); err != nil {
						failures = errors.Join(failures, err)
					} else {
						revoked = append(revoked, strings.ToLower(id))
					}
				}
				if len(revoked) == 0 {
					return failures
				}
				return errors.Join(a.print(map[string]any{"revoked": revoked}, "Revoked: "+strings.Join(revoked, ", ")+"."), failures)
			})
		},
	}
}

func (a *app) grantSuggest() *cobra.Command {
	var accept string
	command := &cobra.Command{
		Use:     "suggest",
		Short:   "Propose grants, contacts and key bindings from your approvals, jobs, notes and skills",
		Example: "  cikada grant suggest\n  cikada grant suggest --accept all",
		Args:    noArgs,
		RunE: func(*cobra.Command, []string) error {
			return a.withGuard(guard.Open, func(g *guard.Guard) error {
				habits, err := g.Suggest()
				if err != nil {
					return err
				}
				forecast, problems, err := a.foresee(g)
				if err != nil {
					return err
				}
				warn(problems)
				list, err := a.offer(g, append(habits, forecast.Proposals...), accept)
				if err != nil {
					return err
				}
				list = slices.DeleteFunc(list, func(line offered) bool { return line.InForce })
				return a.print(list, list.report())
			})
		},
	}
	command.Flags().StringVar(&accept, "accept", "", "the proposals to grant: their keys with commas between, contacts, keys or all")
	return command
}
