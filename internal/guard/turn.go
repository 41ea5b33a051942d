package guard

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"time"

	"cikada/internal/cik"
	"cikada/internal/effect"
	"cikada/internal/gate"
	"cikada/internal/ledger"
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
	// beyond are the call's effects that come from its run's lack of privilege.
	beyond []cik.Effect
	gated  *gate.Context
	// shown is the text of the call's result, once that is needed.
	shown *string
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

// context is worked out once for an event, and only if the gate is asked.
func (t *turn) context() gate.Context {
	if t.gated == nil {
		t.gated = new(t.gateContext(t.tx, t.run))
	}
	return *t.gated
}

// expose notes that a run has read outside content.
func expose(tx *ledger.Tx, run *ledger.Run, source string) {
	const mostSources = 5
	// A result that comes without its parameters names only the tool.
	covers := func(known string) bool { return known == source || strings.HasPrefix(known, source+" ") }
	if slices.ContainsFunc(run.By.Read, covers) || len(run.By.Read) == mostSources {
		return
	}
	if run.By.Read = append(run.By.Read, source); run.By.Origin == cik.Turn {
		run.By.Origin = cik.Exposed
	}
	tx.PutRun(*run)
}

// sourceOf names what a tool reads. Of an address only the host is kept, since the rest may hold a secret.
func sourceOf(tool string, reading effect.Reading) string {
	for _, address := range reading.URLs {
		if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
			tool += " " + parsed.Host
			break
		}
	}
	return text.Short(tool, 120)
}

func (t *turn) load() (Answer, error) {
	answer := t.settleFiles(true)
	answer.Marked = t.workspace(t.dir).Marked(t.tx)
	return answer, nil
}

// settleFiles reconciles the event's workspace with origin outside.
func (t *turn) settleFiles(recovering bool) Answer {
	t.recovering = recovering
	result := t.reconcileOwn(onDisk)
	result.Add(t.reconcileSkills(t.tx, onDisk.Actor))
	return Answer{Decision: cik.Allow, Holds: result.Holds, Withhold: result.Unchecked}
}

func (t *turn) begin() (Answer, error) {
	origin, typed := cik.Unattended, ""
	if t.event.Trigger == "user" {
		origin = cik.Guest
		if t.event.Owner {
			origin = cik.Turn
			// More is read than is kept, so that the cut leaves no half of a secret.
			typed = text.Short(t.secrets().Redact(text.Short(t.event.Prompt, 8*maxTyped)), maxTyped)
		}
	}
	// A host repeats the prompt when it retries a run. What the run has read and done stays.
	if t.run.Ended || t.run.By.Origin != cik.Exposed || origin != cik.Turn {
		t.run.By.Origin, t.run.By.Read = origin, nil
	}
	if t.run.Ended {
		t.run.Pinned, t.run.Roots = nil, nil
		t.tx.ResetRun(t.run.By.RunKey())
	}
	t.run.By.Trigger, t.run.By.Sender = text.Short(t.event.Trigger, 20), text.Short(t.event.Sender, 120)
	if t.run.By.Trigger == cik.FromTerminal {
		t.run.By.Trigger = "" // or a host's word for its own runs would lift their bounds
	}
	t.run.By.Job = text.Short(t.event.Job, 120)
	t.nameJob(t.tx, t.run.By.Job, jobNameIn(t.event.Prompt, t.event.Job))
	t.run.Started, t.run.Ended = t.tx.Now, false
	t.takePins()
	t.run.Typed, t.run.Chat, t.run.Flush = typed, t.event.Chat, t.event.Trigger == "memory"
	t.tx.PutRun(t.run)
	t.tx.Prune()
	answer := t.settleFiles(true)
	answer.Context = t.workspace(t.dir).Caution(t.tx)
	return answer, nil
}

func (t *turn) afterTool() (Answer, error) {
	t.unpin()
	tool, params := t.event.Tool, t.paramsOfResult()
	// OpenClaw reports the result of a call in an envelope under the envelope's name.
	if inner, isEnvelope := params["id"].(string); tool == "tool_call" && isEnvelope {
		tool = inner[strings.LastIndexByte(inner, ':')+1:]
		params, _ = params["args"].(map[string]any)
		t.glanceFor(tool, params)
	}
	if !isFileTool(tool) && !isExec(tool) {
		if reading := t.reader(t.dir, nil).Tool(tool, params); reading.Outside {
			expose(t.tx, &t.run, sourceOf(tool, reading))
		}
	}
	var result state.Result
	var instead string
	if tool == searchTool || t.event.Screens {
		if result, instead = t.screenSearch(); instead != "" {
			t.shown = &instead
		}
	}
	t.noteSightings(tool, params)
	if !slices.Contains(effect.ReadOnlyTools(), tool) {
		if isFileTool(tool) {
			t.only = t.tx.Claimed(t.callKey())
		}
		result.Add(t.reconcileOwn(authorOf(t.run)))
		result.Add(t.reconcileSkills(t.tx, t.run.By))
		t.tx.DropClaims(t.callKey())
	}
	answer := allowWith(result)
	answer.Result, answer.Notice = instead, strings.Join(append(result.Notes, t.recall(tool, params)...), "\n")
	return answer, nil
}

// resultText is a result that is text, or else its JSON.
func (t *turn) resultText() string {
	if t.shown == nil {
		if t.shown = new(string); json.Unmarshal(t.event.Result, t.shown) != nil {
			*t.shown = string(t.event.Result)
		}
	}
	return *t.shown
}

func (t *turn) end() (Answer, error) {
	answer := t.settleFiles(false)
	t.run.Ended = true
	t.tx.PutRun(t.run)
	if !t.event.Outbox {
		answer.Notice = t.takeDigest(t.tx)
	}
	return answer, nil
}

func (t *turn) callKey() string { return t.tx.Fingerprint(t.run.By.RunKey(), t.event.Call) }
