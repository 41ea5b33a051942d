package guard

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/config"
	"cikada/internal/erase"
	"cikada/internal/journal"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/state"
)

// Forgetting is where a text is, or was until it was erased.
type Forgetting struct {
	// Erased is false for a preview.
	Erased bool `json:"erased"`
	// Entries are those that hold it now. Only a preview shows them.
	Entries []state.Entry `json:"entries,omitempty"`
	Reached []erase.Copy  `json:"reached"`
	// Unreached copies stay, and each says what the owner can do.
	Unreached []erase.Copy `json:"unreached"`
}

// HostStores are the places where a host keeps copies of memories.
type HostStores struct {
	Stores []erase.Store
	// Skip are the folders that those stores cover.
	Skip []string
	// Tool is the store that one of the host's tools erases from, given the text as an argument.
	Tool func(name, tool, argument string) erase.Store
	// NodeModules may hold LanceDB's library. The agent can write none of them.
	NodeModules []string
}

// forgetting is one preview or erasure.
type forgetting struct {
	scene
	cleaner
	Forgetting
	failures []error
}

// Forget erases a phrase wherever it can be reached, or only finds it. It goes on past a place that
// fails, and returns all failures. The phrase is in no record, notice or error.
func (g *Guard) Forget(ctx context.Context, phrase erase.Phrase, host func(workspaces []string) HostStores, erasing bool) (Forgetting, error) {
	f := &forgetting{cleaner: cleaner{phrase}, Forgetting: Forgetting{Erased: erasing, Reached: []erase.Copy{}, Unreached: []erase.Copy{}}}
	if _, err := g.sync(true); err != nil {
		return f.Forgetting, err
	}
	if err := g.update(func(tx *ledger.Tx, s scene) error {
		f.scene = s
		f.findEntries(tx)
		return nil
	}); err != nil {
		return f.Forgetting, err
	}
	// The state files go first, or the host would index them again.
	if err := f.inLedger(g.ledger, "Cikada's ledger", ledger.Path(g.Home)); err != nil {
		return f.Forgetting, err
	}
	f.inBackups()
	f.inJournals(filepath.Join(g.Home, "journal"))
	for _, store := range f.stores(host(f.adopted)) {
		visit := store.Find
		if erasing {
			visit = store.Erase
		}
		copies, err := visit(ctx, phrase)
		f.add(err, copies...)
	}
	if erasing {
		f.Entries = nil
	}
	return f.Forgetting, errors.Join(f.failures...)
}

func (f *forgetting) add(failure error, copies ...erase.Copy) {
	f.failures = append(f.failures, failure)
	for _, found := range copies {
		if found.Advice != "" {
			f.Unreached = append(f.Unreached, found)
		} else {
			f.Reached = append(f.Reached, found)
		}
	}
}

func (f *forgetting) findEntries(tx *ledger.Tx) {
	for _, path := range f.adopted {
		w := f.workspace(path)
		_, unreachable := os.Stat(path)
		if unreachable != nil {
			f.add(nil, erase.Copy{Place: "a workspace", Path: path, Advice: "it cannot be reached; forget again when it is back"})
		}
		for _, name := range w.Known(tx) {
			found, content := erase.Copy{Place: "state file", Path: w.Location(name)}, tx.Content(path, name)
			if f.In(name) && state.IsFile(name) {
				f.add(nil, erase.Copy{Place: "a file's name", Path: found.Path, Count: 1, Advice: "rename the file; the history keeps the old name until retention ends"})
			}
			isStore := strings.HasPrefix(name, state.StorePrefix)
			if !isStore && !f.InData(content) {
				continue
			}
			matching := slices.DeleteFunc(w.Blame(tx, name), func(e state.Entry) bool { return !f.In(e.Text) })
			f.Entries, found.Count = append(f.Entries, matching...), max(len(matching), 1)
			if !isStore && w.HasHardLinks(name) {
				f.add(nil, erase.Copy{Place: "a hard link of a state file", Path: found.Path, Count: found.Count, Advice: "the file's other names keep the old text; edit or remove them yourself"})
			}
			if isStore && len(matching) > 0 {
				found.Place, found.Advice = "a tool's own store", "unless an erased store above is this one, add an [[eraser]] for it to "+config.Path(f.Home)
			}
			if isStore && len(matching) > 0 || !isStore && unreachable == nil {
				f.add(nil, found)
			}
		}
	}
}

