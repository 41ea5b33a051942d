package guard

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"cikada/internal/cik"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/skill"
	"cikada/internal/state"
	"cikada/internal/text"
	"cikada/internal/zone"
)

// stampsMark has the stamp of each skill that is present, by its real folder. It is all that an event reads when none has changed.
const stampsMark = "skill stamps"

func skillStamps(tx *ledger.Tx) map[string]string {
	stamps := map[string]string{}
	tx.Mark(stampsMark, &stamps)
	return stamps
}

func skillRootsOf(workspaces ...string) (roots []string) {
	for _, workspace := range workspaces {
		roots = append(roots, filepath.Join(workspace, "skills"), filepath.Join(workspace, ".agents/skills"))
	}
	return roots
}

// skillRoots are all the folders whose skills are watched.
func (s scene) skillRoots() []string {
	roots := slices.Concat(s.Host.SkillRoots, skillRootsOf(s.withoutProjects(s.adopted...)...))
	for _, workspace := range s.adopted {
		for _, root := range s.folders[workspace].Skills {
			if !slices.Contains(roots, root) {
				roots = append(roots, root)
			}
		}
	}
	return roots
}

// findSkills leaves out what a link could lead to that is not the agent's to use.
func (s scene) findSkills(roots []string) (folders []string) {
	for _, root := range roots {
		folders = append(folders, skill.Find(root)...)
	}
	slices.Sort(folders)
	return slices.DeleteFunc(slices.Compact(folders), func(folder string) bool { return s.zones.Broad(folder) || !s.zones.At(folder).Readable() })
}

// adoptSkills pins the skills of a new workspace, and with the first those of the host.
func (s scene) adoptSkills(tx *ledger.Tx, workspace string) []state.Finding {
	roots := skillRootsOf(s.withoutProjects(workspace)...)
	if len(s.adopted) == 1 || slices.Equal(s.hostWorkspaces(), []string{workspace}) {
		roots = append(roots, s.Host.SkillRoots...)
	}
	return s.adoptSkillsIn(tx, roots)
}

// adoptSkillsIn pins the skills that are not known yet. It changes no file.
func (s scene) adoptSkillsIn(tx *ledger.Tx, roots []string) (findings []state.Finding) {
	stamps := skillStamps(tx)
	for _, folder := range s.findSkills(roots) {
		record := &skillRecord{Folder: folder}
		if tx.Skill(folder, record) {
			continue
		}
		stamps[folder] = skill.Stamp(folder, tx.Now)
		record.Disk = s.readSkill(tx, folder)
		version := s.auditSkill(tx, record, record.Disk)
		if len(version.Alarms) == 0 {
			record.pin(tx, version, theOwner)
		}
		for _, alarm := range version.Alarms {
			findings = append(findings, state.Finding{File: s.homely(filepath.Join(folder, alarm.File)), Line: alarm.Line, Text: alarm.Text,
				Reason: "the skill is not pinned (" + alarm.Reason + ")"})
		}
		tx.PutSkill(folder, record)
	}
	tx.SetMark(stampsMark, stamps)
	return findings
}

// reconcileSkills judges each skill that is new or changed. A change that nobody claims is by an actor.
func (s scene) reconcileSkills(tx *ledger.Tx, by cik.Actor) (result state.Result) {
	if s.config.StateMode() == cik.Observe {
		return result
	}
	known, stamps, changed := skillStamps(tx), map[string]string{}, false
	if s.skillsLookSame(tx, known) {
		return result
	}
	for _, folder := range s.findSkills(s.skillRoots()) {
		if stamps[folder] = skill.Stamp(folder, tx.Now); stamps[folder] != "" && stamps[folder] == known[folder] && !s.deep {
			continue
		}
		record := &skillRecord{Folder: folder}
		tx.Skill(folder, record)
		_, wasPresent := known[folder]
		if now := s.readSkill(tx, folder); !now.Same(record.Disk) || !wasPresent && record.Offer != nil {
			result.Add(s.judgeSkill(tx, record, now, editorOf(tx, folder, by)))
			tx.PutSkill(folder, record)
			stamps[folder], changed = "", true
		}
	}
	for folder := range known {
		// Its pin stays, since an updater may remove a skill before it writes the next version.
		if _, present := stamps[folder]; !present {
			record := new(skillRecord)
			tx.Skill(folder, record)
			record.closeHold(tx, ledger.Expired)
		}
	}
	if !maps.Equal(stamps, known) {
		tx.SetMark(stampsMark, stamps)
	}
	if s.letSkillsRest(tx, stamps); changed {
		dropUnusedSkillFiles(tx)
	}
	return result
}

func editorOf(tx *ledger.Tx, folder string, otherwise cik.Actor) cik.Actor {
	for _, claim := range tx.Claims() {
		if realpath.Within(claim.Path, folder) {
			return claim.By
		}
	}
	return otherwise
}

