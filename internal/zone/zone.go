// Package zone says what each path is: the agent's to use, guarded or hidden, and the
// owner's work or a cache. The sandbox and the host's file tools obey the same map.
// Every path given to a Map is absolute and holds no symbolic link.
package zone

import (
	"path/filepath"
	"strings"
	"sync"

	"cikada/internal/cik"
	"cikada/internal/realpath"
	"cikada/internal/secret"
)

// Access is what the agent may do with a path. Later values are stricter.
type Access int

// The levels of access.
const (
	Open       Access = iota // read and change
	RunsLater                // read; a change would run unconfined later, so the owner is asked
	Fixed                    // read only
	Credential               // only for the programs that it belongs to
	Hidden                   // neither read nor change
)

// The words for places that a refusal has more to say about.
const (
	CredentialStore = "a credential store"
	HostSecrets     = "the host's settings and secrets"
)

// Rule is the access to a path and all below it.
type Rule struct {
	Path   string
	Access Access
	// What names the place for a person, such as "Cikada's home".
	What string
	// Store describes a Credential.
	Store *secret.Store
	// Masked means that the passwords in the file are read as placeholders.
	Masked bool
	// System marks the operating system's own folders.
	System bool
	// Removable means that only adding or changing a file here is guarded.
	Removable bool
}

// Readable reports whether any program may read under the rule.
func (r Rule) Readable() bool { return r.Access < Credential }

// Layout is what a Map is made from.
type Layout struct {
	UserHome, CikadaHome, Binary string
	Host                         cik.Host
	Workspaces                   []string
	// Folders describes those of the workspaces that are coding agents'.
	Folders map[string]cik.Folder
	// Readable are credential folders that the owner opened.
	Readable []string
	// Path holds the folders in which programs are looked for.
	Path []string
	// SSHAgent is the socket of the owner's ssh-agent.
	SSHAgent string
	// Environ holds the owner's variables, which may move credential stores.
	Environ []string
}

// Map answers questions about paths.
type Map struct {
	rules map[string]Rule
	// anchors are the paths whose removal or replacement would change what a rule covers.
	anchors map[string]Rule
	// spellings maps the folded form of each rule's and anchor's path to that path.
	spellings  map[string]string
	own        []Rule
	sshKeys    Rule
	home       string
	workspaces []string
	skillRoots []string
	tempRoots  []string
	// programs are guarded in each of programFolders.
	programs, programFolders []string
	// gitConfigs are the owner's own settings for every repository, folded.
	gitConfigs []string
	stores     []secret.Store
	// sharedStores are found by their real paths, and only when a file is read.
	sharedStores func() map[string]*secret.Store
	configHome   string
	// opened are the places that the owner listed as readable.
	opened []string
	// links serves only while the map is made.
	links realpath.Links
}

// usualRules spares each event the growing of its maps.
const usualRules = 220

// New resolves a layout's paths.
func New(layout Layout) *Map {
	m := &Map{rules: make(map[string]Rule, usualRules), anchors: make(map[string]Rule, 2*usualRules), home: realpath.Resolve(layout.UserHome), tempRoots: tempRoots(), links: make(realpath.Links, 2*usualRules)}
	m.own = []Rule{m.add(layout.CikadaHome, Rule{Access: Hidden, What: "Cikada's home"}), m.add(layout.Binary, Rule{Access: Fixed, What: "Cikada's program"})}
	m.addAll("/", systemPaths, Rule{Access: RunsLater, What: "part of the system", System: true})
	m.addAll(m.home, startUpPaths, Rule{Access: RunsLater, What: "run outside the sandbox later"})
	m.addAll(m.home, RegistrySettings, Rule{Access: RunsLater, What: "where your packages come from", Removable: true, Masked: true})
	m.addAll(m.home, loginFiles, Rule{Access: RunsLater, What: "where your logins go", Removable: true, Masked: true})
	stores := secret.Stores(m.home, layout.Environ...)
	for i, store := range stores {
		if store.Lending != secret.Shared {
			m.addAll("/", store.Paths, Rule{Access: Credential, What: CredentialStore + " (" + store.Name + ")", Store: &stores[i]})
		}
	}
	m.stores, m.sharedStores = stores, sync.OnceValue(func() map[string]*secret.Store { return resolveShared(stores) })
	m.configHome = filepath.Join(m.home, ".config")
	for _, variable := range layout.Environ {
		if folder, found := strings.CutPrefix(variable, "XDG_CONFIG_HOME="); found && filepath.IsAbs(folder) {
			m.configHome = m.links.Resolve(folder)
		}
	}
	m.sshKeys = m.rules[m.links.Resolve(m.home+"/.ssh")]
	// It is lent by its path, so no other socket may be put there.
	if filepath.IsAbs(layout.SSHAgent) {
		m.add(layout.SSHAgent, Rule{Access: Fixed, What: "your ssh-agent"})
	}
	m.addAll("/", layout.Host.Hidden, Rule{Access: Hidden, What: HostSecrets})
	m.addAll("/", layout.Host.ReadOnly, Rule{Access: Fixed, What: "the host's own code or records"})
	m.addAll("/", layout.Host.Open, Rule{Access: Open, What: "a folder that the host relies on"})
	for _, root := range layout.Host.SkillRoots {
		m.skillRoots = append(m.skillRoots, m.links.Resolve(root))
	}
	for _, workspace := range layout.Workspaces {
		if folder, found := layout.Folders[workspace]; found {
			m.addFolder(workspace, folder)
			continue
		}
		workspace = m.add(workspace, Rule{Access: Open, What: "the agent's workspace"}).Path
		m.addAll(workspace, layout.Host.WorkspaceCode, Rule{Access: RunsLater, What: "run by the host outside the sandbox"})
		m.workspaces = append(m.workspaces, workspace)
		m.skillRoots = append(m.skillRoots, filepath.Join(workspace, "skills"), filepath.Join(workspace, ".agents/skills"))
	}
	m.guardPrograms(layout.Path)
	m.gitConfigs = []string{fold(m.links.Resolve(m.home + "/.gitconfig")), fold(m.links.Resolve(m.home + "/.config/git/config"))}
	for _, folder := range layout.Readable {
		if rest, ok := strings.CutPrefix(folder, "~/"); ok {
			folder = filepath.Join(m.home, rest)
		}
		folder = realpath.Resolve(folder)
		if m.opened = append(m.opened, folder); m.At(folder).Access == Credential {
			m.rules[folder] = Rule{Path: folder}
		} else if rule := m.rules[folder]; rule.Masked {
			rule.Masked = false
			m.rules[folder] = rule
		}
	}
	m.learnSpellings()
	return m
}

