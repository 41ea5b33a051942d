package install

import (
	"fmt"
	"slices"

	"cikada/internal/json5"
)

// site is a place in one file. With includes, several sites may make up one setting.
type site struct {
	file  *configFile
	path  []string
	value any
}

// sites returns the places where the setting at path is written, the one that counts most last.
func (c *config) sites(path []string) []site {
	return c.sitesInFile(c.path, path)
}

func (c *config) sitesInFile(name string, path []string) []site {
	// A config that was resolved has no file that fails to read or parse.
	file, _ := c.file(name)
	value, _ := json5.Decode(file.text)
	return c.sitesBelow(site{file: file, value: value}, path)
}

func (c *config) sitesBelow(here site, path []string) []site {
	var found []site
	members, _ := here.value.(map[string]any)
	if directive, ok := members[includeKey]; ok {
		included, _ := includedPaths(directive, here.file.path)
		for _, name := range included {
			found = append(found, c.sitesInFile(name, path)...)
		}
		if len(members) == 1 && len(included) > 0 {
			return found
		}
	}
	if len(path) == 0 {
		return append(found, here)
	}
	if member, ok := members[path[0]]; ok {
		found = append(found, c.sitesBelow(site{here.file, append(slices.Clip(here.path), path[0]), member}, path[1:])...)
	}
	return found
}

// home returns the place where the setting at path is written, or belongs if it is not.
func (c *config) home(path []string) site {
	for depth := len(path); ; depth-- {
		if sites := c.sites(path[:depth]); len(sites) > 0 {
			last := sites[len(sites)-1]
			return site{file: last.file, path: slices.Concat(last.path, path[depth:])}
		}
	}
}

func (c *config) set(path []string, value any) error {
	at := c.home(path)
	return c.edit(at.file, func(text []byte) ([]byte, error) { return json5.Set(text, at.path, value) })
}

func (c *config) append(path []string, value string) error {
	at := c.home(path)
	return c.edit(at.file, func(text []byte) ([]byte, error) { return json5.Append(text, at.path, value) })
}

// delete takes a setting out of every file. A file that holds nothing else is left with an empty object.
func (c *config) delete(path []string) error {
	for _, at := range c.sites(path) {
		if err := c.edit(at.file, func(text []byte) ([]byte, error) {
			if len(at.path) == 0 {
				return json5.Set(text, nil, map[string]any{})
			}
			return json5.Delete(text, at.path)
		}); err != nil {
			return err
		}
	}
	return nil
}

// remove takes the matching elements out of the list at path.
func (c *config) remove(path []string, matches func(string) bool) error {
	for _, at := range c.sites(path) {
		elements, _ := c.expand(at.value).([]any)
		for i, element := range slices.Backward(elements) {
			if !matches(setting{element}.text()) {
				continue
			}
			if err := c.edit(at.file, func(text []byte) ([]byte, error) { return json5.Remove(text, at.path, i) }); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *config) edit(file *configFile, change func([]byte) ([]byte, error)) error {
	text, err := change(file.text)
	if err != nil {
		return fmt.Errorf("cannot edit %s: %w\nMend the file, check it with `openclaw config validate`, and try again", file.path, err)
	}
	file.text = text
	return c.resolve()
}

func (c *config) editedFiles() []*configFile {
	return filter(c.files, func(file *configFile) bool { return !slices.Equal(file.stored, file.text) })
}

// snapshot differs after any edit.
func (c *config) snapshot() string {
	var texts []byte
	for _, file := range c.files {
		texts = append(texts, file.text...)
	}
	return string(texts)
}
