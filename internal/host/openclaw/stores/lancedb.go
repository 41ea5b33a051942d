package stores

import (
	"context"
	"path/filepath"
	"slices"

	"cikada/internal/host/openclaw/install"
	"cikada/internal/realpath"
)

// LanceDB is a local database of the memory-lancedb plugin.
type LanceDB = struct {
	Dir string
	// NodeModules are the folders that may hold the plugin's @lancedb/lancedb, the likeliest first.
	NodeModules []string
}

// LanceDBs returns the memory-lancedb plugin's databases: the configured one, and any that is left in a default place.
func LanceDBs(found install.Installation) (databases []LanceDB) {
	s := newSite(found, nil)
	plugins, _ := s.plugins(context.Background()) // those on disk are enough
	var packages, modules []string
	for _, p := range plugins {
		if p.ID == "memory-lancedb" {
			packages = append(packages, p.Dir)
		}
	}
	if dir := s.packageDir(plugins); dir != "" {
		packages = append(packages, filepath.Join(dir, "extensions", "memory-lancedb"))
	}
	for _, dir := range realPaths(packages) {
		// Node looks in each folder above the plugin.
		for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if path := filepath.Join(dir, "node_modules"); isDir(path) && !s.inWorkspace(path) {
				modules = append(modules, path)
			}
		}
	}
	for _, dir := range realPaths([]string{s.LanceDB, filepath.Join(s.Home, ".openclaw", "memory", "lancedb"), filepath.Join(s.StateDir, "memory", "lancedb")}) {
		if isDir(dir) {
			databases = append(databases, LanceDB{dir, realPaths(modules)})
		}
	}
	return databases
}

// inWorkspace keeps code that the agent may have written from being run by the eraser.
func (s site) inWorkspace(path string) bool {
	return slices.ContainsFunc(s.workspaces, func(workspace string) bool { return realpath.Within(realpath.Resolve(path), workspace) })
}
