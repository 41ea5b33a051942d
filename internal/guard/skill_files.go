package guard

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"cikada/internal/cik"
	"cikada/internal/realpath"
	"cikada/internal/sandbox"
	"cikada/internal/secret"
	"cikada/internal/skill"
	"cikada/internal/zone"
)

// What programs need in order to run.
var (
	systemFolders = strings.Fields("/usr /bin /sbin /lib /lib32 /lib64 /libx32 /etc /opt /proc /sys /dev /run /nix /gnu /snap /var/cache /var/db " +
		"/var/lib/ca-certificates /home/linuxbrew /System /Library /Applications /private/etc /private/var/db /private/var/select")
	// homeTools lie under the home.
	homeTools = strings.Fields(".local/bin .local/lib .local/share/uv .local/share/mise .local/share/pipx .local/share/fnm .local/share/pnpm .local/share/fonts " +
		".nvm .pyenv .asdf .volta .bun .deno .rbenv .gem .rustup .cargo/bin go/bin .fonts .terminfo Library/Python Library/Fonts " +
		".gitconfig .config/git .config/fontconfig .curlrc .wgetrc .zshenv .bashrc .bash_profile .profile")
	// toolRecords lie there too, and are written whenever their tool runs.
	toolRecords = []string{".config/go/telemetry"}
	// projectFiles are looked for in every folder above a script.
	projectFiles = []string{"package.json", "tsconfig.json", "pyproject.toml", "pyvenv.cfg", ".python-version", ".nvmrc", ".tool-versions"}
	// These name more such places in the owner's environment.
	cacheVariables = strings.Fields("XDG_CACHE_HOME GOCACHE GOMODCACHE PIP_CACHE_DIR UV_CACHE_DIR npm_config_cache")
	toolVariables  = strings.Fields("PYTHONPATH NODE_PATH VIRTUAL_ENV LD_LIBRARY_PATH SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE")
)

func withinAny(path, base string, roots []string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return realpath.Within(path, filepath.Join(base, root)) })
}

// isPersonal is asked first, since a home may lie among the system's or the temporary files.
func (s scene) isPersonal(path string) bool {
	return realpath.Within(path, s.zones.Home()) && s.zones.Home() != "/" || withinAny(path, "", s.adopted)
}

func (s scene) isScratch(path string) bool {
	return withinAny(path, s.zones.Home(), homeCaches) || withinAny(path, s.zones.Home(), toolRecords) || s.isNamedBy(cacheVariables, path) ||
		!s.isPersonal(path) && withinAny(path, "", s.zones.TempRoots())
}

func (s scene) programsNeed(path string) bool {
	if !s.isPersonal(path) && withinAny(path, "", systemFolders) || slices.Contains(projectFiles, filepath.Base(path)) {
		return true
	}
	return withinAny(path, s.zones.Home(), homeTools) || skill.IsDependency(strings.ReplaceAll(path, "/.git/", "/")) || s.isProgramFolder(path) ||
		withinAny(path, s.zones.Home(), zone.RegistrySettings) && len(secret.InFile(path)) == 0 || s.isNamedBy(toolVariables, path)
}

func (s scene) isNamedBy(variables []string, path string) bool {
	return slices.ContainsFunc(variables, func(variable string) bool {
		return slices.ContainsFunc(filepath.SplitList(os.Getenv(variable)), func(place string) bool {
			return filepath.IsAbs(place) && !s.zones.Broad(place) && realpath.Within(path, realpath.Resolve(place))
		})
	})
}

func (s scene) covers(patterns []string, path string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return slices.ContainsFunc(s.placesOf(pattern), func(place string) bool { return skill.Covers(place, path) })
	})
}

// skillMayRead is asked about a file that the general policy lets a command read.
func (s *session) skillMayRead(path string, rule zone.Rule) error {
	limits := s.skills.limits
	switch {
	case limits == nil, withinAny(path, "", limits.folders), s.isScratch(path), s.ticket.Allowed.MayRead(path), s.ticket.Allowed.MayChange(cik.Configure, path):
		return nil
	case rule.Access == zone.Credential:
		return s.skillMayLogIn(rule)
	case s.programsNeed(path), s.skillMayWrite(path), s.covers(limits.allowed.Read, path), s.madeHere(path):
		return nil
	case (withinAny(path, "", limits.given) || withinAny(path, "", limits.workdirs) || s.covers(limits.inferred.Read, path)) && !s.needsOwner(s.skillName(), path):
		return nil
	}
	return s.denySkill("read", "read", path)
}

