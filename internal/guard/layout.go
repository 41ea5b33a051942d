package guard

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"cikada/internal/cik"
	"cikada/internal/zone"
)

func (g *Guard) layout(adopted []string, folders map[string]cik.Folder) zone.Layout {
	host := g.Host
	if len(folders) > 0 {
		host.Hidden = slices.Concat(host.Hidden, g.lodgings())
	}
	return zone.Layout{Folders: folders, UserHome: g.UserHome, CikadaHome: g.Home, Binary: g.Binary, Host: host,
		Workspaces: slices.Concat(adopted, g.Host.Workspaces), Readable: g.config.Readable,
		Environ: os.Environ(), SSHAgent: os.Getenv("SSH_AUTH_SOCK"), Path: filepath.SplitList(os.Getenv("PATH"))}
}

// foreseenMap is the map of paths for a ledger that has adopted only the host's own workspaces.
// It serves once, since links may change.
type foreseenMap struct {
	layout zone.Layout
	made   chan *zone.Map
}

func mapMeanwhile(layout zone.Layout) *foreseenMap {
	foreseen := &foreseenMap{layout, make(chan *zone.Map, 1)}
	go func() {
		foreseen.made <- zone.New(layout)
		close(foreseen.made)
	}()
	return foreseen
}

func (g *Guard) zonesFor(adopted []string, folders map[string]cik.Folder) *zone.Map {
	if g.foreseen != nil {
		zones := <-g.foreseen.made
		if zones != nil && zones.HasWorkspaces(adopted) && reflect.DeepEqual(g.foreseen.layout, g.layout(nil, folders)) {
			return zones
		}
	}
	return zone.New(g.layout(adopted, folders))
}
