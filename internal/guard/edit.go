package guard

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"cikada/internal/entry"
	"cikada/internal/ledger"
	"cikada/internal/secret"
	"cikada/internal/state"
	"cikada/internal/text"
)

// Edited is what came of the owner's edit. ID is empty if nothing changed.
type Edited struct {
	ID   string `json:"id,omitempty"`
	File string `json:"file"`
	// Secrets counts those that the file now holds. They are the owner's to remove.
	Secrets int `json:"secrets"`
}

// Edit has the owner change a copy of a state file, and records that as their own act. The copy
// lies in Cikada's home, so that nothing the agent writes meanwhile can pass for theirs.
func (g *Guard) Edit(typed string, editor func(path string) error) (done Edited, err error) {
	var f file
	var copied []byte
	if err := g.synced(func(tx *ledger.Tx, s scene) (err error) {
		if f, err = s.findFile(tx, typed); err == nil && !state.IsFile(f.name) {
			err = fmt.Errorf("%s is no file, so it cannot be edited", text.Quote(typed))
		}
		copied = tx.Content(f.Path, f.name)
		return err
	}); err != nil {
		return done, err
	}
	done.File = f.Location(f.name)
	folder, err := os.MkdirTemp(g.Home, editFolder)
	if err != nil {
		return done, err
	}
	draft, keep := filepath.Join(folder, filepath.Base(f.name)), false
	defer func() {
		if !keep {
			os.RemoveAll(folder)
		}
	}()
	if err := os.WriteFile(draft, copied, 0o600); err != nil {
		return done, err
	}
	editorErr := editor(draft)
	edited, err := os.ReadFile(draft)
	if err != nil || bytes.Equal(edited, copied) {
		return done, cmp.Or(editorErr, err)
	}
	if err = cmp.Or(editorErr, state.CheckLimits(f.name, edited)); err == nil {
		err = g.synced(func(tx *ledger.Tx, _ scene) error {
			result, err := f.Edit(tx, f.name, copied, edited)
			if len(result.Changes) > 0 {
				done.ID = result.Changes[0]
			}
			return err
		})
	}
	if keep = err != nil; keep {
		return done, fmt.Errorf("%w\nthe file is unchanged, and your text is in %s", err, draft)
	}
	done.Secrets = len(secret.Find(entry.Decode(edited)))
	return done, nil
}

// editFolder starts the names of the folders that hold drafts.
const editFolder = "edit-"

func (g *Guard) drafts() []string { return withPrefix(filepath.Join(g.Home, editFolder)) }

// withPrefix stands in for a glob, which would misread a folder with brackets in its name.
func withPrefix(prefix string) (paths []string) {
	listed, _ := os.ReadDir(filepath.Dir(prefix))
	for _, found := range listed {
		if strings.HasPrefix(found.Name(), filepath.Base(prefix)) {
			paths = append(paths, filepath.Join(filepath.Dir(prefix), found.Name()))
		}
	}
	return paths
}
