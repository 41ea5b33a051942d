package guard

import (
	"slices"
	"time"

	"cikada/internal/cik"
	"cikada/internal/effect"
	"cikada/internal/gate"
	"cikada/internal/ledger"
	"cikada/internal/secret"
	"cikada/internal/state"
	"cikada/internal/text"
)

const (
	// namedFor is how long what the owner typed names a target, and an approval waits to be used.
	namedFor = time.Hour
	// maxTyped bounds what is kept of a message. Past a far smaller size it names nothing anyway.
	maxTyped = 8000
)

// turn is one event of a run, inside its transaction.
type turn struct {
	scene
	tx    *ledger.Tx
	event Event
	// dir is the real path of the event's workspace.
	dir string
	run ledger.Run
}

// runOf finds an actor's run. One that no prompt began has the actor's own origin.
func runOf(tx *ledger.Tx, by cik.Actor) ledger.Run {
	if run, found := tx.Run(by.RunKey()); found {
		return run
	}
	by.Command = ""
	return ledger.Run{By: by, Started: tx.Now}
}

func authorOf(run ledger.Run) state.Author { return state.Author{Actor: run.By, Typed: run.Typed} }

// gateContext gathers what the owner typed. Nothing that the agent wrote or read is in it.
func (s scene) gateContext(tx *ledger.Tx, run ledger.Run) gate.Context {
	context := gate.Context{Mode: s.config.Mode, Origin: run.By.Origin, Own: slices.Clone(s.Host.Owners), Used: run.Used}
	if run.Chat != "" {
		context.Own = append(context.Own, run.Chat)
	}
	if tx.Now.Sub(run.Started) < namedFor {
		context.Now = gate.NamesIn(run.Typed)
	}
	var earlier []string
	for _, other := range tx.RunsSince(run.By.Session, tx.Now.Add(-namedFor)) {
		earlier = append(earlier, other.Typed)
	}
	context.Earlier = gate.NamesIn(earlier...)
	return context
}

// expose notes that a run has read outside content.
func expose(tx *ledger.Tx, run *ledger.Run, source string) {
	if run.By.Origin == cik.Turn {
		run.By.Origin, run.By.Read = cik.Exposed, source
		tx.PutRun(*run)
	}
}

func (t *turn) load() (Answer, error) {
	result := t.reconcile(t.tx, t.dir, onDisk, nil)
	return Answer{Decision: cik.Allow, Holds: result.Holds, Withhold: result.Unchecked}, nil
}

func (t *turn) begin() (Answer, error) {
	origin, typed := cik.Unattended, ""
	if t.event.Trigger == "user" {
		origin = cik.Guest
		if t.event.Owner {
			origin = cik.Turn
			typed, _ = secret.Redact(text.Short(t.event.Prompt, maxTyped))
		}
	}
	// A host repeats the prompt when it retries a run. What the run has read and done stays.
	if t.run.Ended || t.run.By.Origin != cik.Exposed || origin != cik.Turn {
		t.run.By.Origin, t.run.By.Read = origin, ""
	}
	if t.run.Ended {
		t.run.Used = cik.Usage{}
	}
	t.run.Started, t.run.Ended = t.tx.Now, false
	t.run.Typed, t.run.Chat, t.run.Flush = typed, t.event.Chat, t.event.Trigger == "memory"
	t.tx.PutRun(t.run)
	t.tx.Prune()
	return t.load()
}

func (t *turn) afterTool() (Answer, error) {
	t.unpin()
	if !isFileTool(t.event.Tool) && !isExec(t.event.Tool) && t.reader(t.dir, nil).Tool(t.event.Tool, t.event.Params).Outside {
		expose(t.tx, &t.run, t.event.Tool)
	}
	if slices.Contains(effect.ReadOnlyTools(), t.event.Tool) {
		return allow, nil
	}
	result := t.reconcile(t.tx, t.dir, authorOf(t.run), nil)
	t.tx.DropClaims(t.callKey())
	return allowWith(result), nil
}

func (t *turn) end() (Answer, error) {
	answer, err := t.load()
	t.run.Ended = true
	t.tx.PutRun(t.run)
	if !t.event.Outbox {
		answer.Notice = t.takeDigest(t.tx)
	}
	return answer, err
}

func (t *turn) callKey() string { return t.tx.Fingerprint(t.run.By.RunKey(), t.event.Call) }
