package guard

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/config"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/state"
	"cikada/internal/text"
	"cikada/internal/zone"
)

// Track adds a file or folder to the settings and adopts it. One inside a workspace is guarded in every workspace.
func (g *Guard) Track(added config.State) (Adoption, error) {
	var workspace string
	if err := g.synced(func(_ *ledger.Tx, s scene) (err error) {
		if len(s.adopted) == 0 {
			return errors.New("there is no workspace yet; run `cikada protect` or `cikada init --workspace DIR` first")
		}
		if workspace, added.Path, err = s.placeOf(added.Path); err != nil {
			return err
		}
		return s.checkUntracked(added)
	}); err != nil {
		return Adoption{}, err
	}
	if !slices.ContainsFunc(g.config.State, func(known config.State) bool { return known.Path == added.Path }) {
		if err := config.AddState(g.Home, added); err != nil {
			return Adoption{}, err
		}
		g.config.State = append(g.config.State, added)
		if err := g.RecordAct("track", text.Quote(added.Path)); err != nil {
			return Adoption{}, err
		}
	}
	return g.Adopt(workspace)
}

// Untrack takes a file or folder, which need not exist any more, out of the settings. It returns the path that they had.
func (g *Guard) Untrack(typed string) (string, error) {
	workspaces, err := g.Workspaces()
	if err != nil {
		return "", err
	}
	path, _ := filepath.Abs(config.Expand(typed, g.UserHome))
	path = realpath.Resolve(path)
	var tracked []string
	for _, known := range g.config.State {
		place := filepath.Clean(config.Expand(known.Path, g.UserHome))
		isIn := func(workspace string) bool { return filepath.Join(workspace, place) == path }
		if place == filepath.Clean(typed) || filepath.IsAbs(place) && realpath.Resolve(place) == path || !filepath.IsAbs(place) && slices.ContainsFunc(workspaces, isIn) {
			if err := config.RemoveState(g.Home, known.Path); err != nil {
				return "", err
			}
			return known.Path, g.RecordAct("untrack", text.Quote(known.Path))
		}
		tracked = append(tracked, known.Path)
	}
	return "", fmt.Errorf("%s was not added by `cikada track`, which has added %s", text.Quote(typed), cmp.Or(text.List(tracked, len(tracked)), "nothing"))
}

// placeOf returns a path as the settings have it, with the workspace that it belongs to.
func (s scene) placeOf(typed string) (workspace, name string, err error) {
	path, _ := filepath.Abs(config.Expand(typed, s.UserHome))
	if _, err := os.Stat(path); err != nil && !filepath.IsAbs(typed) && len(s.adopted) == 1 {
		path = filepath.Join(s.adopted[0], typed)
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", "", fmt.Errorf("cannot track %q: %w; give a file or folder that exists", path, errors.Unwrap(err))
	}
	if path = realpath.Resolve(path); s.zones.At(path).Access != zone.Open || s.zones.Broad(path) {
		return "", "", fmt.Errorf("%q holds a whole workspace or is closed to the agent; give a file or folder in which it keeps notes", path)
	}
	if isBinary(path) {
		return "", "", fmt.Errorf("%q is no text, so it has no entries; give a file of Markdown, plain text or JSON", path)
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

// checkUntracked keeps a second description of a path from being ignored, or from weakening the host's.
func (s scene) checkUntracked(added config.State) error {
	example := added.Path
	if strings.HasSuffix(example, "/") {
		example += "note.md"
	}
	if hosts := (state.Workspace{Files: s.Host.State}); hosts.Tracks(example) && !hosts.Kind(example).Anywhere {
		return fmt.Errorf("%q is the host's own state, and is guarded already", added.Path)
	}
	for _, known := range s.config.State {
		if known.Dimension = cmp.Or(known.Dimension, cik.Knowledge); known.Path == added.Path && known != added {
			return fmt.Errorf("%q is tracked already, in another way; `cikada untrack` it first, or change it under [[state]] in %s", added.Path, config.Path(s.Home))
		}
	}
	return nil
}

// isBinary takes UTF-16, which is full of zeros, for text.
func isBinary(path string) bool {
	start, _ := readUpTo(path, 4096)
	return bytes.IndexByte(start, 0) >= 0 && !bytes.HasPrefix(start, []byte("\xff\xfe")) && !bytes.HasPrefix(start, []byte("\xfe\xff"))
}
