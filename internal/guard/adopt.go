package guard

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/state"
)

// checkWorkspace returns the real path of a folder that may be adopted.
func (g *Guard) checkWorkspace(path string) (string, error) {
	if !filepath.IsAbs(path) {
		return "", fmt.Errorf("the workspace must be an absolute path, not %q", path)
	}
	path = realpath.Resolve(path)
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return "", fmt.Errorf("the workspace %q is a file; give the folder that holds the agent's files", path)
	}
	if realpath.Within(path, realpath.Resolve(g.Home)) {
		return "", fmt.Errorf("the workspace %q lies in Cikada's home, which the agent must not reach; set CIKADA_HOME to another folder", path)
	}
	return path, nil
}

// Adoption is what a workspace held when it was adopted.
type Adoption struct {
	Workspace string          `json:"workspace"`
	Files     int             `json:"files"`
	Findings  []state.Finding `json:"findings"`
	// Known means that it was adopted before, and was left as the ledger has it.
	Known bool `json:"known"`
}

// Adopt accepts a workspace as it stands and changes no file. Adopting one again accepts
// nothing new, or repeating a set-up would let in whatever was planted since.
func (g *Guard) Adopt(workspace string) (adoption Adoption, err error) {
	if adoption.Workspace, err = g.checkWorkspace(workspace); err != nil {
		return adoption, err
	}
	err = g.ledger.Update(func(tx *ledger.Tx) error {
		adoption.Known = slices.Contains(tx.Workspaces(), adoption.Workspace)
		tx.AddWorkspace(adoption.Workspace)
		s := g.scene(tx.Workspaces())
		adopted := s.workspace(adoption.Workspace)
		adopted.Adopt(tx)
		adoption.Files, adoption.Findings = adopted.Inspect(tx)
		if !adoption.Known {
			adoption.Findings = append(adoption.Findings, s.adoptSkills(tx, adoption.Workspace)...)
		}
		return nil
	})
	return adoption, err
}
