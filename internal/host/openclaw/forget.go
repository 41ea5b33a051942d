package openclaw

import (
	"path/filepath"

	"cikada/internal/erase"
	"cikada/internal/guard"
	"cikada/internal/host/openclaw/install"
	"cikada/internal/host/openclaw/stores"
)

// Stores lists where an installation keeps copies of its workspaces' memories. Home is Cikada's.
func Stores(found install.Installation, home string, workspaces []string) guard.HostStores {
	host := guard.HostStores{Stores: stores.Copies(found, workspaces), NodeModules: []string{filepath.Join(home, "lancedb", "node_modules")},
		Tool: func(name, tool, argument string) erase.Store { return stores.Tool(found, name, tool, argument) }}
	for _, workspace := range workspaces {
		host.Skip = append(host.Skip, filepath.Join(workspace, "memory", ".dreams"), filepath.Join(workspace, ".openclaw-repair"))
	}
	for _, database := range stores.LanceDBs(found) {
		host.Stores = append(host.Stores, erase.LanceDB(database.Dir, append(host.NodeModules[:1:1], database.NodeModules...)))
		host.Skip = append(host.Skip, database.Dir)
	}
	return host
}
