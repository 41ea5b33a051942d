package guard

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/config"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/state"
	"cikada/internal/zone"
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
		adopted := g.scene(tx.Workspaces()).workspace(adoption.Workspace)
		adopted.Adopt(tx)
		adoption.Files, adoption.Findings = adopted.Inspect(tx)
		return nil
	})
	return adoption, err
}

// Track adds a file or folder to the settings and adopts it. One inside a workspace is guarded in every workspace.
func (g *Guard) Track(added config.State) (Adoption, error) {
	var workspace string
	if err := g.synced(func(_ *ledger.Tx, s scene) (err error) {
		if len(s.adopted) == 0 {
			return errors.New("there is no workspace yet; run `cikada protect` or `cikada init --workspace DIR` first")
		}
		workspace, added.Path, err = s.placeOf(added.Path)
		return err
	}); err != nil {
		return Adoption{}, err
	}
	if !slices.ContainsFunc(g.config.State, func(known config.State) bool { return known.Path == added.Path }) {
		if err := config.AddState(g.Home, added); err != nil {
			return Adoption{}, err
		}
		g.config.State = append(g.config.State, added)
	}
	return g.Adopt(workspace)
}

// placeOf returns a path as the settings have it, with the workspace that it belongs to.
func (s scene) placeOf(typed string) (workspace, name string, err error) {
	path, _ := filepath.Abs(config.Expand(typed, s.UserHome))
	if _, err := os.Stat(path); err != nil && !filepath.IsAbs(typed) && len(s.adopted) == 1 {
		path = filepath.Join(s.adopted[0], typed)
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", "", fmt.Errorf("cannot track that: %w; give a file or folder that exists", err)
	}
	if path = realpath.Resolve(path); s.zones.At(path).Access != zone.Open || s.zones.Broad(path) {
		return "", "", fmt.Errorf("%q holds a whole workspace or is closed to the agent; give a file or folder in which it keeps notes", path)
	}
	workspace, name = s.adopted[0], path
	for _, adopted := range s.adopted {
		if rest, inside := strings.CutPrefix(path, adopted+"/"); inside {
			workspace, name = adopted, rest
		}
	}
	if info.IsDir() {
		name += "/"
	}
	return workspace, name, nil
}