func (f *forgetting) inLedger(l *ledger.Ledger, place, path string) error {
	found, update := erase.Copy{Place: place, Path: path}, l.Rehearse
	if f.Erased {
		update = l.Update
	}
	err := update(func(tx *ledger.Tx) error {
		found.Count = tx.Forget(f.cleaner)
		return nil
	})
	if err == nil && f.Erased && l == f.ledger {
		_, err = f.sync(false) // writes the cleaned files
	}
	if err == nil && f.Erased {
		err = l.Compact()
	}
	if err == nil && found.Count > 0 {
		f.add(nil, found)
	}
	return err
}

func (f *forgetting) inJournals(folder string) {
	listed, _ := os.ReadDir(folder) // there may be none
	found := erase.Copy{Place: "Cikada's saved files", Path: folder}
	for _, saved := range listed {
		if strings.HasPrefix(saved.Name(), ".") {
			continue
		}
		file := filepath.Join(folder, saved.Name())
		count, err := journal.Scrub(file, f.ledger.Box, !f.Erased, func(path string, content []byte) ([]byte, bool) {
			if !f.InData(content) {
				return nil, false
			}
			if !erase.IsText(content) {
				return nil, true
			}
			return f.Clean(filepath.Base(path), content), true
		})
		if found.Count += count; errors.Is(err, journal.ErrInUse) {
			f.add(nil, erase.Copy{Place: "the saved files of a running command", Path: file, Advice: "forget again when it has ended"})
		} else if err != nil {
			f.add(nil, erase.Copy{Place: "a change's saved files", Path: file, Advice: fmt.Sprintf("they could not be cleaned (%v); mend that, or remove the file", err)})
		}
	}
	if found.Count > 0 {
		f.add(nil, found)
	}
}

func (f *forgetting) stores(host HostStores) []erase.Store {
	var stores, histories []erase.Store
	var repos []string
	for _, path := range f.adopted {
		w := f.workspace(path)
		repos = append(repos, w.Repositories()...)
		stores = append(stores, erase.Folder(path, f.Clean, func(inner string) erase.Role { return f.roleOf(w, inner, host.Skip) }))
	}
	stores = append(stores, f.homeFolder())
	slices.Sort(repos)
	for _, repo := range slices.Compact(repos) {
		stores, histories = append(stores, erase.GitNotes(repo)), append(histories, erase.GitHistory(repo))
	}
	for _, eraser := range f.config.Erasers {
		switch {
		case eraser.LanceDB != "":
			stores = append(stores, erase.LanceDB(config.Expand(eraser.LanceDB, f.UserHome), host.NodeModules))
		case eraser.Tool != "":
			stores = append(stores, host.Tool(eraser.Name, eraser.Tool, eraser.Argument))
		default:
			stores = append(stores, erase.Command(eraser.Name, append([]string{config.Expand(eraser.Command[0], f.UserHome)}, eraser.Command[1:]...)))
		}
	}
	return slices.Concat(stores, host.Stores, histories)
}

// homeFolder is what is not sealed in Cikada's home: the drafts of edits, and what the owner keeps there.
func (f *forgetting) homeFolder() erase.Store {
	// Closing a descriptor of the ledger would drop SQLite's locks on it.
	skipped := []string{"ledger.db", "ledger.db-wal", "ledger.db-shm", "journal", "key", "head", "lock", "outbox", "lancedb", "backups", "damaged"}
	for _, path := range f.ledger.Backups() {
		skipped = append(skipped, strings.TrimPrefix(path, f.Home+"/"))
	}
	home := realpath.Resolve(f.Home)
	return erase.Folder(home, f.Clean, func(path string) erase.Role {
		switch name := strings.TrimPrefix(path, home+"/"); {
		case slices.Contains(skipped, name):
			return erase.Skipped
		case strings.HasPrefix(name, editFolder):
			return erase.Backup
		}
		return erase.Other
	})
}

// roleOf says what forgetting does with a path in a workspace.
func (f *forgetting) roleOf(w state.Workspace, path string, skip []string) erase.Role {
	switch {
	case slices.Contains(skip, path) || w.IsForeign(path) || !f.zones.At(path).Readable():
		return erase.Skipped
	case slices.ContainsFunc(f.Reached, func(found erase.Copy) bool { return found.Path == path }) && !f.Erased:
		return erase.Skipped
	case w.IsBackup(path):
		return erase.Backup
	}
	return erase.Other
}
