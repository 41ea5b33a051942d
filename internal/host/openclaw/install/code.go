package install

import (
	"path/filepath"
	"slices"
	"strings"
)

var scriptExtensions = []string{".js", ".mjs", ".cjs", ".ts", ".py", ".rb", ".sh"}

// configuredCode returns the plugins, hooks and helper programs that the config has the gateway run.
func configuredCode(c *config) []string {
	code := c.paths("hooks", "internal", "load", "extraDirs")
	for _, path := range c.paths("plugins", "load", "paths") {
		// A plugin that is named by its entry file still loads the rest of its folder.
		if dir := filepath.Dir(path); isFile(path) && exists(filepath.Join(dir, manifestFile)) {
			path = dir
		}
		code = append(code, path)
	}
	c.root.walk(func(key string, member setting) {
		words := []string{member.text()}
		switch key {
		case "command", "cliPath", "executablePath":
		case "args":
			words = filter(member.texts(), func(arg string) bool { return slices.Contains(scriptExtensions, filepath.Ext(arg)) })
		default:
			return
		}
		for _, word := range filter(words, isRooted) {
			code = append(code, c.env.path(word))
		}
	})
	return code
}

func isRooted(path string) bool {
	return filepath.IsAbs(path) || strings.HasPrefix(path, "~/")
}

// programFiles returns OpenClaw's launcher and package, and the Node that runs them.
func programFiles(env environment) []string {
	files := []string{env.path(env.get("CIKADA_HOST_NODE"))}
	for _, launcher := range distinct([]string{env.path(env.get("CIKADA_HOST_ENTRY")), env.lookPath("openclaw")}) {
		files = append(files, launcher, packageFiles(realPath(launcher)), env.lookPath("node"))
	}
	return files
}

// program returns the words that start OpenClaw: as the running gateway was started, or else from the PATH.
func program(env environment) []string {
	if node, entry := env.path(env.get("CIKADA_HOST_NODE")), env.path(env.get("CIKADA_HOST_ENTRY")); node != "" && entry != "" {
		return []string{node, entry}
	}
	return distinct([]string{env.lookPath("openclaw")})
}

// packageFiles returns the folder that holds the package of an entry script with its dependencies, or "".
func packageFiles(entry string) string {
	dir := filepath.Dir(entry)
	for !exists(filepath.Join(dir, "openclaw.mjs")) || !exists(filepath.Join(dir, "package.json")) {
		if dir == filepath.Dir(dir) {
			return ""
		}
		dir = filepath.Dir(dir)
	}
	// A global npm package holds its own dependencies. Every other layout keeps them beside it.
	project, _, isDependency := strings.Cut(dir, "/node_modules/")
	if !isDependency || filepath.Base(project) == "lib" {
		return dir
	}
	return project + "/node_modules"
}

// templateDir returns the folder from which OpenClaw fills a new workspace, or "".
func templateDir(env environment) string {
	dir := packageDir(env)
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, "docs", "reference", "templates")
}
