package guard

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/gate"
	"cikada/internal/journal"
	"cikada/internal/ledger"
	"cikada/internal/state"
	"cikada/internal/text"
)

// author is the command's run as it stands now, which may have been exposed since.
func (s *session) author(tx *ledger.Tx) state.Author {
	author := authorOf(runOf(tx, s.ticket.By))
	author.Command = s.ticket.ID
	return author
}

// asker is the run as it stood when it gave the command. What the command itself read cannot have led to it.
func (s *session) asker() cik.Actor {
	by := s.ticket.By
	by.Command = s.ticket.ID
	return by
}

func (s *session) skillName() string {
	if s.ticket.Skill == "" {
		return ""
	}
	return filepath.Base(s.ticket.Skill)
}

// settle judges all that a command did. If it lost too much, settle ends what is left of it and
// puts the files back. Then it reconciles the state files and tells the owner and the model.
func (s *session) settle(kill func(), lingers bool) (stopped bool, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.stop == nil && !s.journal.Empty() {
		err = s.ledger.Update(func(tx *ledger.Tx) error {
			s.bookLosses(tx)
			s.stop = s.judgeLosses(tx)
			return nil
		})
	}
	s.stop = cmp.Or(s.stop, s.judgeKeyFiles(!lingers || s.lodge != nil), s.judgeGitConfigs())
	if s.lodge != nil {
		return s.stop != nil, errors.Join(err, s.settleLodged(kill, lingers))
	}
	var putBack *ledger.Change
	if stopped = s.stop != nil; stopped {
		// A dying process may still wait for an answer, which needs the mutex.
		s.mutex.Unlock()
		kill()
		s.mutex.Lock()
		s.asks = append([]card.Finding{*s.stop}, s.asks...)
		putBack, err = s.revert(s.journal, s.ticket.ID)
	}
	s.inBackground = lingers && !stopped
	reverted := stopped && err == nil
	return stopped, errors.Join(err, s.ledger.Update(func(tx *ledger.Tx) error {
		s.book(tx, putBack, reverted)
		s.report(tx, reverted)
		return nil
	}))
}

// judgeLosses looks at what is gone now, which also shows files that were cut short.
func (s *session) judgeLosses(tx *ledger.Tx) *card.Finding {
	lost := s.journal.Lost()
	if beyond := slices.DeleteFunc(slices.Clone(lost), func(path string) bool { return !s.overreaches(path) }); len(beyond) > 0 {
		return lossFinding(beyond, gate.Overreach)
	}
	if finding := s.overLimit(lost); finding != nil || len(lost) < 2 {
		return finding
	}
	// A wipe of state files alone is the state guard's to hold.
	var wiped []string
	for _, workspace := range s.adopted {
		wiped = append(wiped, s.workspace(workspace).Wiped(tx)...)
	}
	if others := slices.DeleteFunc(slices.Clone(lost), func(path string) bool { return slices.Contains(wiped, path) }); len(others) > 0 && len(others) < len(lost) {
		return lossFinding(lost, gate.Wipe)
	}
	return nil
}

// book enters the command's changes in the ledger.
func (s *session) book(tx *ledger.Tx, putBack *ledger.Change, reverted bool) {
	author := s.author(tx)
	if s.journal.Empty() {
		author.Command = ""
	} else {
		summary := s.secrets().Redact(s.ticket.line())
		tx.AddChange(ledger.Change{ID: s.ticket.ID, Type: ledger.JournalChange, By: author.Actor, Summary: "ran " + text.Short(summary, 200)})
	}
	endRevert(tx, s.ticket.ID, putBack)
	if reverted && !s.journal.Empty() {
		tx.MarkUndone(s.ticket.ID)
	}
	if !s.journal.Empty() {
		s.bookLosses(tx)
		s.bookMaking(tx)
	}
	for _, workspace := range s.adopted {
		by := onDisk
		if workspace == s.ticket.Workspace || s.ticket.Workspace == "" {
			by = author
		} else if s.folders[workspace].Project && !isClaimed(tx, workspace) {
			continue // there may be hundreds, and each is looked at when an agent next works in it
		}
		result := s.reconcile(tx, workspace, by, func(path string) bool { return s.ticket.Allowed.MayChange(cik.Delete, path) })
		s.notes = append(s.notes, result.Notes...)
	}
	if !s.glancing {
		setRestingSkills(tx, "") // nothing saw which of them it changed
	}
	installs := slices.ContainsFunc(s.ticket.Allowed, func(approved cik.Effect) bool { return approved.Kind == cik.Install })
	if len(s.skills.edited) > 0 || installs {
		s.notes = append(s.notes, s.reconcileSkills(tx, onDisk.Actor).Notes...)
	}
	if installs {
		for _, id := range s.pinInstalled(tx) {
			s.notes = slices.DeleteFunc(s.notes, func(note string) bool { return strings.Contains(note, "(hold "+id+")") })
		}
	}
}

