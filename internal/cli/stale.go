package cli

import (
	"github.com/spf13/cobra"

	"cikada/internal/guard"
	"cikada/internal/state"
)

func (a *app) stale() *cobra.Command {
	return &cobra.Command{
		Use:     "stale",
		Short:   "List the untrusted entries that are due for review",
		Example: "  cikada stale",
		Long:    "List the untrusted entries that are due for review. Keep one with `cikada trust ID`, or remove it with `cikada edit` or `cikada forget`.",
		Args:    noArgs,
		RunE: func(*cobra.Command, []string) error {
			return a.showEntries("Nothing is due for review.", (*guard.Guard).Stale)
		},
	}
}

func (a *app) trust() *cobra.Command {
	return &cobra.Command{
		Use:     "trust ID...",
		Short:   "Vouch for entries, or pin tasks",
		Example: "  cikada trust 4f0c2a91",
		Long:    "Vouch for entries, so that they are no longer marked as untrusted. Trusting a task pins it: a run that takes it up may write to the addresses in it.",
		Args:    wantArgs(1, -1, "the ids of entries, which `cikada blame FILE` and `cikada stale` show"),
		RunE: func(_ *cobra.Command, ids []string) error {
			return a.showEntries("", func(g *guard.Guard) ([]state.Entry, error) { return g.Trust(ids) })
		},
	}
}
