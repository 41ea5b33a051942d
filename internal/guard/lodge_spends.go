package guard

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"cikada/internal/cik"
	"cikada/internal/durable"
	"cikada/internal/ledger"
)

// Each lodge has a copy of the ledger to itself, so commands that run at once would each find a grant whole.
// They take turns on the wire, and leave what they spend in a file beside their lodges. It outlasts its
// lodge, for those whose copies are older than the collecting.

const spentSuffix = ".spent"

type lodgeSpends struct {
	By    cik.Actor   `json:"by"`
	Spent []cik.Spend `json:"spent"`
}

// takeTurn waits until no neighbour decides. Closing the file ends the turn.
func (l *lodge) takeTurn() (*os.File, error) {
	lodging, err := os.Open(filepath.Dir(l.dir))
	if err != nil {
		return nil, err
	}
	for err = unix.EINTR; errors.Is(err, unix.EINTR); {
		err = unix.Flock(int(lodging.Fd()), unix.LOCK_EX)
	}
	if err != nil {
		return nil, errors.Join(err, lodging.Close())
	}
	return lodging, nil
}

// learnSpends books in the copy what the neighbours have spent, as far as it lacks that.
func (s *session) learnSpends(tx *ledger.Tx) error {
	lodging := filepath.Dir(s.lodge.dir)
	listed, err := os.ReadDir(lodging)
	if err != nil {
		return err
	}
	for _, file := range listed {
		ticket, isSpends := strings.CutSuffix(file.Name(), spentSuffix)
		if !isSpends {
			continue
		}
		var theirs lodgeSpends
		path := filepath.Join(lodging, file.Name())
		data, err := os.ReadFile(path)
		if os.IsNotExist(err) {
			continue // it was dropped before our copy was made
		}
		if err == nil {
			data, err = s.ledger.Box.Open(data)
		}
		if err == nil {
			err = json.Unmarshal(data, &theirs)
		}
		if err != nil {
			return fmt.Errorf("cannot read what another command has spent: %w; remove %s", err, path)
		}
		tx.Spend(ledger.Spender{Run: ledger.Run{By: theirs.By}, Ticket: ticket}, theirs.Spent[min(tx.SpendsOf(ticket), len(theirs.Spent)):])
	}
	return nil
}

func (s *session) leaveSpends() error {
	onWire := slices.DeleteFunc(slices.Clone(s.lodge.report.Spent), func(spend cik.Spend) bool { return spend.Local })
	if len(onWire) == 0 || s.lodge.isPrivate {
		return nil
	}
	data, err := json.Marshal(lodgeSpends{s.ticket.By, onWire})
	if err != nil {
		return err
	}
	return durable.WriteFile(s.lodge.dir+spentSuffix, s.ledger.Box.Seal(data), 0o600)
}

// dropSpends removes those files once no lodge is left. A later one finds all of it in the ledger.
func dropSpends(lodging string) {
	listed, _ := os.ReadDir(lodging)
	if slices.ContainsFunc(listed, func(found os.DirEntry) bool { return found.IsDir() && filepath.Ext(found.Name()) == "" }) {
		return
	}
	for _, file := range listed {
		if strings.HasSuffix(file.Name(), spentSuffix) {
			_ = os.Remove(filepath.Join(lodging, file.Name())) // the next event tries again
		}
	}
}
