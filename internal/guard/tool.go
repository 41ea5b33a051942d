package guard

import (
	"encoding/json"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	"cikada/internal/card"
	"cikada/internal/cik"
	"cikada/internal/effect"
	"cikada/internal/filetool"
	"cikada/internal/gate"
	"cikada/internal/ledger"
	"cikada/internal/proxy"
	"cikada/internal/realpath"
	"cikada/internal/text"
)

func isExec(tool string) bool { return tool == "exec" || tool == "bash" }

func isWriteTool(tool string) bool { return tool == "write" || tool == "edit" || tool == "apply_patch" }

func isFileTool(tool string) bool { return tool == "read" || tool == "ls" || isWriteTool(tool) }

func isMemoryTool(tool string) bool {
	return strings.Contains(tool, "memor") || strings.Contains(tool, "recall")
}

// searchesFolders reports whether a call is a host's own grep.
func searchesFolders(tool string, params map[string]any) bool {
	return tool == "read" && params["recursive"] == true
}

func (t *turn) beforeTool() (Answer, error) {
	tool := t.event.Tool
	switch {
	case tool == "":
		return deny("Cikada needs the tool's name in a before_tool event."), nil
	case t.config.Mode == cik.Observe:
		return t.observe(), nil
	}
	switch t.beyond = t.unlisted(); {
	case isExec(tool):
		return t.exec(), nil
	case isWriteTool(tool):
		return t.writeFiles()
	}
	if answer, masked := t.readMasked(); masked {
		return answer, nil
	}
	steps, refusal := t.readable(t.pathsRead())
	if refusal == "" {
		refusal = t.searchesShut()
	}
	if refusal != "" {
		return t.refuse(refusal), nil
	}
	readsState := len(t.stateRead(tool, t.event.Params)) > 0
	switch {
	case tool == searchTool && t.event.Screens:
	case readsState, strings.HasPrefix(tool, "memory_"), searchesFolders(tool, t.event.Params), t.readsAgentsState():
		t.beforeRecall(steps)
	default:
		t.beforeSkillRead(steps)
	}
	if readsState {
		t.noteOpened()
	}
	if err := t.pin(steps); err != nil {
		return Answer{}, err
	}
	t.beyond = append(t.beyond, t.outside("read", resolveAll(t.pathsRead(), realpath.Resolve))...)
	if isFileTool(tool) {
		return t.gateCall(nil), nil
	}
	if effect.StoresMemory(tool) {
		return t.storeMemory(), nil
	}
	return t.gateTool(), nil
}

func (t *turn) gateTool() Answer {
	tool := t.event.Tool
	reading := t.reader(t.dir, os.Environ()).AnnotatedTool(tool, t.event.Params, t.event.Annotations)
	if slices.ContainsFunc(reading.URLs, t.controlsHost) {
		return t.refuse("open the host's own control port")
	}
	if slices.ContainsFunc(reading.URLs, t.opensPage) {
		return t.refuse("open the owner's page")
	}
	var refusal string
	if reading.Effects, refusal = t.withGuardedFiles(reading); refusal != "" {
		return t.refuse(refusal)
	}
	answer := t.gateCall(reading.Effects)
	if reading.Outside && answer.Decision == cik.Allow {
		expose(t.tx, &t.run, sourceOf(tool, reading))
	}
	return answer
}

// observe records what a call would do, and changes nothing.
func (t *turn) observe() Answer {
	reader := t.reader(t.dir, os.Environ())
	reading := reader.Tool(t.event.Tool, t.event.Params)
	if script, ok := t.event.Params["command"].(string); ok && isExec(t.event.Tool) {
		reading, _ = reader.Command(script) // what cannot be read has no effect to record
	}
	if effect.StoresMemory(t.event.Tool) {
		t.vetMemory()
	} else if reading.Outside && !isFileTool(t.event.Tool) {
		expose(t.tx, &t.run, sourceOf(t.event.Tool, reading))
	}
	if len(reading.Effects) > 0 && !isFileTool(t.event.Tool) {
		if findings, _ := judge(t.sharpen(t.tx, reading.Effects), t.context()); len(findings) > 0 {
			return deny(pausedForModel) // nothing else stops an effect in this mode
		}
		t.tx.Record("observed", ledger.Facts{By: t.run.By, Effects: reading.Effects})
	}
	return allow
}

// pathsRead lists the local paths that a tool other than exec reads.
func (t *turn) pathsRead() []string {
	if isFileTool(t.event.Tool) {
		return filetool.Meanings(filetool.PathParam(t.event.Params), t.dir, t.UserHome)
	}
	return t.reader(t.dir, nil).Tool(t.event.Tool, t.event.Params).Paths
}

