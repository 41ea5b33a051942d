package guard

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/gate"
	"cikada/internal/journal"
	"cikada/internal/ledger"
	"cikada/internal/proxy"
	"cikada/internal/sandbox"
)

// StatusStopped is the exit status of a command that Cikada stopped and reverted.
const StatusStopped = 125

// session is one command under supervision. It is the sandbox's warden.
type session struct {
	scene
	// mutex guards all below: files, connections and the command's end arrive on different goroutines.
	mutex   sync.Mutex
	ticket  *ticket
	journal *journal.Journal
	// running is the lock that shows the session to be alive, and notRunning why it could not be taken.
	running    *os.File
	notRunning error
	files      fileBook
	skills     skillBook
	watched    *watchedSecrets
	loans      []loan
	logins     []login
	keyFiles   keyBook
	ssh        sshBook
	// holdsSecret means that a store's program has read one, and usesDebugger that a process can look into others.
	holdsSecret, usesDebugger bool
	// gitConfigs has the first content of each that the command changed.
	gitConfigs map[string][]byte
	// left is what remains of the ticket's allowance on the wire.
	left gate.Allowance
	// asks are the refused effects that running the command again could allow; stop is the one that ended it.
	asks []card.Finding
	stop *card.Finding
	// refusals complete "tried to", and notes are for the model.
	refusals, refusedPlaces, notes []string
	reportedAsks, reportedRefusals int
	limits                         limitWatch
	// resting are the folders to judge before the command uses them, and hasChanged whether it has changed a file by then.
	resting    []string
	hasChanged bool
	// inBackground means that the command has ended and only its children still run.
	inBackground bool
}

// Run redeems a ticket and supervises its command, in a process that early.Launch started.
// It reports to the front when the command ends, and returns when its children have too.
func (g *Guard) Run(id string, front *sandbox.Front) error {
	s, err := g.redeem(id)
	if err != nil {
		return err
	}
	return s.supervise(front)
}

func (s *session) supervise(front *sandbox.Front) error {
	if done := s.ticket.Done; done != nil {
		fmt.Print(done.Output)
		front.Report(sandbox.Outcome{Status: done.Status, Message: "Cikada ran this command when the owner approved it, and did not repeat it. That was its output."})
		return s.finish()
	}
	command, cleanUp, err := s.start(front.Group)
	if err != nil {
		return errors.Join(err, s.finish())
	}
	defer cleanUp()
	go s.attend(front, command)

	status, lingers := command.Wait()
	if status != 0 {
		s.explainFailure()
	}
	s.limits.output.Drain()
	stopped, err := s.settle(command.Kill, lingers)
	if stopped || s.limits.passed.Load() {
		status = StatusStopped
	}
	if stopped || !lingers {
		cleanUp()
		err = errors.Join(err, s.finish())
	}
	s.mutex.Lock()
	if err != nil {
		s.notes = append(s.notes, "Cikada could not settle what the command changed: "+err.Error())
		status = max(status, 2)
	}
	front.Report(sandbox.Outcome{Status: status, Message: strings.Join(s.notes, "\n")})
	s.mutex.Unlock()
	if stopped || !lingers {
		return nil
	}
	command.WaitAll()
	s.limits.output.Drain()
	_, err = s.settle(command.Kill, false)
	return errors.Join(err, s.finish())
}

// explainFailure asks about what was withheld from a command that might have done without it.
func (s *session) explainFailure() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.askForDatabases()
	s.askForSSHKeys()
}

func (g *Guard) redeem(id string) (s *session, err error) {
	err = g.ledger.Update(func(tx *ledger.Tx) error {
		command := new(ticket)
		if !tx.RedeemTicket(id, command) {
			return errUsedTicket
		}
		var done result
		var approved action
		switch {
		case command.Awaits == "":
		case take(tx, command.Awaits, ledger.Done, &done):
			command.Done = &done
		case take(tx, command.Awaits, ledger.Approved, &approved):
			command.Allowed, command.Hashes = approved.Ticket.Allowed, approved.Ticket.Hashes
		default:
			return errors.New("this command waits for the owner's approval; `cikada holds` shows it")
		}
		if len(command.Allowed) > 0 && g.IsPaused() {
			return errPaused
		}
		g.Host = command.Host
		s = g.scene(tx.Workspaces()).beginSession(tx, command)
		return nil
	})
	return s, err
}

// beginSession is for a ticket that has just been redeemed.
func (s scene) beginSession(tx *ledger.Tx, command *ticket) *session {
	begun := s.newSession(command, s.newJournal(command.ID))
	begun.findScripts(tx)
	begun.findResting(tx)
	return begun
}

