package guard

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/durable"
	"cikada/internal/gitnotes"
	"cikada/internal/ledger"
)

// A host with a sandbox of its own starts the wrapper inside it, where Cikada's home is read-only.
// Opening the home to that sandbox would weaken it. So the supervisor lodges in a temporary folder:
// it decides by a copy of the ledger, and leaves its journal and a sealed report there. The host's
// next event, which runs outside, takes both in. See lodge_collect.go.

// lodge is the folder of one command's supervisor, which holds a lock on it while it lives.
type lodge struct {
	dir  string
	lock *os.File
	// isPrivate means that nobody outside the host's sandbox will see the folder.
	isPrivate bool
	report    lodgeReport
	// unsaved means that something was spent or refused since the report was stored.
	unsaved bool
}

// lodgeReport is what the real ledger must learn of a command.
type lodgeReport struct {
	Stop     *card.Finding  `json:"stop,omitempty"`
	Asks     []card.Finding `json:"asks,omitempty"`
	Refusals []string       `json:"refusals,omitempty"`
	Claims   []string       `json:"claims,omitempty"`
	Noticed  []string       `json:"noticed,omitempty"`
	Read     []string       `json:"read,omitempty"`
	Effects  []cik.Effect   `json:"effects,omitempty"`
	Spent    []cik.Spend    `json:"spent,omitempty"`
	// Ended means that the claims are complete.
	Ended bool `json:"ended,omitempty"`
}

// privateTemp is writable even in a read-only sandbox, which has one to itself.
const privateTemp = "/dev/shm"

