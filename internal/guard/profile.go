package guard

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"cikada/internal/cik"
	"cikada/internal/realpath"
	"cikada/internal/sandbox/seatbelt"
	"cikada/internal/secret"
	"cikada/internal/shell"
	"cikada/internal/snapshot"
	"cikada/internal/zone"
)

// homeCaches lie under the home, and are written with no snapshot.
var homeCaches = []string{".cache", ".npm", ".gradle", "go/pkg", ".cargo/registry", ".m2/repository", "Library/Caches"}

// givenPaths are the paths on the command line, and those that the owner approved for it.
func (s *session) givenPaths() []string {
	paths := slices.Concat(s.ticket.Paths, s.commandLine().given)
	for _, approved := range s.ticket.Allowed {
		if approved.Local && approved.Verb != "read" && !approved.Unbounded {
			paths = append(paths, approved.Targets...)
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		return !filepath.IsAbs(path) || s.zones.Broad(path) || s.isOutside(s.ticket.Bounds, "read", path) && !s.ticket.Allowed.MayAccess("read", path)
	})
}

// changeableRoots are the places that a command may change, the likeliest first.
func (s *session) changeableRoots() (roots []string) {
	_, wanted := s.pinnedPaths()
	wanted = append(wanted, s.ticket.Skill)
	if s.ticket.Skill == "" {
		dir := realpath.Resolve(s.ticket.Dir)
		wanted = []string{dir, repositoryOf(dir), s.ticket.Workspace}
		if s.ticket.Workspace == "" {
			wanted = append(wanted, s.hostWorkspaces()...)
		}
	}
	for _, path := range append(wanted, s.givenPaths()...) {
		if path == "" {
			continue
		}
		path, standing := firstMissing(realpath.Resolve(path))
		mayWrite := !s.isOutside(s.ticket.Bounds, "write", path) || s.ticket.Allowed.MayAccess("write", path)
		isShared := realpath.Within(s.zones.Home(), path) || realpath.Within(path, "/dev") || slices.Contains(s.zones.TempRoots(), path)
		if mayWrite && !isShared && s.zoneAccess(path) == seatbelt.Write && unix.Access(standing, unix.W_OK) == nil && !slices.Contains(roots, path) {
			roots = append(roots, path)
		}
	}
	return roots
}

// pinnedPaths are what a skill's pin lets its script read and write. A wildcard covers what exists now.
func (s *session) pinnedPaths() (read, write []string) {
	limits := s.skills.limits
	if limits == nil {
		return nil, nil
	}
	expand := func(patterns []string, isKept func(string) bool) (paths []string) {
		for _, pattern := range patterns {
			for _, place := range s.placesOf(pattern) {
				matches := []string{place}
				if strings.Contains(place, "*") {
					matches, _ = filepath.Glob(place) // a bad pattern covers nothing
				}
				paths = append(paths, slices.DeleteFunc(resolveAll(matches, realpath.Resolve), isKept)...)
			}
		}
		return paths
	}
	never := func(string) bool { return false }
	notInferable := func(path string) bool { return s.zones.Broad(path) || s.isKeptFromSkills(path) }
	return append(expand(limits.allowed.Read, never), expand(limits.inferred.Read, notInferable)...),
		slices.Concat(limits.folders, expand(limits.allowed.Write, never), expand(limits.inferred.Write, notInferable))
}

// repositoryOf returns the top of the git repository that holds a folder, or "".
func repositoryOf(dir string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return ""
}

// firstMissing returns a path, or the first folder that must be made on the way to it; and the last that exists.
func firstMissing(path string) (first, standing string) {
	for first, standing = path, path; standing != "/"; first, standing = standing, filepath.Dir(standing) {
		if _, err := os.Lstat(standing); err == nil {
			break
		}
	}
	return first, standing
}

// zoneAccess is the most that the zones allow this command.
func (s *session) zoneAccess(path string) seatbelt.Access {
	switch rule := s.zones.At(path); {
	case rule.Access == zone.Open, rule.Access == zone.RunsLater && s.ticket.Allowed.MayChange(cik.Configure, path):
		return seatbelt.Write
	case rule.Readable(), rule.Access == zone.Credential && s.ticket.Allowed.MayRead(path):
		return seatbelt.Read
	}
	return seatbelt.None
}

