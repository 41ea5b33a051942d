// Package stores reads what OpenClaw keeps outside the state files, and erases the copies of a forgotten phrase there.
//
// The layouts are those of OpenClaw 2026.9, and of the older versions that kept jobs and transcripts in files.
// Everything here works while the gateway runs.
package stores

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"cikada/internal/host/openclaw/install"
	"cikada/internal/realpath"
)

// site is an installation with the workspaces that Cikada has adopted.
type site struct {
	install.Installation
	install.Survey
	// workspaces holds real paths.
	workspaces []string
	// configErr is set if the config is broken, which leaves the default layout.
	configErr error
}

func newSite(found install.Installation, adopted []string) site {
	s := site{Installation: found}
	s.Survey, s.configErr = found.Survey()
	s.workspaces = realPaths(slices.Concat(found.Host.Workspaces, adopted))
	return s
}

// Agents maps the real path of each configured workspace to the ids of its agents.
func Agents(found install.Installation) map[string][]string {
	return newSite(found, nil).agentsByWorkspace()
}

func (s site) agentsByWorkspace() map[string][]string {
	ids := map[string][]string{}
	for _, agent := range s.Agents {
		workspace := realpath.Resolve(agent.Workspace)
		ids[workspace] = append(ids[workspace], agent.ID)
	}
	return ids
}

func (s site) workspaceOf(id string) string {
	for _, agent := range s.Agents {
		if agent.ID == id {
			return agent.Workspace
		}
	}
	return ""
}

// everyAgent adds the agents that have left the config but not the disk.
func (s site) everyAgent() []install.Agent {
	agents := slices.Clone(s.Agents)
	for _, dir := range children(filepath.Join(s.StateDir, "agents")) {
		if id := filepath.Base(dir); !slices.ContainsFunc(agents, func(a install.Agent) bool { return a.ID == id }) {
			agents = append(agents, install.Agent{ID: id, Dir: filepath.Join(dir, "agent")})
		}
	}
	return agents
}

// realPaths drops repeats and relative paths, and keeps the order.
func realPaths(paths []string) (resolved []string) {
	for _, path := range paths {
		if !filepath.IsAbs(path) {
			continue
		}
		if path = realpath.Resolve(path); !slices.Contains(resolved, path) {
			resolved = append(resolved, path)
		}
	}
	return resolved
}

// mayExist is true also of a path that cannot be looked at, so that reading it fails aloud.
func mayExist(path string) bool {
	_, err := os.Stat(path)
	return !isAbsent(err)
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func children(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	return paths
}

// withPrefix stands in for a glob, which would misread a folder with brackets in its name.
func withPrefix(prefix string) []string {
	return slices.DeleteFunc(children(filepath.Dir(prefix)), func(path string) bool { return !strings.HasPrefix(path, prefix) })
}