// report tells of the refusals so far, and raises one hold for the effects that could be allowed.
func (s *session) report(tx *ledger.Tx, reverted bool) {
	by, who := s.author(tx).Actor, "A command"
	if s.ticket.Skill != "" {
		who = "The script of the skill " + text.Quote(s.skillName())
	}
	s.reportDenials(tx, by)
	s.reportKeyFiles(tx)
	if attempts := s.refusals[s.reportedRefusals:]; len(attempts) > 0 {
		remedy := adviceOn(attempts, remedyFor)
		tx.Tell(by, who+" tried to "+strings.Join(attempts, "; and to ")+". That was refused. "+remedy)
		s.notes = append(s.notes, "Cikada does not let commands "+strings.Join(attempts, "; or ")+". "+remedy+" "+adviceOn(attempts, detourFor))
	}
	asks := s.asks[s.reportedAsks:]
	fingerprint := s.ticket.fingerprint(tx)
	if s.reportedAsks > 0 {
		fingerprint = tx.Fingerprint(fingerprint, fmt.Sprint(asks))
	}
	s.reportedRefusals, s.reportedAsks = len(s.refusals), len(s.asks)
	if len(asks) == 0 {
		return
	}
	held := s.heldCommand(s.ticket, card.Effects(card.Action{Findings: asks}), asks)
	held.Ticket.Awaits, held.Skill, held.Again, held.PutBack = "", s.skillName(), true, reverted
	note := heldNote(hold(tx, s.asker(), s.ticket.Workspace, fingerprint, held), held, by, s.ticket.ByAgent)
	if reverted {
		note += " The command was stopped and all that it changed was put back."
	}
	s.notes = append(s.notes, note)
}

// reportIfInBackground does not wait for a server that may run for days.
func (s *session) reportIfInBackground() {
	if s.lodge != nil {
		_ = s.ledger.Update(s.leaveReport) // the host may kill the supervisor with the command
	} else if s.inBackground {
		_ = s.ledger.Update(func(tx *ledger.Tx) error { s.report(tx, false); return nil }) // the refusal stands either way
	}
}

// stoppedBefore stands in for the finding of a supervisor that was killed while it put files back.
func (s *session) stoppedBefore() *card.Finding {
	finding := lossFinding(slices.DeleteFunc(s.journal.Paths(), func(path string) bool { return !s.journal.Counts(path) }), gate.Verdict{})
	finding.Verdict = findingOn(finding.Effect).Verdict
	return finding
}

// recover settles the commands whose supervisor was killed, and finishes the undos that were.
func (g *Guard) recover() error {
	if err := errors.Join(g.recoverSnapshots(), g.collectLodges()); err != nil {
		return err
	}
	var orphans []*session
	var undos []ledger.Change
	err := g.ledger.Update(func(tx *ledger.Tx) error {
		undos = cutOffUndos(tx)
		for _, body := range tx.RedeemedTickets() {
			command := new(ticket)
			tx.Decode(body, command)
			// A snapshot must be compared first, which the next event does.
			if g.isRunning(command.ID) || !isGone(g.snapshotPath(command.ID)) {
				continue
			}
			record, err := journal.Open(g.journalPath(command.ID), g.ledger.Box)
			if errors.Is(err, fs.ErrNotExist) {
				record, err = g.newJournal(command.ID), nil
			}
			switch {
			case errors.Is(err, journal.ErrInUse):
			case err != nil:
				tx.Tell(command.By, "A command was cut off, and what it changed cannot be checked: "+text.Plain(err.Error()))
				tx.DropClaims(command.ID)
				tx.DropTicket(command.ID)
			default:
				orphan := g.scene(tx.Workspaces()).newSession(command, record)
				if begun := begunReverts(tx)[command.ID]; record.Reverting() || begun.Redo != "" {
					orphan.stop = orphan.stoppedBefore()
				}
				orphan.resumeKeys()
				orphans = append(orphans, orphan)
			}
		}
		return nil
	})
	for _, orphan := range orphans {
		// Its processes need no killing: without a supervisor they can open and change nothing.
		_, failure := orphan.settle(func() {}, false)
		err = errors.Join(err, failure, orphan.finish())
	}
	for _, change := range undos {
		err = errors.Join(err, g.finishUndo(change))
	}
	return err
}
