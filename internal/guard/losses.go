package guard

import (
	"maps"
	"os"
	"slices"
	"strings"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/gate"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/sandbox"
)

// fileContext is the gate's context for the command's files. If the ledger cannot be read, nothing may be lost.
func (s *session) fileContext() gate.Context {
	if s.files.context == nil && s.ledger.Update(func(tx *ledger.Tx) error {
		s.readContext(tx)
		s.files.made.earlier = earlierMakings(tx)
		return nil
	}) != nil {
		s.files.context = &gate.Context{Used: cik.Usage{LocalDeletes: gate.MaxLocalDeletes}}
	}
	s.files.context.Paused = s.IsPaused()
	return *s.files.context
}

// readContext leaves out the command's own losses, which are counted from its journal.
func (s *session) readContext(tx *ledger.Tx) {
	tx.ReleaseFiles(s.ticket.ID)
	s.files.context = new(s.gateContext(tx, runOf(tx, s.ticket.By)))
}

func lossOf(paths []string) cik.Effect {
	return cik.Effect{Kind: cik.Delete, Local: true, Reversible: true, Targets: paths, Count: len(paths)}
}

// bookLosses counts what the command has lost by now, beside what other processes have meanwhile.
func (s *session) bookLosses(tx *ledger.Tx) {
	s.readContext(tx)
	if lost := s.journal.Lost(); len(lost) > 0 {
		tx.Spend(ledger.Spender{Run: runOf(tx, s.ticket.By), Ticket: s.ticket.ID}, s.files.context.After(lossOf(lost)).Spent)
	}
}

// counts leaves out what the owner approved or granted, and git's own work: it switches branches and
// packs objects by deleting files that it can make again.
func (s *session) counts(by sandbox.Process, path string) bool {
	if context := s.fileContext(); !context.Paused && s.ticket.Allowed.MayChange(cik.Delete, path) || context.Frees(path) {
		return false
	}
	if !s.isProgram(by, "git") {
		return !isDependencyList(path) && (s.ticket.Skill != "" || !s.isTracked(path))
	}
	return !strings.Contains(path, "/.git/") && (s.ticket.Skill != "" || slices.Contains(by.Args(), "clean"))
}

// isDependencyList tells the .d file that a C compiler leaves beside its source from a program in D.
func isDependencyList(path string) bool {
	stem, found := strings.CutSuffix(path, ".d")
	return found && slices.ContainsFunc([]string{".c", ".cc", ".cpp"}, func(extension string) bool {
		_, err := os.Lstat(stem + extension)
		return err == nil
	})
}

// wouldLose judges the command's losses with one more. Only files that were touched since
// the last look are looked at again, so that editing thousands of files stays quick.
func (s *session) wouldLose(path string, removing bool) *card.Finding {
	if removing && s.overreaches(path) {
		return lossFinding([]string{path}, gate.Overreach)
	}
	s.files.suspects[path] = true
	if context := s.fileContext(); !context.Paused && len(s.files.suspects) <= context.LocalRoom() {
		return nil
	}
	maps.DeleteFunc(s.files.suspects, func(suspect string, _ bool) bool { return suspect != path && !s.journal.IsLost(suspect) })
	lost := slices.Sorted(maps.Keys(s.files.suspects))
	if !removing {
		lost = slices.DeleteFunc(lost, func(suspect string) bool { return suspect == path })
	}
	return s.overLimit(lost)
}

func (s *session) overLimit(lost []string) *card.Finding {
	if verdict := gate.Decide(lossOf(lost), s.fileContext()); verdict.Decision != cik.Allow {
		return lossFinding(lost, verdict)
	}
	return nil
}

// overreaches reports whether a skill's script has no business deleting a file.
func (s *session) overreaches(path string) bool {
	if s.skills.limits != nil {
		return !s.skillMayWrite(path)
	}
	given := func(root string) bool { return realpath.Within(path, root) && !s.zones.Broad(root) }
	return s.ticket.Skill != "" && !given(s.ticket.Skill) && !slices.ContainsFunc(s.ticket.Paths, given)
}

// lossFinding is unbounded, since the command was not allowed to show how far it would go.
func lossFinding(lost []string, verdict gate.Verdict) *card.Finding {
	return &card.Finding{Verdict: verdict,
		Effect: cik.Effect{Kind: cik.Delete, Local: true, Reversible: true, Unbounded: true, Count: len(lost), Targets: lost[:min(len(lost), 3)]}}
}