func (s scene) newSession(command *ticket, record *journal.Journal) *session {
	started := &session{scene: s, ticket: command, journal: record, left: command.Allowed, watched: &watchedSecrets{collect: s.collectSecrets}}
	started.files, started.keyFiles = newFileBook(), keyBook{seen: map[string]sighting{}, changed: map[string]*changedKeys{}}
	started.running, started.notRunning = s.lockRunning(command.ID)
	if command.ByAgent {
		started.tracked = trackedIn(command.Workspace)
	}
	record.Cap = megabytes(s.config.Limits.JournalMegabytes)
	for _, workspace := range s.adopted {
		started.files.workspaces = append(started.files.workspaces, s.workspace(workspace))
		roots := s.workspace(workspace).Roots()
		if started.files.stateRoots = append(started.files.stateRoots, roots...); workspace == command.Workspace {
			started.files.ownRoots = roots
		}
	}
	return started
}

func (g *Guard) journalPath(id string) string {
	if g.lodge != nil {
		return filepath.Join(g.lodge.dir, "journal", id)
	}
	return filepath.Join(g.Home, "journal", id)
}

func (g *Guard) newJournal(id string) *journal.Journal {
	return journal.New(g.journalPath(id), g.ledger.Box)
}

func (s *session) start(group int) (command sandbox.Command, cleanUp func(), err error) {
	if err := cmp.Or(s.notRunning, checkHashes(s.ticket.Hashes)); err != nil {
		return nil, nil, err
	}
	// Seatbelt does not nest, so on macOS a host's own sandbox has the command to itself.
	unconfined := !s.config.Sandbox || s.config.Mode == cik.Observe || s.lodge != nil && sandbox.NeedsProfile || s.ticket.leavesSandbox()
	if s.glancing = !unconfined && !sandbox.NeedsProfile && len(s.ticket.Errands) == 0; !s.glancing {
		if err := s.wakeForAll(); err != nil {
			return nil, nil, err
		}
	}
	env := s.withoutHostSecrets(os.Environ())
	spec := sandbox.Spec{Args: s.ticket.argv(), Dir: s.ticket.Dir, Group: group, Env: override(slices.Clone(env), s.ticket.Env...)}
	if unconfined {
		if s.config.Sandbox && s.ticket.leavesSandbox() {
			s.notes = append(s.notes, "Cikada ran this command unconfined, as the owner approved. What it did cannot be undone.")
		}
		command, err = sandbox.StartUnconfined(spec)
		return command, func() {}, err
	}
	if err := s.checkSandbox(); err != nil {
		return nil, nil, err
	}
	judge, env := s.newWire(s.withoutOthersKeys(env))
	way, err := proxy.New(judge, judge.network)
	if err != nil {
		return nil, nil, err
	}
	trust, cleanUp, err := way.Variables(env)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot store the proxy's certificate: %w; free some space, or set TMPDIR to a folder that you can write", err)
	}
	args, stopErrands, err := s.offerErrands()
	if err != nil {
		cleanUp()
		return nil, nil, err
	}
	distrust := cleanUp
	spec.Args, cleanUp = args, func() { stopErrands(); distrust() }
	spec.Env = override(s.withOwnTmux(s.withSSHAgent(env)), slices.Concat(s.ticket.Env, trust, []string{InsideVariable + "=1"})...)
	s.declare()
	spec.Warden, spec.Connect, spec.Answer = s, judge.connector(way), s.serveAsAgent
	spec.SocketDirs = slices.Concat(s.zones.TempRoots(), s.adopted, []string{os.Getenv("XDG_RUNTIME_DIR"), filepath.Join(s.UserHome, ".cache")})
	if !s.zones.Broad(spec.Dir) {
		spec.SocketDirs = append(spec.SocketDirs, spec.Dir)
	}
	spec.Certificate = way.Certificate()
	start := sandbox.Start
	if sandbox.NeedsProfile {
		start = s.underProfile(way, start)
	}
	if command, err = s.startLimited(start, spec); err != nil {
		cleanUp()
	}
	return command, cleanUp, err
}

// override sets variables in an environment.
func override(env []string, variables ...string) []string {
	for _, variable := range variables {
		name, _, _ := strings.Cut(variable, "=")
		env = append(slices.DeleteFunc(env, func(old string) bool { return strings.HasPrefix(old, name+"=") }), variable)
	}
	return env
}

// attend passes signals on. A command ends with its front, or when the supervisor is told to.
func (s *session) attend(front *sandbox.Front, command sandbox.Command) {
	terminate := make(chan os.Signal, 1)
	signal.Notify(terminate, syscall.SIGTERM, syscall.SIGINT)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	go func() {
		<-terminate
		command.Kill()
	}()
	front.Relay(command.Signal)
	s.mutex.Lock()
	reported := s.inBackground
	s.mutex.Unlock()
	if !reported {
		command.Kill()
	}
}

// finish ends the command's time in the ledger.
func (s *session) finish() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	defer s.lodge.leave()
	defer s.unlockRunning()
	return errors.Join(s.ledger.Update(func(tx *ledger.Tx) error {
		tx.DropClaims(s.ticket.ID)
		tx.DropTicket(s.ticket.ID)
		s.ticket.endOwnRun(tx)
		return nil
	}), s.journal.Close())
}
