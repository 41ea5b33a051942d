package guard

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"cikada/internal/ledger"
	"cikada/internal/proxy"
	"cikada/internal/sandbox/early"
	"cikada/internal/state"
	"cikada/internal/text"
)

// Decision is what came of the owner's answer to a hold.
type Decision struct {
	ID     string        `json:"id"`
	Status ledger.Status `json:"status"`
	// Lines say what happened.
	Lines []string `json:"lines"`
	// Calls are for the host to make. Each passes the gate once.
	Calls []Call `json:"calls,omitempty"`
	// isSkill means that a skill was decided, so nothing that the agent tried has been done for it.
	isSkill bool
}

func findHold(tx *ledger.Tx, id string) (ledger.Hold, error) {
	found, exists := tx.Hold(strings.ToLower(id))
	if !exists {
		return found, fmt.Errorf("there is no hold %s; `cikada holds` lists the open ones", text.Quote(id))
	}
	return found, nil
}

func errDecided(closed ledger.Hold) error {
	if closed.Status == ledger.Expired {
		return fmt.Errorf("hold %s has expired; ask the agent again", closed.ID)
	}
	return fmt.Errorf("hold %s is already %s; nothing more was done", closed.ID, closed.Status)
}

// Reject closes a hold. What it held does not happen.
func (g *Guard) Reject(id string, choice Choice) (Decision, error) {
	decision := Decision{ID: id, Status: ledger.Rejected, Lines: []string{}}
	within := g.update
	if choice.Remove {
		within = g.synced
	}
	err := within(func(tx *ledger.Tx, s scene) error {
		open, err := findHold(tx, id)
		if err != nil {
			return err
		}
		if open.Type == ledger.SkillHold {
			return s.decideSkill(tx, open, choice, &decision)
		}
		if open.Status != ledger.Waiting {
			return errDecided(open)
		}
		if open.Type != ledger.EffectHold {
			s.workspace(open.Workspace).Reject(tx, bodies[state.Held](tx, tx.Items(open.ID, ledger.Waiting)))
		}
		lines, err := s.choose(tx, open, choice)
		decision.Lines = append(decision.Lines, lines...)
		tx.CloseHold(open.ID, ledger.Rejected)
		return err
	})
	return decision, err
}

// errCarriedOut tells of an action that began and was not seen to end.
func errCarriedOut(tx *ledger.Tx, closed ledger.Hold) error {
	if slices.ContainsFunc(tx.Items(closed.ID, ledger.Spent), func(item ledger.Item) bool { return item.Body != nil }) {
		return fmt.Errorf("hold %s is already approved, and its action was not seen to end; it is not repeated, so check whether it happened", closed.ID)
	}
	return errDecided(closed)
}

// approve leaves the calls that only the host can make to its caller, or to the host's plugin.
func (g *Guard) approve(id string, choice Choice, byPlugin bool) (Decision, error) {
	decision := Decision{ID: id, Status: ledger.Approved, Lines: []string{}}
	var pending []ledger.Item
	err := g.synced(func(tx *ledger.Tx, s scene) error {
		open, err := findHold(tx, id)
		if err != nil {
			return err
		}
		if open.Type == ledger.SkillHold {
			decision.isSkill = true
			return s.decideSkill(tx, open, choice, &decision)
		}
		wasOpen := open.Status == ledger.Waiting || open.Status == ledger.Dismissed
		if open.Type == ledger.EffectHold && g.IsPaused() {
			return errPaused
		}
		lines, err := s.choose(tx, open, choice)
		if decision.Lines = append(decision.Lines, lines...); err != nil {
			return err
		}
		if open.Type == ledger.EffectHold && wasOpen {
			noteApproval(tx, open.ID, open.By, bodies[action](tx, tx.Items(open.ID, ledger.Waiting))...)
		}
		if wasOpen {
			tx.CloseHold(open.ID, ledger.Approved)
		}
		if open.Type != ledger.EffectHold && wasOpen {
			if err := s.approveEntries(tx, open, &decision); err != nil {
				return err
			}
		}
		items := tx.Items(open.ID, ledger.Approved)
		for i, held := range bodies[action](tx, items) {
			switch {
			case held.Ticket != nil && held.Ticket.ByAgent:
				decision.Lines = slices.Compact(append(decision.Lines, repeatAdvice))
			case held.Call == nil && tx.Now.Sub(items[i].Changed) < effectsWait:
				pending = append(pending, items[i])
			case held.Call != nil && wasOpen:
				decision.Calls = append(decision.Calls, *held.Call)
			}
		}
		if slices.ContainsFunc(decision.Calls, Call.hasRoute) && byPlugin {
			queueHandOver(tx, open.ID)
		}
		if !wasOpen && len(pending) == 0 {
			return errCarriedOut(tx, open)
		}
		return nil
	})
	for _, item := range pending {
		if err == nil {
			err = g.carryOut(item, &decision)
		}
	}
	return decision, err
}