// reach is what the command may use before the zones have their say.
func (s *session) reach(taken *snapshot.Snapshot, temp string) seatbelt.Places {
	places, home := seatbelt.Places{}, s.zones.Home()
	set := func(access seatbelt.Access, paths ...string) {
		for _, path := range paths {
			places[realpath.Resolve(path)] = access
		}
	}
	if s.ticket.Skill == "" {
		set(seatbelt.Write, s.zones.TempRoots()...)
		// Beside a user's temporary folder, macOS keeps the caches of its compilers.
		if parent, isUsers := strings.CutSuffix(realpath.Resolve(os.TempDir()), "/T"); isUsers {
			set(seatbelt.Write, parent+"/C")
		}
		for _, cache := range homeCaches {
			if path := filepath.Join(home, cache); realpath.Resolve(path) == path {
				set(seatbelt.Write, path)
			}
		}
	}
	owned := append([]string{home}, s.adopted...)
	bounds := s.ticket.Bounds
	switch {
	case s.ticket.Skill != "":
		set(seatbelt.None, owned...)
		pinned, _ := s.pinnedPaths()
		set(seatbelt.Read, slices.Concat(programFolders(home), s.givenPaths(), pinned, []string{s.ticket.Skill})...)
	case bounds != nil && bounds.Reads:
		set(seatbelt.None, owned...)
		set(seatbelt.Read, slices.Concat(programFolders(home), bounds.Roots)...)
		entries, _ := os.ReadDir(home) // what cannot be listed stays shut
		for _, entry := range entries {
			if path := filepath.Join(home, entry.Name()); places.At(path) == seatbelt.None && !s.isOutside(bounds, "read", path+"/any") {
				places[path] = seatbelt.Read
			}
		}
	default:
		set(seatbelt.Read, owned...)
	}
	set(seatbelt.Write, append([]string{temp}, taken.Roots...)...)
	set(seatbelt.Read, taken.LeftOut...)
	return places
}

// programFolders hold the tools that the owner installed in the home, such as ~/.nvm.
func programFolders(home string) (folders []string) {
	for _, tool := range homeTools {
		if path := filepath.Join(home, tool); realpath.Resolve(path) == path {
			folders = append(folders, path)
		}
	}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if rest, inHome := strings.CutPrefix(realpath.Resolve(dir), home+"/"); inHome {
			if top, _, _ := strings.Cut(rest, "/"); strings.HasPrefix(top, ".") {
				dir = filepath.Join(home, top)
			}
			folders = append(folders, dir)
		}
	}
	return folders
}

// profile holds a command to its reach, and within that to the zones.
func (s *session) profile(taken *snapshot.Snapshot, temp string, proxyPort int) seatbelt.Profile {
	profile := seatbelt.Profile{Places: seatbelt.Places{}, Anchors: s.zones.Anchors(), Lent: map[string][]string{},
		SocketDir: temp, ProxyPort: proxyPort, SystemTrust: len(s.config.Proxy.Pinned) > 0}
	reach, typed := s.reach(taken, temp), s.typedCommands()
	boundaries := slices.Concat(s.zones.Boundaries(), slices.Collect(maps.Keys(reach)))
	for _, approved := range s.ticket.Allowed {
		boundaries = append(boundaries, approved.Files...)
		if approved.Local && approved.Kind == cik.Configure {
			profile.Hooks = append(profile.Hooks, approved.Targets...)
		}
	}
	for _, path := range boundaries {
		profile.Places[path] = min(reach.At(path), s.zoneAccess(path))
		if programs := s.lendByLine(path, typed); len(programs) > 0 {
			profile.Lent[path] = programs
		}
	}
	return profile
}

// typedCommands are those on the command line. One that cannot be read has none.
func (s *session) typedCommands() []shell.Command {
	commands, _ := shell.Read(s.ticket.line(), shell.Env{Home: s.UserHome})
	return commands
}

// lendByLine returns the programs on the command line that may read the credential store at a path.
// No read is seen, so the store counts as read from the start.
func (s *session) lendByLine(path string, typed []shell.Command) (programs []string) {
	rule := s.zones.At(path)
	// SSH cannot get through the proxy's port, and the Keychain's services are shut.
	if rule.Access != zone.Credential || rule.Store.Service == "ssh" || rule.Store.Lending == secret.Never || filepath.Base(rule.Path) == "Keychains" || s.ticket.Skill != "" || s.ticket.By.Origin == cik.Guest {
		return nil
	}
	if _, err := os.Lstat(path); err != nil {
		return nil
	}
	for _, command := range typed {
		if !slices.Contains(rule.Store.Programs, command.Name()) {
			continue
		}
		if installed, err := exec.LookPath(command.Name()); err == nil {
			programs = append(programs, realpath.Resolve(installed))
			s.noteLoan(path, rule, false)
			entries, _ := os.ReadDir(path) // a store may be one file
			for _, entry := range entries {
				s.noteLoan(filepath.Join(path, entry.Name()), rule, false)
			}
		}
	}
	return programs
}
