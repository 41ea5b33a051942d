package stores

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/json5"
	"cikada/internal/realpath"
)

const pluginManifest = "openclaw.plugin.json"

type plugin struct {
	ID      string `json:"pluginId"`
	Dir     string `json:"rootDir"`
	Origin  string `json:"origin"`
	Version string `json:"packageVersion"`
	Enabled bool   `json:"enabled"`
	agent   string
}

func (p plugin) isBundled() bool { return p.Origin == "bundled" }

// plugins joins OpenClaw's own list, which is as old as the gateway's last start, with what is on disk now.
func (s site) plugins(ctx context.Context) ([]plugin, error) {
	registered, err := s.registeredPlugins(ctx)
	var plugins []plugin
	for _, p := range s.pluginsOnDisk() {
		if i := slices.IndexFunc(registered, func(r plugin) bool { return realpath.Resolve(r.Dir) == realpath.Resolve(p.Dir) }); i >= 0 {
			p.ID, p.Version, p.Enabled = registered[i].ID, registered[i].Version, registered[i].Enabled
		}
		plugins = append(plugins, p)
	}
	for _, r := range registered {
		if mayExist(r.Dir) && !slices.ContainsFunc(plugins, func(p plugin) bool { return realpath.Resolve(p.Dir) == realpath.Resolve(r.Dir) }) {
			plugins = append(plugins, r)
		}
	}
	for i, p := range plugins {
		if on, isSet := s.Plugins[p.ID]; isSet {
			plugins[i].Enabled = on
		}
	}
	return plugins, err
}

func (s site) registeredPlugins(ctx context.Context) (plugins []plugin, err error) {
	if !mayExist(s.stateDatabase().path) {
		return nil, nil
	}
	err = s.stateDatabase().read(ctx, func(c connection) error {
		if !c.has("config_machine_state") {
			return nil
		}
		return c.each(func(row []string) error { return json.Unmarshal([]byte(row[0]), &plugins) },
			"SELECT value_json -> '$.index.plugins' FROM config_machine_state WHERE state_key = 'plugins.installedIndex'")
	})
	return plugins, err
}

func (s site) pluginsOnDisk() (plugins []plugin) {
	add := func(path string, r root) {
		if dir := filepath.Dir(path); isFile(path) && isFile(filepath.Join(dir, pluginManifest)) {
			path = dir
		}
		isScript := isFile(path) && slices.Contains([]string{".js", ".mjs", ".cjs", ".ts"}, filepath.Ext(path))
		isPackage := isFile(filepath.Join(path, pluginManifest)) || isFile(filepath.Join(path, "package.json"))
		if (isScript || isPackage) && !slices.ContainsFunc(plugins, func(p plugin) bool { return p.Dir == path && p.agent == r.agent }) {
			plugins = append(plugins, plugin{ID: pluginID(path), Dir: path, Origin: r.source, Enabled: true, agent: r.agent})
		}
	}
	roots := append(s.workspaceRoots(".openclaw/extensions"), root{dir: filepath.Join(s.AssetDir, "extensions"), source: "global"})
	for _, path := range s.PluginPaths {
		before := len(plugins)
		if add(path, root{source: "config"}); len(plugins) == before {
			roots = append(roots, root{dir: path, source: "config"})
		}
	}
	for _, r := range roots {
		for _, path := range children(r.dir) {
			add(path, r)
		}
	}
	for _, project := range append(children(filepath.Join(s.AssetDir, "npm", "projects")), filepath.Join(s.AssetDir, "npm")) {
		packages := children(filepath.Join(project, "node_modules"))
		for _, scope := range withPrefix(filepath.Join(project, "node_modules", "@")) {
			packages = append(packages, children(scope)...)
		}
		for _, dir := range packages {
			if isFile(filepath.Join(dir, pluginManifest)) {
				add(dir, root{source: "npm"})
			}
		}
	}
	return plugins
}

// pluginID falls back to the name on disk.
func pluginID(path string) string {
	var id string
	if manifest := filepath.Join(path, pluginManifest); isFile(manifest) {
		data, _ := os.ReadFile(manifest)
		value, _ := json5.Decode(data)
		members, _ := value.(map[string]any)
		id, _ = members["id"].(string)
	}
	return cmp.Or(id, filepath.Base(path))
}

// packageDir finds OpenClaw's package, if need be through its bundled plugins.
func (s site) packageDir(plugins []plugin) string {
	if i := slices.IndexFunc(plugins, plugin.isBundled); i >= 0 {
		if dir, _, ok := strings.Cut(plugins[i].Dir, "/dist/extensions/"); ok {
			return dir
		}
	}
	return s.Package
}

func (v *inventory) addPlugins(plugins []plugin) {
	var bundledDir string
	var bundled, on int
	for _, p := range plugins {
		if !p.isBundled() {
			v.add(cik.Item{Dimension: cik.Capability, Type: "plugin", Name: p.ID, Agent: p.agent, Path: p.Dir}, p.Origin, p.Version, offIf(!p.Enabled))
			continue
		}
		bundledDir, bundled = filepath.Dir(p.Dir), bundled+1
		if p.Enabled {
			on++
		}
	}
	v.addBundled("plugin", bundledDir, bundled, fmt.Sprintf("%d switched on", on))
	for _, id := range slices.Sorted(maps.Keys(v.Plugins)) {
		if v.Plugins[id] && !slices.ContainsFunc(plugins, func(p plugin) bool { return p.ID == id }) {
			v.add(cik.Item{Dimension: cik.Capability, Type: "plugin", Name: id, Path: v.ConfigPath}, "switched on in the config")
		}
	}
}
