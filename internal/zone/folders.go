package zone

import (
	"os"
	"path/filepath"

	"cikada/internal/cik"
	"cikada/internal/realpath"
)

// addFolder guards a coding agent's workspace. A project's skills come and go with its branches, so they are not pinned.
func (m *Map) addFolder(path string, folder cik.Folder) {
	addAll := func(names []string, rule Rule) {
		for _, name := range names {
			if !filepath.IsAbs(name) {
				name = filepath.Join(path, name)
			}
			m.add(name, rule)
		}
	}
	addAll(folder.Code, Rule{Access: RunsLater, What: "obeyed by a coding agent outside the sandbox"})
	addAll(folder.Fixed, Rule{Access: Fixed, What: "the host's own code or records"})
	addAll(folder.Hidden, Rule{Access: Hidden, What: HostSecrets})
	m.workspaces = append(m.workspaces, path)
	for _, root := range folder.Skills {
		m.skillRoots = append(m.skillRoots, m.links.Resolve(root))
	}
	if !folder.Project {
		m.add(path, Rule{Access: Open, What: "a folder that the host relies on"})
		m.skillRoots = append(m.skillRoots, filepath.Join(path, "skills"))
	}
}

// ShutBelow returns a place under a folder that exists and may not be read.
func (m *Map) ShutBelow(folder string) (Rule, bool) {
	for _, path := range m.Boundaries() {
		if rule := m.rules[path]; !rule.Readable() && realpath.Within(path, folder) {
			if _, err := os.Lstat(path); err == nil {
				return rule, true
			}
		}
	}
	return Rule{}, false
}