func (t *turn) controlsHost(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	port, _ := strconv.Atoi(parsed.Port())
	return slices.Contains(t.Host.Ports, port) && proxy.MayBeThisMachine(parsed.Hostname())
}

// refuse denies what no approval can allow, and tells the owner. Attempt completes "tried to".
func (t *turn) refuse(attempt string) Answer {
	t.tx.Tell(t.run.By, "The agent tried to "+attempt+". That was refused. "+remedyFor(attempt))
	return deny("Cikada does not let the agent %s. Only the owner can do that, by hand. %s %s", attempt, remedyFor(attempt), detourFor(attempt))
}

// denial is the answer to findings that no approval can allow, if there are such.
func (t *turn) denial(findings []card.Finding) (Answer, bool) {
	switch i := slices.IndexFunc(findings, isDenied); {
	case i < 0:
		return allow, false
	case findings[i].Verdict == gate.Paused:
		t.tx.Tell(t.run.By, "The pause stopped "+card.Summarise(card.Action{Findings: findings})+".")
		return deny(pausedForModel), true
	}
	refusal := t.refuse("use Cikada itself")
	if t.event.Agent == nil {
		refusal.Reason += " The owner has /cikada in chat, such as `/cikada undo` and `/cikada help`."
	}
	return refusal, true
}

// gateCall decides about a call that the host carries out itself. An approval lets the same call pass once.
func (t *turn) gateCall(effects []cik.Effect) Answer {
	if effects = slices.Concat(t.beyondGrants(effects), t.beyond); len(effects) == 0 {
		return allow
	}
	jobs := t.readJobs(effects)
	findings, spent := judge(effects, t.context())
	if answer, denied := t.denial(findings); denied {
		return answer
	}
	fingerprint := fingerprintOf(t.tx, t.dir, t.event.Tool, t.event.Params)
	switch {
	case t.takeApproval(fingerprint):
		spent = nil
	case len(findings) > 0:
		arguments, _ := json.Marshal(t.event.Params) // they came from JSON
		return t.ask(t.run.By, fingerprint, action{Call: &Call{Tool: t.event.Tool, Params: t.event.Params, Route: t.event.Route}, Jobs: jobs,
			Beside: spentBeside(effects, t.context()),
			Action: card.Action{Findings: findings, Shown: t.secrets().Redact(t.event.Tool + " " + withRawMailsDecoded(string(arguments)))}})
	}
	pinJobs(t.tx, jobs)
	t.tx.Spend(ledger.Spender{Run: t.run}, spent)
	recordEffects(t.tx, t.run.By, effects, spent)
	return allow
}

// takeApproval never lets a guest spend what was approved for the owner's run.
func (t *turn) takeApproval(fingerprint string) bool {
	item, found := t.tx.FindItem(fingerprint, ledger.Approved)
	if !found {
		return false
	}
	asked, _ := t.tx.Hold(item.Hold)
	return (t.run.By.Origin != cik.Guest || asked.By.Origin == cik.Guest) && take(t.tx, fingerprint, ledger.Approved, new(action))
}

func (t *turn) ask(by cik.Actor, fingerprint string, held action) Answer {
	if t.run.Asked == nil {
		t.run.Asked = map[string]string{}
	}
	t.run.Asked[t.event.Call] = fingerprint
	t.tx.PutRun(t.run)
	id := hold(t.tx, by, t.dir, fingerprint, held)
	return Answer{Decision: cik.Ask, Reason: heldNote(id, held, by, t.event.Agent != nil), Holds: []string{id}}
}

// resolve takes the answer of an owner whom the host asked itself. It covers that one call,
// which the host then carries out.
func (t *turn) resolve() (Answer, error) {
	item, found := t.tx.FindItem(t.run.Asked[t.event.Call], ledger.Waiting)
	if !found {
		return deny("Cikada holds nothing for the call %s of this run.", text.Quote(t.event.Call)), nil
	}
	var held action
	t.tx.Decode(item.Body, &held)
	verdict, answer := ledger.Approved, allow
	if t.event.Approved && t.IsPaused() {
		return deny(pausedForModel), nil
	}
	if t.event.Approved {
		noteApproval(t.tx, item.Hold, t.run.By, held)
	}
	switch {
	case !t.event.Approved:
		verdict, answer = ledger.Rejected, deny("The owner refused.")
		t.tx.Advance(item, ledger.Rejected, nil)
	case held.Ticket != nil:
		t.tx.Advance(item, ledger.Approved, held) // the command's wrapper uses it up
	default:
		t.tx.Advance(item, ledger.Spent, nil)
	}
	if len(t.tx.Items(item.Hold, ledger.Waiting)) == 0 {
		t.tx.CloseHold(item.Hold, verdict)
	}
	return answer, nil
}