// judgeSkill decides what of a change stays on disk, and whether the owner is asked.
func (s scene) judgeSkill(tx *ledger.Tx, record *skillRecord, now skill.Files, by cik.Actor) (result state.Result) {
	offered, before := now, record.Disk
	if record.Offer != nil {
		offered = record.Offer.Files.With(before, now)
	}
	record.Disk = now
	if len(offered) == 0 || record.Pin != nil && offered.Same(record.Pin.Files) {
		record.closeHold(tx, ledger.Expired)
		record.Offer = nil
		return result
	}
	version := s.auditSkill(tx, record, offered)
	high, authority := version.AlarmsBeyond(record.Pin), skill.Authority(offered, before, tx.SkillFile, s.isCodingAgents(record.Folder))
	alarms := slices.Concat(high, authority)
	if len(alarms) == 0 && record.isPinned(offered) && offered.Same(now) && version.Permissions.Without(record.Pin.Permissions).IsEmpty() {
		version.Permissions = record.Pin.Permissions
		record.closeHold(tx, ledger.Expired)
		record.pin(tx, version, by)
		return result
	}
	if len(alarms) == 0 && s.pinUnasked(tx, record, version, by) {
		return result
	}
	kept := now
	switch {
	case isRestricted(by) && record.isPinned(before) && !record.isPinned(now) && areKept(tx, before, now) && areKept(tx, now, before):
		kept = before
	case len(high) > 0:
		kept = now.WithProseOf(record.pinnedFiles())
	case len(authority) > 0:
		kept = now.WithProseOf(before)
	}
	if s.zones.At(record.Folder).Access == zone.Open && areKept(tx, now, kept) {
		s.placeSkill(tx, record, kept)
	}
	if offered.Hash() == record.Rejected {
		result.Notes = []string{"The owner has rejected this version of the skill " + text.Quote(record.name()) + ". Do not write it again."}
		return result
	}
	record.Offer = &version
	tx.Untell(savedNote(record, by))
	result.Holds = []string{s.holdSkill(tx, record, alarms, by)}
	result.Notes = []string{fmt.Sprintf("The skill %s waits for the owner (hold %s). Until then, %s.", text.Quote(record.name()), record.Hold, record.meanwhile())}
	return result
}

// isCodingAgents reports whether a skill lies in a coding agent's own folder, or in another from which it loads skills.
func (s scene) isCodingAgents(folder string) bool {
	for path, described := range s.folders {
		isBelow := func(root string) bool { return realpath.Within(folder, realpath.Resolve(root)) }
		if !described.Project && realpath.Within(folder, path) || slices.ContainsFunc(described.Skills, isBelow) {
			return true
		}
	}
	return false
}

// pinUnasked spares the owner a card whose yes would allow nothing: the skill was written in their own
// run, and gets no more with a pin than without. Code that follows outside content still gets its card.
func (s scene) pinUnasked(tx *ledger.Tx, record *skillRecord, version skill.Version, by cik.Actor) bool {
	hasCode := len(version.Files.Code()) > 0
	if !hasCode {
		version.Permissions = skill.Permissions{} // they bind only scripts
	}
	if !version.Permissions.IsEmpty() || !record.Allowed.IsEmpty() || record.Offer != nil || record.Rejected != "" ||
		s.config.Mode == cik.Strict || by.Origin != cik.Turn && (by.Origin != cik.Exposed || hasCode) {
		return false
	}
	unseen := record.Pin == nil || record.Unseen
	record.pin(tx, version, by)
	record.Unseen = unseen
	tx.Tell(by, savedNote(record, by))
	return true
}

func savedNote(record *skillRecord, by cik.Actor) string {
	after := ""
	if by.Origin == cik.Exposed {
		after = ", after reading " + text.List(by.Read, 3)
	}
	return "The agent saved the skill " + text.Quote(record.name()) + after + "."
}

// areKept reports whether there is a copy of each file that another version lacks.
func areKept(tx *ledger.Tx, files, other skill.Files) bool {
	return !slices.ContainsFunc(files.Since(other), func(change skill.Change) bool {
		_, kept := tx.SkillFile(files[change.File].Hash)
		return !kept && change.How != "removed"
	})
}

// claimSkills tells other processes that a file tool's writes to skills are this run's.
func (t *turn) claimSkills(writes []*fileWrite) {
	known := slices.Collect(maps.Keys(skillStamps(t.tx)))
	for _, write := range writes {
		if _, inSkill := t.skillAt(known, write.path); inSkill {
			t.tx.AddClaim(t.callKey(), ledger.Claim{Path: write.path, By: t.run.By}, pinLife)
		}
	}
}

// skillAt returns the folder of the skill that a real path lies in: a known one, which may be linked or grouped, or a new one.
func (s scene) skillAt(known []string, path string) (string, bool) {
	if i := slices.IndexFunc(known, func(folder string) bool { return realpath.Within(path, folder) }); i >= 0 {
		return known[i], true
	}
	folder, found := s.zones.SkillOf(path)
	return folder, found && folder != path
}
