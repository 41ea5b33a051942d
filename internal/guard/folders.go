package guard

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/durable"
	"cikada/internal/gitnotes"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/sandbox"
	"cikada/internal/state"
	"cikada/internal/zone"
)

// The coding agents' folders are described in Cikada's home, so that every command and every
// other host's hook guards them alike. The file changes only inside a transaction.

func (g *Guard) foldersPath() string { return filepath.Join(g.Home, "folders.json") }

func loadFolders(path string) (map[string]cik.Folder, error) {
	folders := map[string]cik.Folder{}
	data, err := os.ReadFile(path)
	if os.IsNotExist(err) {
		return folders, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &folders)
	}
	if err != nil {
		return folders, fmt.Errorf("cannot read %s: %w; remove it, and run `cikada protect` again", path, err)
	}
	return folders, nil
}

func (g *Guard) readFolders() map[string]cik.Folder {
	folders, _ := loadFolders(g.foldersPath()) // open has refused one that is damaged
	return folders
}

// Folders describes the folders in which coding agents have worked, by their real paths.
func (g *Guard) Folders() map[string]cik.Folder { return g.readFolders() }

// changeFolder stores a folder's description if the change makes a difference.
func (g *Guard) changeFolder(path string, change func(cik.Folder) cik.Folder) error {
	folders := g.readFolders()
	changed := change(folders[path])
	if reflect.DeepEqual(changed, folders[path]) {
		return nil
	}
	folders[path] = changed
	data, err := json.Marshal(folders)
	if err != nil {
		return err
	}
	return durable.WriteFile(g.foldersPath(), data, 0o600)
}

// adoptFolder describes a folder, and accepts it as it stands if it is new. One of OpenClaw's workspaces stays that.
func (g *Guard) adoptFolder(tx *ledger.Tx, path, host string, folder cik.Folder) (adoption Adoption, err error) {
	adoption = Adoption{Workspace: path, Known: slices.Contains(tx.Workspaces(), path)}
	folders := g.readFolders()
	described, isFolder := folders[path]
	folder.State = g.ownState(tx, folders, path, folder.State)
	newRoots := g.unwatched(tx, without(folder.Skills, described.Skills))
	if isFolder || !adoption.Known && !slices.Contains(resolveAll(g.Host.Workspaces, realpath.Resolve), path) {
		err = g.changeFolder(path, func(old cik.Folder) cik.Folder {
			folder.Hosts, folder.Code = union(old.Hosts, []string{host}), union(old.Code, folder.Code)
			folder.Skills = union(old.Skills, folder.Skills)
			return folder
		})
	}
	if err == nil && len(newRoots) > 0 {
		adoption.Findings = g.scene(tx.Workspaces()).adoptSkillsIn(tx, newRoots)
	}
	if err != nil || adoption.Known {
		return adoption, err
	}
	tx.AddWorkspace(path)
	if err := g.dropSharedState(tx); err != nil {
		return adoption, err
	}
	s := g.scene(tx.Workspaces())
	s.workspace(path).Adopt(tx)
	files, findings := s.workspace(path).Inspect(tx)
	adoption.Files, adoption.Findings = files, slices.Concat(findings, s.adoptSkills(tx, path), adoption.Findings)
	return adoption, nil
}

// ownState leaves out what a host loads from elsewhere if it is another workspace's state.
// With two histories, what the owner approved in one would be held by the other.
func (g *Guard) ownState(tx *ledger.Tx, folders map[string]cik.Folder, own string, files []cik.StateFile) []cik.StateFile {
	return slices.DeleteFunc(slices.Clone(files), func(file cik.StateFile) bool {
		if !filepath.IsAbs(file.Name) {
			return false
		}
		place := realpath.Resolve(file.Name)
		if strings.HasSuffix(file.Name, "/") {
			place += "/any.md"
		}
		return slices.ContainsFunc(tx.Workspaces(), func(path string) bool {
			other := state.Workspace{Files: g.Host.State}
			if folder, isFolder := folders[path]; isFolder {
				other.Files = folder.State
			}
			name, inside := strings.CutPrefix(place, path+"/")
			return path != own && (inside && other.Tracks(name) ||
				slices.ContainsFunc(other.Files, func(known cik.StateFile) bool { return known.Name == file.Name }))
		})
	})
}

