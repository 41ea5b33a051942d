package cli

import (
	"github.com/spf13/cobra"

	"cikada/internal/guard"
	"cikada/internal/skill"
)

func (a *app) skills() *cobra.Command {
	list := func(*cobra.Command, []string) error {
		return a.withGuard(guard.Open, func(g *guard.Guard) error {
			skills, err := g.Skills()
			if err != nil {
				return err
			}
			return a.print(skills, guard.ReportSkills(skills))
		})
	}
	command := &cobra.Command{Use: "skills", Short: "See and change what each skill's scripts may do", Example: "  cikada skills list\n  cikada skills show weather", Args: wantArgs(0, 0, "list, show, pin, allow or revoke"), RunE: list}
	command.AddCommand(
		&cobra.Command{Use: "list", Short: "List the skills with their permissions", Example: "  cikada skills list", Args: noArgs, RunE: list},
		a.onSkill("show", "Show a skill's permissions, and what a waiting version changes", (*guard.Guard).Skill),
		a.onSkill("pin", "Accept a skill's newest version with the permissions that it asks for", (*guard.Guard).PinSkill),
		a.onPermissions("allow", "Give a skill more", (*guard.Guard).AllowSkill),
		a.onPermissions("revoke", "Take some permissions from a skill, or with no flag its pin", (*guard.Guard).RevokeSkill))
	return command
}

func (a *app) onSkill(verb, short string, act func(*guard.Guard, string) (guard.Skill, error)) *cobra.Command {
	return &cobra.Command{Use: verb + " NAME", Short: short, Example: "  cikada skills " + verb + " weather", Args: wantArgs(1, 1, "a skill's name or folder"), RunE: func(_ *cobra.Command, args []string) error {
		return a.withGuard(guard.Open, func(g *guard.Guard) error {
			shown, err := act(g, args[0])
			if err != nil {
				return err
			}
			return a.print(shown, shown.Report())
		})
	}}
}

func (a *app) onPermissions(verb, short string, act func(*guard.Guard, string, skill.Permissions) (guard.Skill, error)) *cobra.Command {
	var typed skill.Permissions
	command := a.onSkill(verb, short, func(g *guard.Guard, name string) (guard.Skill, error) { return act(g, name, typed) })
	command.Example += " --host api.example.com --read ~/notes"
	command.Flags().StringArrayVar(&typed.Read, "read", nil, "a file or folder to read")
	command.Flags().StringArrayVar(&typed.Write, "write", nil, "a file or folder to read, change and delete")
	command.Flags().StringSliceVar(&typed.Hosts, "host", nil, "a host to connect to, with its subdomains; * to fetch from any")
	command.Flags().StringSliceVar(&typed.Credentials, "credential", nil, "a key's variable, or a program with a login such as gh")
	return command
}
