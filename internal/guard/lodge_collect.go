package guard

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"cikada/internal/journal"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
)

// collectLodges settles the commands that have ended inside a host's own sandbox.
func (g *Guard) collectLodges() (err error) {
	for _, lodging := range g.lodgings() {
		if !isOwnFolder(lodging) {
			continue
		}
		listed, _ := os.ReadDir(lodging)
		for _, found := range listed {
			dir := filepath.Join(lodging, found.Name())
			if filepath.Ext(dir) != "" {
				continue
			}
			lock, busy := lockFolder(dir)
			if busy != nil {
				continue
			}
			err = errors.Join(err, g.collect(&lodge{dir: dir}))
			lock.Close()
		}
		if len(listed) > 0 {
			dropSpends(lodging)
		}
	}
	return err
}

func (g *Guard) collect(l *lodge) error {
	id := filepath.Base(l.dir)
	// Without a report the supervisor was killed, and its journal is judged alone.
	if sealed, err := os.ReadFile(l.reportPath()); err == nil {
		data, _ := g.ledger.Box.Open(sealed)
		_ = json.Unmarshal(data, &l.report)
	}
	var s *session
	err := g.ledger.Update(func(tx *ledger.Tx) error {
		command := new(ticket)
		if !tx.RedeemTicket(id, command) {
			return nil
		}
		record, err := g.takeJournal(l, id)
		if err != nil {
			return fmt.Errorf("cannot take in what a command saved in %s: %w; free space in %s, or move that folder away", l.dir, err, g.Home)
		}
		s = g.scene(tx.Workspaces()).newSession(command, record)
		s.takeReport(tx, l.report)
		return nil
	})
	if err != nil {
		return err
	}
	if s != nil {
		// Its processes need no killing: without a supervisor they can open and change nothing.
		_, err = s.settle(func() {}, false)
		err = errors.Join(err, s.finish(), g.ledger.Update(func(tx *ledger.Tx) error {
			if run, found := tx.Run(s.ticket.By.RunKey()); found && len(s.notes) > 0 {
				run.Owed = append(run.Owed, s.notes...)
				tx.PutRun(run)
			}
			return nil
		}))
	}
	return errors.Join(err, os.RemoveAll(l.dir))
}

// takeJournal copies a lodge's journal into the home, and opens it.
func (g *Guard) takeJournal(l *lodge, id string) (*journal.Journal, error) {
	left, err := os.Open(filepath.Join(l.dir, "journal", id))
	if errors.Is(err, fs.ErrNotExist) {
		return g.newJournal(id), nil
	}
	if err != nil {
		return nil, err
	}
	defer left.Close()
	if err := realpath.Write(realpath.ResolveParent(g.journalPath(id)), left, 0o600, time.Time{}); err != nil {
		return nil, err
	}
	return journal.Open(g.journalPath(id), g.ledger.Box)
}

func (s *session) takeReport(tx *ledger.Tx, report lodgeReport) {
	s.stop, s.asks, s.refusals, s.noticed = report.Stop, report.Asks, report.Refusals, report.Noticed
	run := runOf(tx, s.ticket.By)
	for _, source := range report.Read {
		expose(tx, &run, source)
	}
	if len(report.Effects) > 0 {
		tx.Spend(ledger.Spender{Run: run, Ticket: s.ticket.ID}, report.Spent)
		recordEffects(tx, s.ticket.By, report.Effects, report.Spent)
	}
	if !report.Ended {
		report.Claims = append(report.Claims, s.journal.Paths()...)
	}
	for _, path := range report.Claims {
		tx.AddClaim(s.ticket.ID, ledger.Claim{Path: path, By: run.By}, time.Hour)
	}
}