func (m *Map) addAll(base string, paths []string, rule Rule) {
	for _, path := range paths {
		m.add(filepath.Join(base, path), rule)
	}
}

// add puts a rule on what a path leads to, and anchors every name on the way there.
func (m *Map) add(path string, rule Rule) Rule {
	var steps []string
	rule.Path = m.links.Trace(path, func(step string) { steps = append(steps, step) })
	if old, taken := m.rules[rule.Path]; !taken || rule.Access > old.Access {
		m.rules[rule.Path] = rule
	}
	for _, step := range steps {
		if old, taken := m.anchors[step]; !taken || rule.Access > old.Access {
			m.anchors[step] = rule
		}
	}
	return rule
}

// At returns the rule for a path, or a stricter one for a path that a disk may take for the same.
func (m *Map) At(path string) Rule {
	if isByNumber(path) {
		return Rule{Path: path, Access: Hidden, What: "a way to name any file"}
	}
	rule := m.exactlyAt(path)
	if respelled := m.respell(path); respelled != path {
		if other := m.exactlyAt(respelled); other.Access > rule.Access {
			return other
		}
	}
	return rule
}

// exactlyAt returns the rule of Cikada's own files, or else the nearest one above a path.
func (m *Map) exactlyAt(path string) Rule {
	for _, rule := range m.own {
		if realpath.Within(path, rule.Path) {
			return rule
		}
	}
	nearest := Rule{Path: "/"}
	for at := path; at != ""; at = at[:max(strings.LastIndexByte(at, '/'), 0)] {
		if rule, found := m.rules[at]; found {
			nearest = rule
			break
		}
	}
	switch {
	case nearest.Access == Open && isGitHook(path):
		return Rule{Path: path, Access: RunsLater, What: "a git hook, run outside the sandbox later", Removable: true}
	case nearest.Access == Open && redirectsGit(path):
		return Rule{Path: path, Access: RunsLater, What: "where git finds its hooks and settings", Removable: true}
	case nearest.Access == Open && m.isCommonProgram(path):
		return Rule{Path: path, Access: RunsLater, What: "a program that is run outside the sandbox", Removable: true}
	case nearest.Access == Credential && strings.HasSuffix(path, ".pub"):
		nearest.Access = RunsLater
	}
	return nearest
}

// SSHKeys is the rule of the store that holds them, even if the owner opened it.
func (m *Map) SSHKeys() Rule { return m.sshKeys }

// InCikadaHome reports whether a path lies in Cikada's home.
func (m *Map) InCikadaHome(path string) bool { return m.At(path).Path == m.own[0].Path }

// Anchored returns a rule that would cover something else if the path were moved or became a link.
func (m *Map) Anchored(path string) (Rule, bool) {
	if rule, found := m.anchors[path]; found {
		return rule, true
	}
	respelled := m.respell(path)
	if rule, found := m.anchors[respelled]; found {
		return rule, true
	}
	if isGitHookFolder(respelled) {
		return m.At(path + "/pre-commit"), true
	}
	return Rule{}, false
}

// SkillOf returns the folder of the skill that a path lies in.
func (m *Map) SkillOf(path string) (string, bool) {
	for _, root := range m.skillRoots {
		if rest, ok := strings.CutPrefix(path, root+"/"); ok {
			name, _, _ := strings.Cut(rest, "/")
			return filepath.Join(root, name), true
		}
	}
	return "", false
}