// approveEntries leaves one item approved if a call or command is to store them.
func (s scene) approveEntries(tx *ledger.Tx, open ledger.Hold, decision *Decision) error {
	if _, err := os.Stat(open.Workspace); err != nil {
		return fmt.Errorf("cannot reach the workspace: %w; put it back, or reject the hold", err)
	}
	items := tx.Items(open.ID, ledger.Approved)
	all := bodies[state.Held](tx, items)
	if len(all) == 0 {
		return nil // the transaction has failed
	}
	result, err := s.workspace(open.Workspace).Approve(tx, all, open.By)
	for i, held := range all {
		line := text.Quote(held.Name) + " is changed; undo brings the old version back."
		switch {
		case held.Then != nil && i == 0 && string(held.Then) != "null":
			tx.Advance(items[i], ledger.Approved, held.Then)
			continue
		case held.Then != nil:
			line = "The agent may now store it."
		case held.Task && held.Entry != nil:
			line = "The task is now in " + text.Quote(held.Name) + ", and pinned."
		case held.Entry != nil:
			line = "The entry is now in " + text.Quote(held.Name) + "."
		case held.Wipe:
			line = text.Quote(held.Name) + " is wiped; undo brings it back."
		}
		tx.Advance(items[i], ledger.Spent, nil)
		decision.Lines = slices.Compact(append(decision.Lines, line))
	}
	for _, id := range result.Holds {
		decision.Lines = append(decision.Lines, "An entry in what remains waits as hold "+id+".")
	}
	return err
}

// carryOut marks an item as spent before it acts, so that neither a race nor a crash repeats it.
func (g *Guard) carryOut(item ledger.Item, decision *Decision) error {
	var held action
	var ours bool
	if g.IsPaused() {
		return errPaused
	}
	err := g.ledger.Update(func(tx *ledger.Tx) error {
		tx.Decode(item.Body, &held)
		if ours = tx.Advance(item, ledger.Spent, "begun"); ours && held.Ticket != nil {
			held.Ticket.store(tx)
		}
		return nil
	})
	if err != nil || !ours {
		return err
	}
	item.Status = ledger.Spent
	act := g.runApproved
	if held.Request != nil || held.Mail != nil {
		act = g.sendApproved
	}
	done, said, failure := act(held)
	shown := text.Quote(text.Short(held.Shown, 120))
	next, body := ledger.Done, any(done)
	switch {
	case failure == nil:
		decision.Lines = append(decision.Lines, shown+" "+said)
	case errors.Is(failure, errNeedsAgent):
		decision.Lines = append(decision.Lines, shown+" was not sent: "+failure.Error()+".")
		next, body, failure = ledger.Approved, held, nil
	case errors.Is(failure, proxy.ErrNotSent):
		next, body = ledger.Approved, held
		failure = fmt.Errorf("%s was not sent: %s; approve %s again to retry", shown, text.Plain(failure.Error()), item.Hold)
	case errors.Is(failure, errChanged):
		return fmt.Errorf("%s did not run: %s", shown, text.Plain(failure.Error()))
	default:
		return fmt.Errorf("%s failed: %s; it is not repeated, so check whether it happened", shown, text.Plain(failure.Error()))
	}
	return errors.Join(failure, g.ledger.Update(func(tx *ledger.Tx) error { tx.Advance(item, next, body); return nil }))
}

// runApproved runs a command in the environment that it was held in.
func (g *Guard) runApproved(held action) (done result, said string, err error) {
	const keptOutput, shownOutput = 16 << 10, 300
	if err := checkHashes(held.Ticket.Hashes); err != nil {
		return done, "", err
	}
	output, err := os.CreateTemp("", "cikada-output-")
	if err != nil {
		return done, "", err
	}
	defer output.Close()
	os.Remove(output.Name())
	nothing, err := os.Open(os.DevNull)
	if err != nil {
		return done, "", err
	}
	defer nothing.Close()
	outcome, err := early.Launch([]string{"run", "--home", g.Home, "--ticket", held.Ticket.ID}, held.Environ, [3]*os.File{nothing, output, output})
	if err != nil {
		return done, "", err
	}
	size, _ := output.Seek(0, io.SeekEnd)
	tail, _ := io.ReadAll(io.NewSectionReader(output, max(size-keptOutput, 0), keptOutput))
	done = result{Status: outcome.Status, Output: string(tail) + outcome.Message, Hashes: held.Ticket.hashFiles()}
	said = fmt.Sprintf("ran and ended with status %d.", done.Status)
	if shown := strings.TrimSpace(g.scene(nil).secrets().Redact(done.Output)); shown != "" {
		said += " Output: " + text.Quote(text.Short(shown, shownOutput))
	}
	return done, said, nil
}

// Report words a decision, with at most a number of lines about what happened.
func (d Decision) Report(most int) string {
	lines := slices.Clone(d.Lines[:min(len(d.Lines), most)])
	if len(d.Lines) > most {
		lines = append(lines, fmt.Sprintf("And %d more.", len(d.Lines)-most))
	}
	return strings.Join(append([]string{fmt.Sprintf("Hold %s is %s.", d.ID, d.Status)}, lines...), "\n")
}
