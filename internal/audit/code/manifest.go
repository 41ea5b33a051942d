package code

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"cikada/internal/audit/code/flow"
	"cikada/internal/audit/code/judge"
	"cikada/internal/audit/target"
)

const (
	maxManifest      = 512 << 10
	maxManifestDepth = 12
)

// readManifest reads a file that lists dependencies, hooks or jobs.
func readManifest(r *flow.Reader, t *target.Target, at judge.Site) {
	name, text := strings.ToLower(path.Base(at.File.Path)), at.File.Text
	switch {
	case strings.HasSuffix(name, ".txt") && judge.Mentions(name, "requirements|constraints"):
		readRequirements(r, at)
	case judge.Listed(".npmrc .yarnrc .yarnrc.yml pip.conf pip.ini uv.toml", name):
		r.IndexSettings(at, text)
	case name == "pyproject.toml" || name == "pipfile":
		readProject(r, at, text)
	case at.File.Language == target.Python:
		if _, rest, ok := strings.Cut(text, "# /// script\n"); ok {
			block, _, _ := strings.Cut(rest, "# ///")
			readProject(r, at, strings.ReplaceAll("\n"+block, "\n#", "\n"))
		}
		if name == "setup.py" && judge.Mentions(text, "setuptools|distutils") {
			readSetup(r, at)
		}
	case at.File.Language == target.JSON:
		readJSON(r, t, at, name)
	case at.File.Language == target.YAML || at.File.Language == target.TOML || name == "makefile" || name == "dockerfile":
		readRecipes(r, t, at, name)
	}
}

// near moves a site to the first mention of a text in its file.
func near(at judge.Site, text string) judge.Site {
	at.Offset = max(0, strings.Index(at.File.Text[:min(len(at.File.Text), maxManifest)], text))
	return at
}

// readSetup reads the dependencies in setup.py, and the first line on which it runs or fetches something.
func readSetup(r *flow.Reader, at judge.Site) {
	_, requires, _ := strings.Cut(at.File.Text, "install_requires")
	requires, _, _ = strings.Cut(requires[:min(len(requires), 8<<10)], "]")
	for i, spec := range strings.Split(strings.ReplaceAll(requires, "'", `"`), `"`) {
		if i%2 == 1 {
			r.Depend(near(at, spec), judge.PyPI, spec)
		}
	}
	for line := range strings.Lines(at.File.Text) {
		if judge.Mentions(line, "os.system(|subprocess.|urlopen(|urlretrieve(|requests.get(|requests.post(") {
			r.InstallScript(at, "setup.py", strings.TrimSpace(line))
			return
		}
		at.Offset += len(line)
	}
}

func readRequirements(r *flow.Reader, at judge.Site) {
	for line := range strings.Lines(at.File.Text) {
		spec, _, _ := strings.Cut(" "+line, " #")
		if spec = strings.TrimPrefix(strings.TrimSpace(spec), "-e "); strings.HasPrefix(spec, "-") {
			r.IndexSettings(at, strings.Replace(strings.Replace(spec, "-i ", "index ", 1), "-f ", "index ", 1))
		} else {
			r.Depend(at, judge.PyPI, spec)
		}
		at.Offset += len(line)
	}
}

// readProject reads pyproject.toml, a Pipfile or a script's inline metadata.
func readProject(r *flow.Reader, at judge.Site, text string) {
	var project map[string]any
	if len(text) > maxManifest || strings.Count(text, "[")+strings.Count(text, "{") > 5000 || toml.Unmarshal([]byte(text), &project) != nil {
		r.Skip(at.File, "its dependencies do not parse as TOML")
		return
	}
	walk(project, "", 0, func(keys string, v any) {
		isDependency := judge.Mentions(keys, "dependenc|packages.|.requires.|.sources.")
		switch v := v.(type) {
		case string:
			key := path.Ext(strings.TrimSuffix(keys, "."))
			switch {
			case judge.Mentions(keys, "index|.source.") && strings.HasPrefix(v, "http"):
				r.Index(near(at, v), v)
			case isDependency && strings.HasSuffix(keys, "."):
				r.Depend(near(at, v), judge.PyPI, v)
			case isDependency && key != "" && !judge.Listed(".git .url .version .branch .path .index", key):
				r.Depend(near(at, key[1:]), judge.PyPI, key[1:])
			}
		case map[string]any:
			if address := stringOf(v["git"]) + stringOf(v["url"]); isDependency && address != "" && v["rev"] == nil && v["tag"] == nil {
				r.Source(near(at, address), address)
			}
		}
	})
}

// walk visits every value with the keys that lead to it, each after a dot. An item of a list has an empty key.
func walk(v any, keys string, depth int, visit func(keys string, v any)) {
	if visit(keys, v); depth >= maxManifestDepth {
		return
	}
	switch v := v.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			walk(v[key], keys+"."+key[:min(len(key), 100)], depth+1, visit)
		}
	case []any:
		for _, item := range v {
			walk(item, keys+".", depth+1, visit)
		}
	}
}

func stringOf(v any) string {
	text, _ := v.(string)
	return text
}

// readFrontMatter reads the installers and hooks that a skill declares.
func readFrontMatter(r *flow.Reader, t *target.Target) {
	if len(t.Files) == 0 {
		return
	}
	start := judge.Site{File: t.Files[0]}
	walk(t.Meta, "", 0, func(keys string, v any) {
		step, isStep := v.(map[string]any)
		if command, ok := v.(string); ok && (strings.Contains(keys, ".install") || strings.HasPrefix(keys, ".hooks")) &&
			judge.Listed(".command .cmd .script .run .install .postinstall", path.Ext(strings.TrimSuffix(keys, "."))) {
			r.Snippet(near(start, command[:min(len(command), 30)]), target.Shell, command)
		}
		if !isStep || !strings.HasSuffix(keys, ".install.") {
			return
		}
		name, address := stringOf(step["package"]), stringOf(step["url"])
		switch stringOf(step["kind"]) {
		case "node", "npm":
			r.Depend(near(start, name), judge.NPM, name)
		case "uv", "pip", "pipx":
			r.Depend(near(start, name), judge.PyPI, name)
		case "download":
			if step["sha256"] == nil && address != "" {
				r.Source(near(start, address), address)
			}
		}
	})
}
