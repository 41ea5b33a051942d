package config

import (
	"fmt"
	"slices"

	"cikada/internal/cik"
)

// Privilege is what one kind of run may use unasked.
type Privilege struct {
	Operations []cik.Operation `toml:"operations"`
	// Roots are folders besides the run's workspace.
	Roots []string `toml:"roots"`
}

// Runs has the privileges of the runs that the owner does not begin.
type Runs struct {
	Unattended Privilege `toml:"unattended"`
	Child      Privilege `toml:"child"`
	Guest      Privilege `toml:"guest"`
	// Unwrapped are the ids of the host's command jobs that are left to run unguarded.
	Unwrapped []string `toml:"unwrapped"`
}

// Of returns the privilege of a role, with its default operations unless the owner lists some.
func (r Runs) Of(role cik.Role) Privilege {
	privilege, operations := r.Guest, []cik.Operation{cik.Reading, cik.Writing, cik.Commands, cik.Web, cik.Memory, cik.Messaging}
	switch role {
	case cik.UnattendedRun:
		privilege, operations = r.Unattended, append(operations, cik.Services, cik.Conversations, cik.Spawning, cik.Scheduling)
	case cik.ChildRun:
		privilege, operations = r.Child, append(operations, cik.Services, cik.Conversations, cik.Spawning)
	}
	if privilege.Operations == nil {
		privilege.Operations = operations
	}
	return privilege
}

func (r Runs) check() (setting string, err error) {
	for name, privilege := range map[string]Privilege{"unattended": r.Unattended, "child": r.Child, "guest": r.Guest} {
		for _, operation := range privilege.Operations {
			if !slices.Contains(cik.Operations, operation) {
				return "runs." + name + ".operations", fmt.Errorf("[runs.%s]: unknown operation %q: use some of %v", name, operation, cik.Operations)
			}
		}
		for _, root := range privilege.Roots {
			if !isRooted(root) {
				return "runs." + name + ".roots", fmt.Errorf("[runs.%s]: the root %q must start with / or ~/", name, root)
			}
		}
	}
	return "", nil
}