// lodgings are the folders that may hold lodges. They do not depend on the environment alone, which a host's sandbox may change.
func (s Setting) lodgings() (folders []string) {
	name := fmt.Sprintf("cikada-lodge-%d-%.4x", os.Getuid(), sha256.Sum256([]byte(s.Home)))
	for _, temp := range []string{"/tmp", fmt.Sprint("/tmp/claude-", os.Getuid()), "/tmp/claude", os.TempDir(), privateTemp} {
		if folder := filepath.Join(temp, name); !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// isOwnFolder is false for one that another user made or can write.
func isOwnFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir() && info.Mode().Perm() == 0o700 && int(info.Sys().(*syscall.Stat_t).Uid) == os.Getuid()
}

func lockFolder(path string) (*os.File, error) {
	folder, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if err := unix.Flock(int(folder.Fd()), unix.LOCK_EX|unix.LOCK_NB); err != nil {
		folder.Close()
		return nil, err
	}
	return folder, nil
}

// OpenFor opens the home to redeem a ticket, or a lodge if the home is read-only.
func OpenFor(setting Setting, ticket string) (*Guard, error) {
	if !ledger.IsReadOnly(setting.Home) {
		return Open(setting)
	}
	lodged, err := newLodge(setting, ticket)
	if err != nil {
		return nil, err
	}
	g, err := open(setting, func(home string) (*ledger.Ledger, error) { return ledger.OpenCopy(home, lodged.dir) })
	if err != nil {
		os.RemoveAll(lodged.dir)
		return nil, err
	}
	g.lodge, gitnotes.Scratch = lodged, lodged.dir
	return g, nil
}

// newLodge names the folder only when it is locked. The name is the ticket's, so that the ticket serves once.
func newLodge(setting Setting, ticket string) (*lodge, error) {
	if ticket != filepath.Base(ticket) || filepath.Ext(ticket) != "" {
		return nil, errUsedTicket
	}
	for _, lodging := range setting.lodgings() {
		_ = os.Mkdir(lodging, 0o700) // it may be there
		if !isOwnFolder(lodging) {
			continue
		}
		draft, err := os.MkdirTemp(lodging, "*.new")
		if err != nil {
			continue
		}
		l := &lodge{dir: filepath.Join(lodging, ticket), isPrivate: filepath.Dir(lodging) == privateTemp}
		if l.lock, err = lockFolder(draft); err == nil {
			err = os.Mkdir(filepath.Join(draft, "journal"), 0o700)
		}
		if err == nil && os.Rename(draft, l.dir) != nil {
			err = errUsedTicket
		}
		if err != nil {
			return nil, errors.Join(err, os.RemoveAll(draft))
		}
		if l.isPrivate {
			err = os.Setenv("TMPDIR", privateTemp) // for the proxy's certificate
		}
		return l, err
	}
	return nil, errors.New("the host's sandbox lets Cikada write nowhere, so the command did not run; allow it to write to /tmp")
}

var errUsedTicket = errors.New("this command's ticket is unknown or used; the agent must call the tool again")

func (l *lodge) reportPath() string { return filepath.Join(l.dir, "report") }

// leaveReport stores what is known by now. The session's mutex is held.
func (s *session) leaveReport(tx *ledger.Tx) error {
	report := &s.lodge.report
	report.Stop, report.Asks, report.Refusals, report.Noticed = s.stop, s.asks, s.refusals, s.noticed
	report.Claims, report.Read = tx.Claimed(s.ticket.ID), runOf(tx, s.ticket.By).By.Read
	data, err := json.Marshal(report)
	if err != nil {
		return err
	}
	return durable.WriteFile(s.lodge.reportPath(), s.ledger.Box.Seal(data), 0o600)
}

// onWire runs the gate's work for a connection, with the session's mutex held. In a lodge nothing
// leaves before its spending is stored, and what must wait is asked about when the command ends.
func (s *session) onWire(work func(*ledger.Tx)) error {
	if s.lodge == nil {
		return s.ledger.Update(func(tx *ledger.Tx) error { work(tx); return nil })
	}
	turn, err := s.lodge.takeTurn()
	if err != nil {
		return err
	}
	defer turn.Close()
	return s.ledger.Update(func(tx *ledger.Tx) error {
		if err := s.learnSpends(tx); err != nil {
			return err
		}
		if work(tx); !s.lodge.unsaved {
			return nil
		}
		s.lodge.unsaved = false
		return errors.Join(s.leaveReport(tx), s.leaveSpends())
	})
}

// refuseLodged stands in for holding a request, which a copy of the ledger would lose.
func (s *session) refuseLodged(findings []card.Finding) string {
	if len(s.asks) < maxReported {
		s.asks, s.lodge.unsaved = append(s.asks, findings...), true
	}
	return "Cikada refused " + card.Summarise(card.Action{Findings: findings}) + ". It did NOT happen. The owner is asked when the command ends."
}

// settleLodged ends a command that was stopped, and leaves the rest to the next event. The session's mutex is held.
func (s *session) settleLodged(kill func(), lingers bool) (err error) {
	if s.stop != nil {
		s.mutex.Unlock()
		kill()
		s.mutex.Lock()
	}
	s.inBackground = lingers && s.stop == nil
	if s.lodge.isPrivate {
		err = s.settlePrivately()
	} else if s.stop != nil {
		s.notes = append(s.notes, "Cikada stopped this command, and is putting back what it changed.")
	}
	s.lodge.report.Ended = !s.inBackground
	return errors.Join(err, s.ledger.Update(s.leaveReport))
}

// settlePrivately does what it can where no report will be collected.
func (s *session) settlePrivately() (err error) {
	if s.stop != nil {
		_, err = s.revert(s.journal, s.ticket.ID)
	}
	if s.stop != nil || len(s.asks)+len(s.refusals) > 0 {
		s.notes = append(s.notes, "Cikada refused part of this command, and cannot ask the owner from inside the host's sandbox. Tell them, and do not try another way.")
	}
	return err
}

// leave frees the lodge for collecting.
func (l *lodge) leave() {
	if l == nil {
		return
	}
	if l.isPrivate {
		os.RemoveAll(l.dir)
	}
	l.lock.Close()
}
