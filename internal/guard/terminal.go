package guard

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"cikada/internal/cik"
	"cikada/internal/gate"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/sandbox"
)

// RunGiven is Run for a command that the owner gives `cikada run`, or that one of the host's jobs does.
func (g *Guard) RunGiven(args []string, job string, front *sandbox.Front) error {
	s, err := g.issueToSelf(args, job)
	if err != nil {
		return err
	}
	return s.supervise(front)
}

// issueToSelf stores a command's ticket as redeemed.
// Nobody typed a message for it, so it names no target. A job stays within its folder and the paths that it is given.
func (g *Guard) issueToSelf(args []string, job string) (begun *session, err error) {
	command := &ticket{Host: g.Host, Args: asBytes(args)}
	if command.Dir, err = os.Getwd(); err != nil {
		return nil, fmt.Errorf("cannot find the working folder: %w; change to one that exists", err)
	}
	if err := g.recover(); err != nil {
		return nil, err
	}
	err = g.update(func(tx *ledger.Tx, s scene) error {
		s.glancing = true
		for _, workspace := range s.adopted {
			s.reconcile(tx, workspace, onDisk, nil)
		}
		reading, _ := s.reader(command.Dir, os.Environ()).Command(command.line()) // the sandbox does not depend on it
		s.note(command, reading)
		command.By = cik.Actor{Origin: cik.Unattended, Trigger: cik.FromTerminal, Session: "cikada run", Run: tx.NewID()}
		if job != "" {
			command.By.Trigger, command.By.Job = string(cik.CronRun), job
			given := slices.DeleteFunc(append([]string{realpath.Resolve(command.Dir)}, command.Paths...), s.zones.Broad)
			command.Bounds = s.boundsOf(tx, ledger.Run{By: command.By, Roots: slices.Concat(given, s.hostWorkspaces())}, "")
			// Its notices gather until it ends, like those of any run.
			tx.PutRun(ledger.Run{By: command.By, Started: tx.Now})
		}
		// The sandbox sees no effect of a command that it does not confine.
		if !g.config.Sandbox && g.IsPaused() && slices.ContainsFunc(reading.Effects, func(effect cik.Effect) bool {
			return gate.Decide(effect, gate.Context{Paused: true}) == gate.Paused
		}) {
			return errPaused
		}
		tx.RedeemTicket(command.store(tx), new(json.RawMessage))
		begun = s.beginSession(tx, command)
		return nil
	})
	return begun, err
}

// endOwnRun ends the run of a command from `cikada run`, of which no host reports the end, so that its cards go out.
func (t *ticket) endOwnRun(tx *ledger.Tx) {
	if run, found := tx.Run(t.By.RunKey()); found && t.Args != nil && !run.Ended {
		run.Ended = true
		if tx.PutRun(run); len(tx.Undelivered()) > 0 {
			tx.Ring()
		}
	}
}

func asBytes(args []string) (all [][]byte) {
	for _, arg := range args {
		all = append(all, []byte(arg))
	}
	return all
}
