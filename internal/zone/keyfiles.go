package zone

import (
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/realpath"
	"cikada/internal/secret"
)

// KeyPlace says whose keys a file would hold, if it held any. Only one of its fields is set.
type KeyPlace struct {
	Store *secret.Store
	// Tool is one that no store describes.
	Tool string
}

// KeyPlaceOf reports whether a file's keys, if it has any, are read as placeholders.
func (m *Map) KeyPlaceOf(path string) (KeyPlace, bool) {
	for root, store := range m.sharedStores() {
		if realpath.Within(path, root) {
			return KeyPlace{Store: store}, !m.At(path).Masked && !m.isOpened(path)
		}
	}
	if rule := m.At(path); rule.Access == Credential {
		return KeyPlace{Store: rule.Store}, rule.Store.Lending == secret.Masked
	}
	tool, _, ok := m.toolOf(path)
	return KeyPlace{Tool: tool}, ok && secret.MayBeSettings(path)
}

// MayHoldKeyFiles reports whether a folder is a tool's, or on the way to a store that any program reads.
func (m *Map) MayHoldKeyFiles(folder string) bool {
	for root := range m.sharedStores() {
		if realpath.Overlap(root, folder) {
			return true
		}
	}
	_, depth, ok := m.toolOf(folder)
	return ok && depth < secret.ToolDepth || realpath.Within(m.home+"/.local/state", folder)
}

func (m *Map) toolOf(path string) (tool string, depth int, ok bool) {
	below, inHome := strings.CutPrefix(path, m.home+"/")
	if rest, moved := strings.CutPrefix(path, m.configHome+"/"); moved {
		below, inHome = ".config/"+rest, true
	}
	if !inHome {
		return "", 0, false
	}
	if tool, depth, ok = secret.ToolOf(below); !ok {
		return "", 0, false
	}
	// A workspace and the host's folders have rules of their own.
	rule := m.At(path)
	isPlain := rule.Path == "/" || rule.Access == RunsLater && !rule.Masked
	isProjects := slices.ContainsFunc(m.workspaces, func(root string) bool { return realpath.Within(path, root) && !realpath.Within(m.home, root) })
	return tool, depth, isPlain && !isProjects && m.Worth(path) != Cache && !m.isOpened(path)
}

func (m *Map) isOpened(path string) bool {
	return slices.ContainsFunc(m.opened, func(root string) bool { return realpath.Within(path, root) })
}

// ToolFolders are where a program of some name would keep its settings, if the path is that of one on the PATH.
func (m *Map) ToolFolders(program string) (folders []string) {
	if !slices.Contains(m.programFolders, filepath.Dir(program)) {
		return nil
	}
	for _, below := range secret.FoldersOf(filepath.Base(program)) {
		if rest, isConfig := strings.CutPrefix(below, ".config/"); isConfig {
			folders = append(folders, filepath.Join(m.configHome, rest))
		}
		folders = append(folders, filepath.Join(m.home, below))
	}
	return folders
}

func resolveShared(stores []secret.Store) map[string]*secret.Store {
	shared, links := map[string]*secret.Store{}, realpath.Links{}
	for i, store := range stores {
		for _, path := range store.Paths {
			if store.Lending == secret.Shared {
				shared[links.Resolve(path)] = &stores[i]
			}
		}
	}
	return shared
}
