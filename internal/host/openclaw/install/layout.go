package install

import (
	"path/filepath"
	"slices"

	"cikada/internal/cik"
	"cikada/internal/realpath"
)

// The state dir is hidden but for these folders, so that whatever a later OpenClaw adds to it starts out hidden.
var (
	// workFolders hold what the agent makes and receives.
	workFolders = []string{"workspace", "media", "canvas", "skills", "wiki", "worktrees", "sandboxes"}
	// codeFolders hold what runs unconfined. That includes tools, where the gateway puts its own Node, npm and
	// signal-cli beside the downloads of skills, and completions, which the owner's shell loads.
	codeFolders = []string{"extensions", "hooks", "npm", "git", "tools", "bin", "node-runtime", "completions"}
	// readableFolders are written by the gateway alone, and hold no credentials.
	readableFolders = []string{"logs", "attachments", "plugin-skills", "skill-library"}
)

func (i Installation) layout(c *config) cik.Host {
	agents := i.agents(c)
	assets := c.env.assetDir()
	host := cik.Host{
		Hidden:        i.hiddenPaths(c),
		ReadOnly:      slices.Concat([]string{i.PluginDir()}, configuredCode(c), programFiles(c.env)),
		Program:       program(c.env),
		Settings:      i.ConfigPath,
		Templates:     templateDir(c.env),
		WorkspaceCode: []string{"hooks", ".openclaw/extensions", ".codex"},
		SkillRoots:    []string{filepath.Join(assets, "skills")},
		SecretFiles:   i.secretFiles(c, agents),
		SecretEnv:     secretVariables(c),
		Ports:         controlPorts(c),
	}
	host.ReadOnly = slices.Concat(host.ReadOnly, under(i.StateDir, codeFolders...), under(i.StateDir, readableFolders...),
		under(assets, "extensions", "hooks", "npm", "git", "tools"))
	if i.StateDir == c.env.defaultStateDir() {
		host.SkillRoots = append(host.SkillRoots, filepath.Join(c.env.userHome, ".agents", "skills"))
	}
	for _, a := range agents {
		workshop := filepath.Join(a.dir, "workshop-skills")
		host.Hidden = append(host.Hidden, a.dir)
		host.ReadOnly = append(host.ReadOnly, filepath.Join(a.dir, "bin"))
		host.Open = append(host.Open, workshop)
		host.SkillRoots = append(host.SkillRoots, workshop)
		host.Workspaces = append(host.Workspaces, a.workspace)
	}
	// After a migration, OpenClaw may give the base workspace to an agent that the config does not mark as default.
	if base := baseWorkspace(c); exists(filepath.Join(base, "AGENTS.md")) && len(agents) > 1 {
		host.Workspaces = append(host.Workspaces, base)
	}
	host.Workspaces = distinct(host.Workspaces)
	host.SkillRoots = distinct(append(host.SkillRoots, c.paths("skills", "load", "extraDirs")...))
	host.Open = slices.Concat(host.Workspaces, under(i.StateDir, workFolders...), host.Open,
		[]string{c.env.path(c.root.at("worktreeRoot").text())})
	host.Hidden = append(host.Hidden, filter(host.SecretFiles, func(path string) bool { return !i.hides(host, path) })...)
	return i.settle(host)
}

// hides reports whether path is hidden already by lying in the state dir.
func (i Installation) hides(host cik.Host, path string) bool {
	holds := func(dir string) bool { return isInside(dir, i.StateDir) && isInside(path, dir) }
	return isInside(path, i.StateDir) && realPath(path) == filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path)) &&
		!slices.ContainsFunc(host.Open, holds) && !slices.ContainsFunc(host.ReadOnly, holds)
}

// settle adds the targets of symlinks, and leaves a path that is on several lists on the strictest.
func (i Installation) settle(host cik.Host) cik.Host {
	links := realpath.Links{}
	withTargets := func(paths []string, follow func(string) bool) []string {
		paths = distinct(paths)
		for _, path := range filter(paths, follow) {
			paths = append(paths, links.Resolve(path))
		}
		return distinct(paths)
	}
	always := func(string) bool { return true }
	host.Hidden = withTargets(host.Hidden, always)
	host.ReadOnly = filter(withTargets(host.ReadOnly, always), func(path string) bool {
		return !slices.Contains(host.Hidden, path)
	})
	// Outside the state dir the agent could swap an open folder for a link, and so open anything.
	inStateDir := func(path string) bool { return isInside(path, i.StateDir) }
	host.Open = filter(withTargets(host.Open, inStateDir), func(path string) bool {
		return !slices.Contains(host.Hidden, path) && !slices.Contains(host.ReadOnly, path)
	})
	return host
}

func (i Installation) hiddenPaths(c *config) []string {
	hidden := []string{i.StateDir, i.ConfigPath, c.env.path(c.env.get("OPENCLAW_OAUTH_DIR"))}
	for _, file := range c.files {
		hidden = append(hidden, file.path)
	}
	hidden = append(hidden, c.env.dotenvFiles...)
	if !isInside(i.ConfigPath, i.StateDir) {
		hidden = append(hidden, configCopies(i.ConfigPath)...)
	}
	for _, profile := range entriesWithPrefix(c.env.home, ".openclaw") {
		if exists(filepath.Join(profile, "openclaw.json")) {
			hidden = append(hidden, profile)
		}
	}
	// A service definition says what runs, and may hold the gateway's token.
	return slices.Concat(hidden,
		entriesWithPrefix(filepath.Join(c.env.userHome, ".config", "systemd", "user"), "openclaw"),
		entriesWithPrefix(filepath.Join(c.env.userHome, "Library", "LaunchAgents"), "ai.openclaw."))
}

// configCopies returns the copies beside the config, and the names from which OpenClaw would restore it.
func configCopies(path string) []string {
	copies := entriesWithPrefix(filepath.Dir(path), filepath.Base(path)+".")
	return append(copies, path+".bak", path+".last-good")
}
