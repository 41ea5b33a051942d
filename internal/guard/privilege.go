package guard

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"cikada/internal/cik"
	"cikada/internal/config"
	"cikada/internal/effect"
	"cikada/internal/gate"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/sandbox"
	"cikada/internal/zone"
)

// isRestricted reports whether a run has only its listed operations and folders.
func isRestricted(by cik.Actor) bool {
	return !by.Origin.OwnerPresent() && by.Trigger != cik.FromTerminal
}

// unlisted returns the effect of a call that is not among its run's operations, if it is not.
func (t *turn) unlisted() []cik.Effect {
	operation := effect.OperationOf(t.event.Tool, t.event.Params)
	if operation == "" || !isRestricted(t.run.By) || slices.Contains(t.config.Runs.Of(t.run.By.Roles()[0]).Operations, operation) {
		return nil
	}
	return []cik.Effect{{Kind: cik.Use, Targets: []string{string(operation)}, Count: 1}}
}

// bounds are the folders that a run may use. Nil bounds hold everything. Their JSON names are part of the ledger's format.
type bounds struct {
	Roots []string `json:"roots"`
	// Reads means that they hold for reading too.
	Reads bool `json:"reads,omitempty"`
}

// boundsOf gives a child the folders that the owner typed lately, since it works on the owner's request.
func (s scene) boundsOf(tx *ledger.Tx, run ledger.Run, workspace string) *bounds {
	if !isRestricted(run.By) {
		return nil
	}
	roots := slices.Concat(s.config.Runs.Of(run.By.Roles()[0]).Roots, run.Roots)
	if run.By.IsChild() {
		for _, other := range tx.RunsAfter(tx.Now.Add(-namedFor)) {
			roots = append(roots, gate.Folders(other.Typed)...)
		}
	}
	b := &bounds{Roots: []string{workspace}, Reads: run.By.Origin == cik.Guest || s.config.Mode == cik.Strict}
	for _, root := range roots {
		b.Roots = append(b.Roots, realpath.Resolve(config.Expand(root, s.UserHome)))
	}
	return b
}

// isOutside leaves out what programs need in order to run: the system, temporary files, caches,
// skills, the host's working folders, and the hidden folders of the home.
func (s scene) isOutside(b *bounds, verb, path string) bool {
	within := func(root string) bool { return realpath.Within(path, root) }
	if b == nil || verb == "read" && !b.Reads || slices.ContainsFunc(b.Roots, within) {
		return false
	}
	if slices.ContainsFunc(s.adopted, within) {
		return true // another agent's
	}
	rest, inHome := strings.CutPrefix(path, s.zones.Home()+"/")
	_, inSkill := s.zones.SkillOf(path)
	switch {
	case inHome && (rest[0] == '.' || strings.HasPrefix(rest, "Library/")), inSkill, s.zones.Worth(path) == zone.Cache:
		return false
	case inHome:
		return verb != "read" || !s.isProgramFolder(path)
	}
	isWorkFolder := func(folder string) bool { return within(realpath.Resolve(folder)) }
	return verb != "read" && !within("/dev") && !within("/proc") && !slices.ContainsFunc(s.zones.TempRoots(), within) && !slices.ContainsFunc(s.Host.Open, isWorkFolder)
}

// isProgramFolder reports whether a path belongs to something that is installed in the home and on the PATH.
func (s scene) isProgramFolder(path string) bool {
	return slices.ContainsFunc(filepath.SplitList(os.Getenv("PATH")), func(folder string) bool {
		if prefix := filepath.Dir(folder); filepath.Base(folder) == "bin" && !s.zones.Broad(prefix) {
			folder = prefix
		}
		return filepath.IsAbs(folder) && !s.zones.Broad(folder) && realpath.Within(path, folder)
	})
}

// accessTo asks for the repository or folder of a path, so that the next file there asks nothing.
func (s scene) accessTo(verb, path string) cik.Effect {
	target := path
	if info, err := os.Stat(path); (err != nil || !info.IsDir()) && !s.zones.Broad(filepath.Dir(path)) {
		target = filepath.Dir(path)
	}
	for folder := target; !s.zones.Broad(folder) && folder != "/"; folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, ".git")); err == nil {
			target = folder
			break
		}
	}
	return accessOf(verb, target)
}

func accessOf(verb, path string) cik.Effect {
	return cik.Effect{Kind: cik.Access, Verb: verb, Local: true, Targets: []string{path}, Count: 1}
}

// outside returns the effects of using real paths beyond the run's folders.
func (t *turn) outside(verb string, paths []string) (effects []cik.Effect) {
	if len(paths) == 0 || verb == "read" && t.run.By.Origin != cik.Guest && t.config.Mode != cik.Strict {
		return nil
	}
	b := t.boundsOf(t.tx, t.run, t.dir)
	for _, path := range paths {
		if !t.isOutside(b, verb, path) {
			continue
		}
		if gate.Decide(accessOf(verb, path), t.context()).Decision == cik.Allow {
			continue
		}
		if access := t.accessTo(verb, path); !slices.ContainsFunc(effects, func(other cik.Effect) bool { return other.Targets[0] == access.Targets[0] }) {
			effects = append(effects, access)
		}
	}
	return effects
}

// isBeyond reports whether a running command lacks access to a path. Its state files may be links that lead out of its folders.
func (s *session) isBeyond(verb, path string) bool {
	return s.isOutside(s.ticket.Bounds, verb, path) && !s.ticket.Allowed.MayAccess(verb, path) &&
		gate.Decide(accessOf(verb, path), s.fileContext()).Decision != cik.Allow &&
		!slices.ContainsFunc(s.files.ownRoots, func(root string) bool { return realpath.Within(path, root) })
}

// mayRead keeps a running command's reading within its run's folders.
func (s *session) mayRead(path string) error {
	if !s.isBeyond("read", path) {
		return nil
	}
	// Programs look for settings in many places, and list the folders on the way to theirs.
	if info, _ := os.Stat(path); info == nil || info.IsDir() {
		return nil
	}
	return s.askLater(findingOn(s.accessTo("read", path)))
}

// mayWrite keeps a running command's changes within its run's folders.
func (s *session) mayWrite(by sandbox.Process, change sandbox.Change, path string) error {
	if !s.isBeyond("write", path) {
		return nil
	}
	// To read a repository, git tries to link its objects or refresh its index, and does without.
	linksObject := change.Op == sandbox.HardLink && path == change.From
	refreshesIndex := filepath.Base(path) == "index.lock" && effect.GitOnlyLooks(by.Args())
	if (linksObject || refreshesIndex) && s.isProgram(by, "git") {
		return syscall.EACCES
	}
	if s.leavesToReading(change) {
		return syscall.EACCES
	}
	return s.askLater(findingOn(s.accessTo("write", path)))
}
