package install

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"cikada/internal/durable"
	"cikada/internal/json5"
)

// Settings are what the plugin knows of Cikada. They are written as settings.json beside it.
type Settings struct {
	Binary        string   `json:"binary"`
	Home          string   `json:"home"`
	ReadOnlyTools []string `json:"readOnlyTools"`
	// Build tells one version of the plugin's files from another.
	Build string `json:"build,omitempty"`
	// Lookout is the hook that notices a gateway without the plugin, or nil.
	Lookout fs.FS `json:"-"`
	// VetsInstalls makes Binary the install policy too.
	VetsInstalls bool `json:"-"`
}

const (
	settingsFile = "settings.json"
	manifestFile = "openclaw.plugin.json"
)

// pluginFiles is the content of the plugin's folder, by relative path.
type pluginFiles map[string][]byte

func collectPluginFiles(plugin fs.FS, settings Settings) (pluginFiles, error) {
	if settings.ReadOnlyTools == nil {
		settings.ReadOnlyTools = []string{}
	}
	encoded, err := json.MarshalIndent(settings, "", "  ")
	if err != nil {
		return nil, err
	}
	files := pluginFiles{}
	err = fs.WalkDir(plugin, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = fs.ReadFile(plugin, name)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("cannot read the embedded plugin: %w", err)
	}
	files[settingsFile] = append(encoded, '\n')
	return files, nil
}

// compare returns the files that dir lacks or holds in another form, and the entries that must not stay in it.
// Those include links, and whatever others may write to, from which OpenClaw refuses to load.
func (files pluginFiles) compare(dir string) (outdated, unwanted []string) {
	names := slices.Sorted(maps.Keys(files))
	current := map[string]bool{}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry == nil {
			return nil
		}
		name, _ := filepath.Rel(dir, path)
		content, isWantedFile := files[name]
		isWantedFolder := name == "." || slices.ContainsFunc(names, func(file string) bool { return isInside(file, name) })
		info, err := entry.Info()
		isPrivate := err == nil && info.Mode()&0o022 == 0
		switch {
		case isPrivate && isWantedFolder && entry.IsDir():
		case isPrivate && isWantedFile && entry.Type().IsRegular():
			stored, err := os.ReadFile(path)
			current[name] = err == nil && bytes.Equal(stored, content)
		default:
			unwanted = append(unwanted, name)
			if entry.IsDir() {
				return fs.SkipDir
			}
		}
		return nil
	})
	return filter(names, func(name string) bool { return !current[name] }), unwanted
}

func (files pluginFiles) write(dir string, outdated, unwanted []string) error {
	for _, name := range unwanted {
		if err := removeDurably(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	for _, name := range outdated {
		path := filepath.Join(dir, name)
		if err := makeFolder(filepath.Dir(path)); err != nil {
			return err
		}
		if err := durable.WriteFile(path, files[name], 0o644); err != nil {
			return err
		}
	}
	return nil
}

// makeFolder ignores the umask, so that the gateway can read the plugin even if root installed it.
func makeFolder(dir string) error {
	if exists(dir) {
		return nil
	}
	if err := makeFolder(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	if err := os.Chmod(dir, 0o755); err != nil {
		return err
	}
	return durable.SyncDir(filepath.Dir(dir))
}

func removeDurably(path string) error {
	if err := os.RemoveAll(path); err != nil {
		return err
	}
	return durable.SyncDir(filepath.Dir(path))
}

// ownsPluginDir guards against emptying a folder of the owner's that merely has the same name.
func (i Installation) ownsPluginDir(c *config) bool {
	dir := i.PluginDir()
	if entries, err := os.ReadDir(dir); !exists(dir) || err == nil && len(entries) == 0 {
		return true
	}
	data, _ := os.ReadFile(filepath.Join(dir, manifestFile))
	manifest, _ := json5.Decode(data)
	return setting{manifest}.at("id").text() == pluginID || exists(i.recordPath()) || i.loadChange().isListed(c)
}
