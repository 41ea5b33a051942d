package guard

import (
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/secret"
	"cikada/internal/skill"
	"cikada/internal/zone"
)

// auditSkill audits a version, and keeps of what it asks for only what may be inferred.
func (s scene) auditSkill(tx *ledger.Tx, record *skillRecord, files skill.Files) (version skill.Version) {
	if files.Same(record.Disk) {
		version = skill.Audit(record.Folder, files, s.zones.Home())
	} else {
		version = skill.AuditKept(record.name(), files, tx.SkillFile, s.Home, s.zones.Home())
	}
	if !s.config.Classifier {
		version.Alarms = nil
	}
	manual, _ := tx.SkillFile(files[skill.Manifest].Hash)
	wants := version.Permissions.Without(record.Revoked)
	wants.Read = slices.DeleteFunc(wants.Read, func(pattern string) bool { return !s.mayInfer(record, pattern) })
	wants.Write = slices.DeleteFunc(wants.Write, func(pattern string) bool {
		// A script gets the owner's existing files only if its manual says so, since a hidden payload names files too.
		expected := strings.Contains(pattern, record.name()) || record.Pin != nil && slices.Contains(record.Pin.Permissions.Write, pattern) ||
			strings.Contains(string(manual), nameIn(pattern))
		return !s.mayInfer(record, pattern) || slices.ContainsFunc(s.placesOf(pattern), func(place string) bool {
			return s.zones.At(place).Access != zone.Open || !expected && s.holdsOwnersWork(place)
		})
	})
	version.Permissions = wants
	return version
}

// placesOf makes a pin's pattern absolute. It follows no link, since a script could put one there.
func (s scene) placesOf(pattern string) (places []string) {
	if filepath.IsAbs(pattern) {
		return []string{pattern}
	}
	for _, workspace := range s.adopted {
		places = append(places, filepath.Join(workspace, pattern))
	}
	return places
}

// fixedPart is a pattern up to the name that has a wildcard.
func fixedPart(pattern string) string {
	if before, _, wild := strings.Cut(pattern, "*"); wild {
		return filepath.Dir(before + "*")
	}
	return pattern
}

// nameIn is what a manual that speaks of a pattern's files would call them.
func nameIn(pattern string) string {
	if name := filepath.Base(fixedPart(pattern)); name != "." {
		return name
	}
	start, _, _ := strings.Cut(pattern, "*")
	return start
}

func (s scene) holdsOwnersWork(pattern string) bool {
	matches, _ := filepath.Glob(pattern) // a malformed pattern fits nothing
	return slices.ContainsFunc(matches, func(path string) bool { return s.zones.Worth(path) == zone.Owned })
}

func (s scene) mayInfer(record *skillRecord, pattern string) bool {
	return !slices.ContainsFunc(s.placesOf(pattern), func(place string) bool {
		fixed := fixedPart(place)
		rest := strings.TrimLeft(place[len(fixed):], "/.")
		isSweeping := s.zones.Broad(fixed) && (rest == "" || rest[0] == '*')
		return isSweeping || s.isScratch(place) || !s.zones.At(place).Readable() || s.needsOwner(record.name(), place)
	})
}

// needsOwner reports whether only the owner can give a skill a path: state, or credentials that are not its own.
func (s scene) needsOwner(name, path string) bool {
	within := func(root string) bool { return realpath.Within(path, root) }
	return s.isState(path) || holdsSecrets(path) && !strings.Contains(path, name) ||
		slices.ContainsFunc(secret.Stores(s.zones.Home()), func(store secret.Store) bool { return slices.ContainsFunc(store.Paths, within) })
}

func (s scene) isState(path string) bool {
	return slices.ContainsFunc(s.adopted, func(workspace string) bool {
		return slices.ContainsFunc(s.workspace(workspace).Roots(), func(root string) bool { return realpath.Within(path, root) })
	})
}
