package install

import (
	"fmt"
	"path/filepath"
	"slices"

	"cikada/internal/durable"
	"cikada/internal/json5"
)

const (
	includeKey      = "$include"
	maxIncludeDepth = 10
	maxConfig       = 4 << 20
)

// config is openclaw.json with the files that it includes. Edits change it in memory only.
type config struct {
	path  string
	files []*configFile
	// written holds the settings with includes merged in, and root holds them with variables replaced as well.
	written, root setting
	// env is baseEnv with the variables that the config itself sets.
	baseEnv, env environment
}

type configFile struct {
	path string
	// stored is what is on disk, and text is that with the edits made since.
	stored, text []byte
}

// resolve works out the settings from the text of the files. On failure it leaves them as they were.
func (c *config) resolve() error {
	merged, err := c.load(c.path, nil)
	if err != nil {
		return err
	}
	if _, ok := merged.(map[string]any); !ok {
		return fmt.Errorf("%s: the top level is not an object", c.path)
	}
	c.written = setting{merged}
	variables := map[string]string{}
	for _, block := range []setting{c.written.at("env", "vars"), c.written.at("env")} {
		for _, name := range block.keys() {
			if value := block.at(name).text(); value != "" && !variableReference().MatchString(value) {
				variables[name] = value
			}
		}
	}
	c.env = c.baseEnv.withFallbacks(variables)
	c.root = setting{c.expand(merged)}
	return nil
}

// file reads each file once.
func (c *config) file(path string) (*configFile, error) {
	if i := slices.IndexFunc(c.files, func(f *configFile) bool { return f.path == path }); i >= 0 {
		return c.files[i], nil
	}
	text, err := durable.ReadFile(path, maxConfig)
	file := &configFile{path: path, stored: text, text: text}
	c.files = append(c.files, file)
	return file, err
}

// load returns the value of a file, which the files in chain include one after the other.
func (c *config) load(path string, chain []string) (any, error) {
	if slices.Contains(chain, path) {
		return nil, fmt.Errorf("%s includes itself", path)
	}
	if len(chain) > maxIncludeDepth {
		return nil, fmt.Errorf("%s: includes are nested more than %d deep", path, maxIncludeDepth)
	}
	file, err := c.file(path)
	if err != nil {
		return nil, err
	}
	value, err := json5.Decode(file.text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c.mergeIncludes(value, append(slices.Clip(chain), path))
}

func (c *config) mergeIncludes(value any, chain []string) (_ any, err error) {
	switch value := value.(type) {
	case []any:
		for i := range value {
			if value[i], err = c.mergeIncludes(value[i], chain); err != nil {
				return nil, err
			}
		}
	case map[string]any:
		directive, includes := value[includeKey]
		delete(value, includeKey)
		for _, key := range (setting{value}).keys() {
			if value[key], err = c.mergeIncludes(value[key], chain); err != nil {
				return nil, err
			}
		}
		if includes {
			return c.include(directive, value, chain)
		}
	}
	return value, nil
}

// include merges the files that a directive names, and lays the directive's siblings over them.
func (c *config) include(directive any, siblings map[string]any, chain []string) (any, error) {
	paths, err := includedPaths(directive, chain[len(chain)-1])
	if err != nil {
		return nil, err
	}
	var merged any = map[string]any{}
	for _, path := range paths {
		included, err := c.load(path, chain)
		if err != nil {
			return nil, err
		}
		merged = merge(merged, included)
	}
	if len(siblings) == 0 {
		return merged, nil
	}
	return merge(merged, siblings), nil
}

func includedPaths(directive any, includer string) ([]string, error) {
	names, isList := directive.([]any)
	if !isList {
		names = []any{directive}
	}
	var paths []string
	for _, name := range names {
		path, ok := name.(string)
		if !ok {
			return nil, fmt.Errorf("%s: %s must be a path or a list of paths", includer, includeKey)
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(includer), path)
		}
		paths = append(paths, filepath.Clean(path))
	}
	return paths, nil
}

// merge joins lists, merges objects, and otherwise lets the later value win.
func merge(earlier, later any) any {
	switch earlier := earlier.(type) {
	case []any:
		if elements, ok := later.([]any); ok {
			return append(earlier, elements...)
		}
	case map[string]any:
		if members, ok := later.(map[string]any); ok {
			for key, member := range members {
				earlier[key] = merge(earlier[key], member)
			}
			return earlier
		}
	}
	return later
}

// expand returns a copy of value with the variables in its strings replaced.
func (c *config) expand(value any) any {
	switch value := value.(type) {
	case string:
		return c.env.expand(value)
	case []any:
		elements := make([]any, len(value))
		for i, element := range value {
			elements[i] = c.expand(element)
		}
		return elements
	case map[string]any:
		members := make(map[string]any, len(value))
		for key, member := range value {
			members[key] = c.expand(member)
		}
		return members
	}
	return value
}

// paths returns a list of paths, made absolute.
func (c *config) paths(key ...string) []string {
	paths := c.root.at(key...).texts()
	for i, path := range paths {
		paths[i] = c.env.path(path)
	}
	return paths
}
