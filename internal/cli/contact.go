package cli

import (
	"github.com/spf13/cobra"

	"cikada/internal/guard"
	"cikada/internal/text"
)

func (a *app) contact() *cobra.Command {
	list := func(*cobra.Command, []string) error {
		return a.withGuard(guard.Open, func(g *guard.Guard) error {
			contacts, err := g.Contacts()
			if err != nil {
				return err
			}
			return a.print(contacts, guard.ReportContacts(contacts...))
		})
	}
	add := func(_ *cobra.Command, args []string) error {
		return a.withGuard(guard.Open, func(g *guard.Guard) error {
			contact, err := g.AddContact(args[0], args[1:])
			if err != nil {
				return err
			}
			return a.print(contact, guard.ReportContacts(contact))
		})
	}
	remove := func(_ *cobra.Command, args []string) error {
		return a.withGuard(guard.Open, func(g *guard.Guard) error {
			if err := g.RemoveContact(args[0]); err != nil {
				return err
			}
			return a.print(map[string]string{"removed": args[0]}, text.Quote(args[0])+" now names nobody.")
		})
	}
	command := &cobra.Command{Use: "contact", Aliases: []string{"contacts"}, Short: "Say which address you mean by a name", Example: "  cikada contact add Anna a.berg@example.com\n  cikada contact list", Args: wantArgs(0, 0, "add, list or remove"), RunE: list}
	command.AddCommand(
		&cobra.Command{Use: "add NAME ADDRESS...", Short: "Have a name that you type stand for an address", Example: "  cikada contact add Anna a.berg@example.com", Args: wantArgs(2, -1, "a name and an address"), RunE: add},
		&cobra.Command{Use: "list", Short: "List the contacts", Example: "  cikada contact list", Args: noArgs, RunE: list},
		&cobra.Command{Use: "remove NAME", Short: "Remove a contact", Example: "  cikada contact remove Anna", Args: wantArgs(1, 1, "a name"), RunE: remove})
	return command
}
