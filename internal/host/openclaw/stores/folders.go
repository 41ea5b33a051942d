package stores

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/realpath"
	"cikada/internal/text"
)

// skillDepth is how far below a root OpenClaw looks for SKILL.md.
const skillDepth = 6

// root is a folder that OpenClaw loads from.
type root struct{ dir, source, agent string }

// workspaceRoots returns the named folders of each workspace, once for each of its agents.
func (s site) workspaceRoots(names ...string) (roots []root) {
	agents := s.agentsByWorkspace()
	for _, workspace := range s.workspaces {
		ids := agents[workspace]
		if len(ids) == 0 {
			ids = []string{""}
		}
		for _, id := range ids {
			for _, name := range names {
				roots = append(roots, root{filepath.Join(workspace, name), "workspace", id})
			}
		}
	}
	return roots
}

func (v *inventory) skillRoots() []root {
	roots := v.workspaceRoots("skills", ".agents/skills")
	for _, agent := range v.Agents {
		roots = append(roots, root{filepath.Join(agent.Dir, "workshop-skills"), "workshop", agent.ID})
	}
	add := func(dir, source string) {
		if !slices.ContainsFunc(roots, func(r root) bool { return realpath.Resolve(r.dir) == realpath.Resolve(dir) }) {
			roots = append(roots, root{dir: dir, source: source})
		}
	}
	add(filepath.Join(v.AssetDir, "skills"), "managed")
	add(filepath.Join(v.StateDir, "plugin-skills"), "from a plugin")
	for _, dir := range v.Host.SkillRoots {
		if dir == filepath.Join(v.Home, ".agents", "skills") {
			add(dir, "personal")
		}
		add(dir, "extra folder")
	}
	return roots
}

func (v *inventory) addSkills(ctx context.Context, packageDir string) {
	find := func(dir string) []string { return v.marked(dir, skillDepth, "skill", "SKILL.md") }
	for _, r := range v.skillRoots() {
		for _, dir := range find(r.dir) {
			name := filepath.Base(dir)
			v.add(cik.Item{Dimension: cik.Capability, Type: "skill", Name: name, Agent: r.agent, Path: dir}, r.source, offIf(isOff(v.Skills, name)))
		}
	}
	if d := v.stateDatabase(); mayExist(d.path) {
		v.report("library skills", d.path, "Try `openclaw skills list`", d.read(ctx, func(c connection) error {
			if !c.has("skill_library_entries") {
				return nil
			}
			return c.each(func(row []string) error {
				v.add(cik.Item{Dimension: cik.Capability, Type: "skill", Name: row[0], Path: d.path}, "library", offIf(row[1] == "0"))
				return nil
			}, "SELECT slug, enabled FROM skill_library_entries WHERE NOT removed ORDER BY slug")
		}))
	}
	if dir := filepath.Join(packageDir, "skills"); packageDir != "" {
		v.addBundled("skill", dir, len(find(dir)), "")
	}
}

func (v *inventory) addHooks(packageDir string) {
	// A pack keeps its hooks one or two folders further down.
	find := func(dir string) []string { return v.marked(dir, 3, "hook", "HOOK.md") }
	roots := append(v.workspaceRoots("hooks"), root{dir: filepath.Join(v.AssetDir, "hooks"), source: "managed"})
	for _, dir := range v.HookDirs {
		roots = append(roots, root{dir: dir, source: "extra folder"})
	}
	for _, r := range roots {
		for _, dir := range find(r.dir) {
			name := filepath.Base(dir)
			v.add(cik.Item{Dimension: cik.Capability, Type: "hook", Name: name, Agent: r.agent, Path: dir}, r.source, offIf(isOff(v.Hooks, name)))
		}
	}
	if dir := filepath.Join(packageDir, "dist", "bundled"); packageDir != "" {
		v.addBundled("hook", dir, len(find(dir)), "")
	}
}

func (v *inventory) addBundled(kind, dir string, count int, detail string) {
	if count > 0 {
		v.add(cik.Item{Dimension: cik.Capability, Type: kind, Name: "(bundled)", Path: dir}, text.Count(count, kind)+" of OpenClaw's own", detail)
	}
}

// marked returns the folders at or below top that hold the marker file. It follows links, each folder once.
func (v *inventory) marked(top string, depth int, kind, marker string) (found []string) {
	seen := map[string]bool{}
	var visit func(dir string, depth int)
	visit = func(dir string, depth int) {
		if seen[realpath.Resolve(dir)] {
			return
		}
		seen[realpath.Resolve(dir)] = true
		if isFile(filepath.Join(dir, marker)) {
			if found = append(found, dir); dir != top {
				return
			}
		}
		entries, err := os.ReadDir(dir)
		if !isAbsent(err) {
			v.report(kind+"s", dir, "Check the folder's permissions", err)
		}
		for _, entry := range entries {
			name := entry.Name()
			if path := filepath.Join(dir, name); depth > 0 && name != "node_modules" && !strings.HasPrefix(name, ".") && isDir(path) {
				visit(path, depth-1)
			}
		}
	}
	visit(top, depth)
	return found
}