// dropSharedState ends the other folders' watch over what is now the state of a new workspace.
func (g *Guard) dropSharedState(tx *ledger.Tx) error {
	folders := g.readFolders()
	for _, path := range tx.Workspaces() {
		if kept := g.ownState(tx, folders, path, folders[path].State); len(kept) < len(folders[path].State) {
			if err := g.changeFolder(path, func(old cik.Folder) cik.Folder { old.State = kept; return old }); err != nil {
				return err
			}
			folders = g.readFolders()
		}
	}
	return nil
}

// unwatched leaves out the folders of skills that are watched already, since adopting one would let in what was planted there.
func (g *Guard) unwatched(tx *ledger.Tx, roots []string) []string {
	if len(roots) == 0 || len(tx.Workspaces()) == 0 {
		return roots
	}
	return without(resolveAll(roots, realpath.Resolve), resolveAll(g.scene(tx.Workspaces()).skillRoots(), realpath.Resolve))
}

func without(list, others []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(item string) bool { return slices.Contains(others, item) })
}

func union(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

// AdoptHome guards a coding agent's own folder, and accepts it as it stands.
func (g *Guard) AdoptHome(agent Agent) (adoption Adoption, err error) {
	path, err := g.checkWorkspace(agent.Dir)
	if err != nil {
		return adoption, err
	}
	err = g.ledger.Update(func(tx *ledger.Tx) error {
		if adoption, err = g.adoptFolder(tx, path, agent.Name, agent.Home); err == nil && adoption.Known {
			adoption.Files, adoption.Findings = g.scene(tx.Workspaces()).workspace(path).Inspect(tx)
		}
		return err
	})
	return adoption, err
}

// ReleaseHome stops guarding the settings in a coding agent's own folder. The history of its state stays.
func (g *Guard) ReleaseHome(agent Agent) error {
	return g.ledger.Update(func(*ledger.Tx) error {
		return g.changeFolder(realpath.Resolve(agent.Dir), func(old cik.Folder) cik.Folder { return cik.Folder{State: old.State} })
	})
}

// hostWorkspaces are the adopted workspaces that are no coding agent's.
func (s scene) hostWorkspaces() []string {
	return slices.DeleteFunc(slices.Clone(s.adopted), func(path string) bool { _, found := s.folders[path]; return found })
}

func (s scene) withoutProjects(workspaces ...string) []string {
	return slices.DeleteFunc(slices.Clone(workspaces), func(path string) bool { return s.folders[path].Project })
}

func isGone(path string) bool {
	_, err := os.Lstat(path)
	return os.IsNotExist(err)
}

func isClaimed(tx *ledger.Tx, folder string) bool {
	return slices.ContainsFunc(tx.Claims(), func(claim ledger.Claim) bool { return realpath.Within(claim.Path, folder) })
}

// trackedFiles are read from git's index when the first file is about to be lost. They are not safe for concurrent use.
type trackedFiles struct {
	project string
	// names are kept by repository, since a project may hold worktrees and submodules.
	names map[string]map[string]bool
}

func trackedIn(project string) *trackedFiles {
	return &trackedFiles{project, map[string]map[string]bool{}}
}

// isTracked reports whether losing a file is a coding agent's ordinary work. It is saved all the same.
func (s scene) isTracked(path string) bool {
	t := s.tracked
	if t == nil || !s.folders[t.project].Project || repositoryOf(t.project) != t.project {
		return false
	}
	repo := repositoryOf(filepath.Dir(path))
	if repo == "" || !realpath.Within(repo, t.project) {
		return false
	}
	if _, isRead := t.names[repo]; !isRead {
		t.names[repo] = gitnotes.Tracked(repo)
	}
	return t.names[repo][strings.TrimPrefix(path, repo+"/")]
}

// isCheckout reports whether git itself writes a project's state. That is noticed, and is not the agent's claim.
func (s *session) isCheckout(by sandbox.Process, path string) bool {
	isState := func(w state.Workspace) bool {
		if !w.Project || !realpath.Within(path, w.Path) || strings.Contains(path, "/.git/") {
			return false
		}
		_, isStray := w.Stray(path)
		return isStray || slices.ContainsFunc(s.files.stateRoots, func(root string) bool { return realpath.Overlap(path, root) })
	}
	if !slices.ContainsFunc(s.files.workspaces, isState) || !s.isProgram(by, "git") {
		return false
	}
	s.noticed = append(s.noticed, path)
	return true
}

// mayBeProject keeps a folder from being opened by an agent that is started in it.
func (s scene) mayBeProject(path string) error {
	if rule := s.zones.At(path); !rule.Readable() || rule.Access == zone.Fixed {
		return fmt.Errorf("the agent works in %s, which is %s; start it in another folder", path, rule.What)
	}
	return nil
}
