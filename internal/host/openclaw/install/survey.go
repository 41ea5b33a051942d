package install

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"
)

// Survey is what the config says of the places where OpenClaw keeps things. It has more than a hook needs.
type Survey struct {
	Agents []Agent
	// Home is the account's home, and AssetDir holds the managed skills, hooks and plugins.
	Home, AssetDir string
	// Package is the folder of OpenClaw's own package, or "" if it is not on the PATH.
	Package string
	// HookDirs and PluginPaths are those that the config adds.
	HookDirs, PluginPaths []string
	// Skills, Hooks and Plugins say, by name, which the config switches on or off.
	Skills, Hooks, Plugins map[string]bool
	Servers                []Server
	// CronFile holds the jobs in older versions.
	CronFile string
	// LogPrefix begins the path of each of the gateway's log files.
	LogPrefix string
	// LanceDB is the memory-lancedb plugin's folder, or the URL of a remote store. It need not exist.
	LanceDB string
}

// Agent is one configured agent.
type Agent struct{ ID, Dir, Workspace string }

// Server is an MCP server. Its settings are as written, so they hold no values of variables.
type Server struct {
	Name, Command, URL string
	Args               []string
	Off                bool
}

// Survey reads the config again. With a broken one it returns the default layout and an error.
func (i Installation) Survey() (Survey, error) {
	c, err := i.readConfig()
	if errors.Is(err, ErrNotFound) {
		err = nil
	}
	s := Survey{
		Home:        c.env.userHome,
		AssetDir:    c.env.assetDir(),
		Package:     packageDir(c.env),
		HookDirs:    c.paths("hooks", "internal", "load", "extraDirs"),
		PluginPaths: c.paths("plugins", "load", "paths"),
		Skills:      switches(c.root.at("skills", "entries")),
		Hooks:       switches(c.root.at("hooks", "internal", "entries")),
		Plugins:     switches(c.root.at("plugins", "entries")),
		CronFile:    cmp.Or(c.env.path(c.root.at("cron", "store").text()), filepath.Join(c.env.assetDir(), "cron", "jobs.json")),
		LogPrefix:   "/tmp/openclaw/openclaw",
		LanceDB:     filepath.Join(c.env.userHome, ".openclaw", "memory", "lancedb"),
	}
	for _, a := range i.agents(c) {
		s.Agents = append(s.Agents, Agent{a.id, a.dir, a.workspace})
	}
	servers := c.written.at("mcp", "servers")
	for _, name := range servers.keys() {
		server := servers.at(name)
		s.Servers = append(s.Servers, Server{name, server.at("command").text(), server.at("url").text(),
			server.at("args").texts(), server.at("enabled").isOff()})
	}
	// Rotation puts a number before the extension.
	if file := c.env.path(c.root.at("logging", "file").text()); file != "" {
		s.LogPrefix = strings.TrimSuffix(file, filepath.Ext(file)) + "."
		if filepath.Ext(file) == "" {
			s.LogPrefix = file
		}
	}
	if path := c.root.at("plugins", "entries", "memory-lancedb", "config", "dbPath").text(); strings.Contains(path, "://") {
		s.LanceDB = path
	} else if path != "" {
		s.LanceDB = c.env.path(path)
	}
	return s, err
}

func switches(entries setting) map[string]bool {
	on := map[string]bool{}
	for _, name := range entries.keys() {
		if enabled := entries.at(name, "enabled"); enabled.isOn() || enabled.isOff() {
			on[name] = enabled.isOn()
		}
	}
	return on
}

func packageDir(env environment) string {
	for _, launcher := range distinct([]string{env.path(env.get("CIKADA_HOST_ENTRY")), env.lookPath("openclaw")}) {
		for dir := realPath(launcher); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if isFile(filepath.Join(dir, "openclaw.mjs")) {
				return dir
			}
		}
	}
	return ""
}
