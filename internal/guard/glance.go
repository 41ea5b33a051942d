package guard

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"cikada/internal/config"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/sandbox"
	"cikada/internal/skill"
	"cikada/internal/state"
)

// In a large home, most events only glance at old notes and at skills: see state.Workspace.Glancing.
// This file has the same for skills, and the moments at which all must be looked at after all.

const (
	// skillsRestFrom is the number of skills up to which each event looks at all their files.
	skillsRestFrom = 64
	// restingSkillsMark has the outline of the skills as it was when all were last found unchanged, or is empty.
	restingSkillsMark = "resting skills"
)

func restingSkills(tx *ledger.Tx) (outline string) {
	tx.Mark(restingSkillsMark, &outline)
	return outline
}

func setRestingSkills(tx *ledger.Tx, outline string) {
	if outline != restingSkills(tx) {
		tx.SetMark(restingSkillsMark, outline)
	}
}

func (s scene) skillOutline(tx *ledger.Tx, stamps map[string]string) string {
	return skill.Outline(s.skillRoots(), slices.Sorted(maps.Keys(stamps)), tx.Now)
}

// letSkillsRest follows a look at all their files.
func (s scene) letSkillsRest(tx *ledger.Tx, stamps map[string]string) {
	outline := ""
	if len(stamps) > skillsRestFrom && !slices.Contains(slices.Collect(maps.Values(stamps)), "") {
		outline = s.skillOutline(tx, stamps)
	}
	setRestingSkills(tx, outline)
}

// skillsLookSame checks what a prompt shows of each skill, and all of those that are named or claimed.
func (s scene) skillsLookSame(tx *ledger.Tx, stamps map[string]string) bool {
	if !s.glancing || s.deep || len(stamps) <= skillsRestFrom {
		return false
	}
	named := slices.Clone(s.noticed)
	for _, claim := range tx.Claims() {
		named = append(named, claim.Path)
	}
	for folder, stamp := range stamps {
		if slices.ContainsFunc(named, func(path string) bool { return realpath.Within(path, folder) }) && skill.Stamp(folder, tx.Now) != stamp {
			return false
		}
	}
	outline := restingSkills(tx)
	return outline != "" && outline == s.skillOutline(tx, stamps)
}

// beforeSkillRead judges a resting skill's files before a tool shows one to the model.
func (t *turn) beforeSkillRead(paths []string) {
	if !slices.ContainsFunc(paths, skill.IsProse) || restingSkills(t.tx) == "" {
		return
	}
	t.noticed = paths
	t.reconcileSkills(t.tx, onDisk.Actor)
}

// glanceFor lets an event glance, unless its tool may read or write notes that the call does not name.
func (t *turn) glanceFor(tool string, params map[string]any) {
	switch {
	// Around a run, a coding agent's host loads any file that a message or an instruction names, with no call.
	case t.event.Agent != nil && (tool == "" || t.event.Agent.Unseen):
		t.glancing = false
	case isFileTool(tool), tool == "memory_get":
		t.glancing = !searchesFolders(tool, params)
	case isExec(tool):
		// A coding agent's command may start inside its host's sandbox, where no file can be judged as it is opened.
		t.glancing = params["elevated"] != true && t.event.Agent == nil
	default:
		t.glancing = !isMemoryTool(tool)
		mapStrings(params, func(said string) string {
			t.glancing = t.glancing && t.noticeFile(said)
			return said
		})
	}
}

// noticeFile has a file checked that a foreign tool's parameter names. It fails for a path that may mean
// others: a folder, a pattern, or a note below a folder that only the tool knows.
func (t *turn) noticeFile(said string) (isClear bool) {
	const mostFiles = 100
	path := config.Expand(said, t.UserHome)
	if !filepath.IsAbs(path) {
		return !skill.IsProse(said)
	}
	if info, err := os.Stat(path); err != nil || info.IsDir() || len(t.noticed) >= mostFiles {
		return false
	}
	t.noticed = append(t.noticed, realpath.Resolve(path))
	return true
}

// wake judges all that rests.
func (s scene) wake(tx *ledger.Tx, author state.Author) {
	s.glancing = false
	for _, workspace := range s.adopted {
		if len(s.workspace(workspace).RestingRoots(tx)) > 0 {
			s.reconcile(tx, workspace, author, nil)
		}
	}
	if restingSkills(tx) != "" {
		s.reconcileSkills(tx, onDisk.Actor)
	}
}

// Wake judges all that rests, before a call that could read any of it.
func Wake(setting Setting) error {
	g, err := Open(setting)
	if err != nil {
		return err
	}
	defer g.Close()
	if err := g.recover(); err != nil {
		return err
	}
	return g.update(func(tx *ledger.Tx, s scene) error { s.wake(tx, onDisk); return nil })
}

// findResting notes the folders that must be judged before the command uses them.
func (s *session) findResting(tx *ledger.Tx) {
	// A copy of the ledger can keep no hold. So all is judged by the event before such a command, and again when it is collected.
	if s.lodge != nil {
		return
	}
	for _, workspace := range s.files.workspaces {
		s.resting = append(s.resting, workspace.RestingRoots(tx)...)
	}
	if restingSkills(tx) != "" {
		s.resting = append(s.resting, s.skills.known...)
	}
}

// wakeForAll is for a command whose files nothing watches. All is judged again when it ends.
func (s *session) wakeForAll() error {
	if len(s.resting) == 0 {
		return nil
	}
	s.resting = nil
	return s.ledger.Update(func(tx *ledger.Tx) error { s.wake(tx, onDisk); return nil })
}

// wakeForRead has the call made again, since the file that it found may have been replaced.
func (s *session) wakeForRead(path string) error {
	if !slices.ContainsFunc(s.resting, func(folder string) bool { return realpath.Within(path, folder) }) {
		return nil
	}
	return s.wakeOnce()
}

// wakeForChange comes before the first change to any state, which a later look could find half made.
func (s *session) wakeForChange(change sandbox.Change) error {
	if len(s.resting) == 0 {
		return nil
	}
	for _, path := range []string{change.From, change.Path} {
		touches := func(root string) bool { return path != "" && realpath.Overlap(path, root) }
		isStray := func(workspace state.Workspace) bool { _, is := workspace.Stray(path); return is }
		_, inSkill := s.skillAt(s.skills.known, path)
		if inSkill || slices.ContainsFunc(s.resting, touches) || slices.ContainsFunc(s.files.stateRoots, touches) || slices.ContainsFunc(s.files.workspaces, isStray) {
			return s.wakeOnce()
		}
	}
	s.hasChanged = true
	return nil
}

func (s *session) wakeOnce() error {
	err := s.ledger.Update(func(tx *ledger.Tx) error {
		author := onDisk
		// It may have written to a file that a note is linked to.
		if s.hasChanged {
			author = state.Author{Actor: runOf(tx, s.ticket.By).By}
		}
		s.wake(tx, author)
		return nil
	})
	if err != nil {
		return syscall.EIO
	}
	s.resting = nil
	return sandbox.ErrAgain
}