// skillMayLogIn is asked about a credential store that its own program uses.
func (s *session) skillMayLogIn(store zone.Rule) error {
	if s.skillHasLogin(store) {
		return nil
	}
	return s.denySkill("use the login of", "credential", store.Store.Programs[0])
}

func (s *session) skillHasLogin(store zone.Rule) bool {
	limits := s.skills.limits
	return limits == nil || slices.ContainsFunc(limits.all().Credentials, func(name string) bool { return slices.Contains(store.Store.Programs, name) })
}

func (s *session) madeHere(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && s.isFresh(&sandbox.File{Info: info})
}

// skillMayWrite reports whether a path is a skill's to change and delete. A whole home or workspace is never given by being named.
func (s *session) skillMayWrite(path string) bool {
	limits := s.skills.limits
	isGiven := func(root string) bool { return realpath.Within(path, root) && !s.zones.Broad(root) }
	if withinAny(path, "", limits.folders) || s.isScratch(path) || slices.ContainsFunc(limits.given, isGiven) || s.covers(limits.allowed.Write, path) {
		return true
	}
	return s.covers(limits.inferred.Write, path) && !s.isKeptFromSkills(path)
}

func (s *session) isKeptFromSkills(path string) bool {
	_, inOtherSkill := s.skillAt(s.skills.known, path)
	return inOtherSkill || s.needsOwner(s.skillName(), path)
}

// skillMayChange is asked about a change that the general policy allows.
func (s *session) skillMayChange(change sandbox.Change, path string) error {
	file := change.Old
	if path == change.From {
		file = change.Source
	}
	switch {
	case s.skills.limits == nil, s.skillMayWrite(path), file != nil && !file.Info.IsDir() && s.isFresh(file),
		s.ticket.Allowed.MayChange(cik.Configure, path), s.ticket.Allowed.MayChange(cik.Delete, path) && change.Op == sandbox.Remove:
		return nil
	case s.zones.At(path).Access == zone.Credential:
		return s.skillMayRead(path, s.zones.At(path))
	case change.Op == sandbox.Remove && !file.Info.IsDir() && s.worth(path) == zone.Owned && !strings.Contains(path, "/.git/"):
		return nil // it overreaches, which stops the command and puts its changes back
	case change.Op == sandbox.Remove && s.isFresh(file), file == nil && s.skillMayCreate(change, path) && !s.isKeptFromSkills(path):
		return nil
	case file == nil && s.zones.Worth(path) == zone.Cache:
		return syscall.EACCES // programs do without their caches
	}
	return s.denySkill("change", "write", path)
}

// skillMayCreate allows what destroys nothing and belongs to the work: a file in the folder that the script was sent to,
// the folders on the way to an output, and a draft or a product beside a file that it was given.
func (s *session) skillMayCreate(change sandbox.Change, path string) bool {
	limits, name := s.skills.limits, filepath.Base(path)
	leadsTo := func(place string) bool { return realpath.Within(filepath.Join(s.zones.Home(), place), path) }
	if change.Op == sandbox.MakeDir && slices.ContainsFunc(slices.Concat(homeCaches, toolRecords), leadsTo) {
		return true
	}
	outputs := slices.Clone(limits.given)
	for _, pattern := range limits.all().Write {
		outputs = append(outputs, s.placesOf(pattern)...)
	}
	return withinAny(path, "", limits.workdirs) || slices.ContainsFunc(outputs, func(output string) bool {
		stem, _, _ := strings.Cut(filepath.Base(output), ".")
		isBeside := stem != "" && strings.HasPrefix(strings.TrimPrefix(name, "."), stem) || strings.Contains(name, "tmp") || strings.HasPrefix(name, "sed")
		return change.Op == sandbox.MakeDir && realpath.Within(output, path) ||
			isBeside && filepath.Dir(output) == filepath.Dir(path) && !withinAny(output, "", limits.folders) && !s.zones.Broad(output)
	})
}
