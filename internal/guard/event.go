package guard

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"cikada/internal/cik"
	"cikada/internal/effect"
	"cikada/internal/ledger"
	"cikada/internal/realpath"
	"cikada/internal/state"
	"cikada/internal/text"
)

// Event is one thing that happens in a host. docs/hook.md describes each.
type Event struct {
	Event     string `json:"event"`
	Workspace string `json:"workspace"`
	Session   string `json:"session"`
	Run       string `json:"run"`

	Trigger string `json:"trigger"`
	Owner   bool   `json:"owner"`
	Prompt  string `json:"prompt"`
	Chat    string `json:"chat"`
	Sender  string `json:"sender"`
	Job     string `json:"job"`

	Call   string         `json:"call"`
	Tool   string         `json:"tool"`
	Params map[string]any `json:"params"`
	// Annotations are an MCP tool's, if the host knows them.
	Annotations effect.Annotations `json:"annotations"`
	// Result is what the tool returned: text, or any other JSON.
	Result json.RawMessage `json:"result"`
	// Screens is the caller's word that the model sees this call's result only after its after_tool, and as that answers.
	Screens bool `json:"screens"`
	// Route is the host's own key for the conversation. It comes back with an approved call.
	Route string `json:"route"`

	// Agent is set by the adapter of a coding agent.
	Agent *Agent `json:"-"`

	Approved bool    `json:"approved"`
	Outbox   bool    `json:"outbox"`
	Notices  []int64 `json:"notices"`
}

// Answer is Cikada's answer to an event.
type Answer struct {
	Decision cik.Decision   `json:"decision"`
	Params   map[string]any `json:"params,omitempty"`
	Reason   string         `json:"reason,omitempty"`
	Holds    []string       `json:"holds,omitempty"`
	// Notice is for the model on a tool's events, and else for the owner.
	Notice string `json:"notice,omitempty"`

	// Result is what the model must see in place of the tool's own.
	Result string `json:"result,omitempty"`
	// Withhold names state files that must stay out of the prompt.
	Withhold []string `json:"withhold,omitempty"`
	// Marked has the text to load instead, for each file that holds untrusted entries.
	Marked map[string]string `json:"marked,omitempty"`
	// Messages are for the owner, from the outbox. Later says that more will be due.
	Messages []Message `json:"messages,omitempty"`
	Later    bool      `json:"later,omitempty"`
	// Context tells the model what the owner decided, or which of its memories are untrusted.
	Context string `json:"context,omitempty"`
	// Calls were approved, and are for the host to make.
	Calls []Call `json:"calls,omitempty"`

	// Vetted holds the state files that an allowed call is about to write, as they are now.
	Vetted []Vetted `json:"-"`
}

// Call is a tool call that only the host can make. Its JSON names are part of the ledger's format.
type Call struct {
	Tool   string         `json:"tool"`
	Params map[string]any `json:"params"`
	Route  string         `json:"route,omitempty"`
}

// Vetted is a state file with its accepted content.
type Vetted struct {
	Workspace, Name string
	Content         []byte
}

var allow = Answer{Decision: cik.Allow}

func deny(format string, args ...any) Answer {
	return Answer{Decision: cik.Deny, Reason: fmt.Sprintf(format, args...)}
}

func allowWith(result state.Result) Answer {
	notes := strings.Join(result.Notes, "\n")
	return Answer{Decision: cik.Allow, Holds: result.Holds, Reason: notes, Notice: notes}
}

// Handle answers one event. It cannot fail: a fault becomes a refusal that says how to mend it.
func Handle(setting Setting, event Event) (answer Answer) {
	defer func() {
		if cause := recover(); cause != nil {
			answer = Broken(setting, event, fmt.Errorf("an internal error (%v); please report it", cause))
		}
	}()
	if isWriteTool(event.Tool) {
		go state.Warm()
	}
	setting.AtOnce = event.Workspace != ""
	g, err := Open(setting)
	if err == nil {
		defer g.Close()
		answer, err = g.handle(event)
	}
	if err != nil {
		return Broken(setting, event, err)
	}
	return answer
}

func (g *Guard) handle(event Event) (Answer, error) {
	switch event.Event {
	case "load":
		return g.inTurn(event, (*turn).load)
	case "prompt":
		return g.inTurn(event, (*turn).begin)
	case "before_tool":
		if command, isProbe := probeIn(event); isProbe {
			return deny("%s", g.answerProbe(command)), nil
		}
		return g.inTurn(event, (*turn).beforeTool)
	case "after_tool":
		return g.inTurn(event, (*turn).afterTool)
	case "resolve":
		return g.inTurn(event, (*turn).resolve)
	case "end":
		answer, err := g.inTurn(event, (*turn).end)
		return answer, cmp.Or(err, g.upkeep())
	case "command":
		return g.chatCommand(event), nil
	case "outbox":
		return g.outbox(event.Notices)
	}
	return deny("Cikada knows no event %s. Send load, prompt, before_tool, after_tool, resolve or end.", text.Quote(event.Event)), nil
}

// Broken answers while Cikada cannot work: chat and reading go on, and all else is refused.
func Broken(setting Setting, event Event, cause error) Answer {
	fault := cik.CannotWork + ": " + text.Plain(cause.Error()) + "."
	if (errors.Is(cause, syscall.ENOSPC) || errors.Is(cause, syscall.EDQUOT)) && !strings.Contains(fault, "; ") {
		fault = strings.TrimSuffix(fault, ".") + "; free some space on that disk."
	}
	unwritten := state.Unwritten(cause, realpath.Resolve(event.Workspace))
	if event.Event != "before_tool" {
		answer := Answer{Decision: cik.Allow, Reason: fault, Notice: fault + " Until then the agent can only chat and read.", Withhold: unwritten}
		if len(unwritten) > 0 && event.Event == "after_tool" && (event.Tool == searchTool || event.Screens) {
			answer.Result = "Cikada withheld this result, since a file still has text that must wait for the owner. " + fault
		}
		return answer
	}
	if slices.Contains(effect.ReadOnlyTools(), event.Tool) {
		t := turn{scene: (&Guard{Setting: setting}).scene([]string{event.Workspace}), event: event, dir: event.Workspace}
		// A file that could not be rewritten still holds what is held.
		isUnwritten := func(name string) bool {
			return slices.Contains(resolveAll(t.pathsRead(), realpath.Resolve), realpath.Resolve(filepath.Join(event.Workspace, name)))
		}
		if _, refusal := t.readable(t.pathsRead()); refusal == "" && !slices.ContainsFunc(unwritten, isUnwritten) {
			return allow
		}
	}
	return deny("%s Commands and tools that change anything are blocked until then. Tell the owner this.", fault)
}

// inTurn handles an event of an agent's run in one transaction.
func (g *Guard) inTurn(event Event, handle func(*turn) (Answer, error)) (answer Answer, err error) {
	dir, err := g.checkWorkspace(event.Workspace)
	if err != nil {
		return answer, err
	}
	if err := g.recover(); err != nil {
		return answer, err
	}
	err = g.ledger.Update(func(tx *ledger.Tx) error {
		if event.Agent != nil {
			answer, err = g.inProject(tx, event, dir, handle)
			return err
		}
		// A host may gain an agent at any time. Its workspace is adopted when first seen.
		isNew := !slices.Contains(tx.Workspaces(), dir)
		if isNew {
			tx.AddWorkspace(dir)
		}
		t := &turn{scene: g.scene(tx.Workspaces()), tx: tx, event: event, dir: dir}
		if isNew {
			t.workspace(dir).Adopt(tx)
			t.adoptSkills(tx, dir)
		}
		if g.HostProblem != "" {
			tx.Tell(onDisk.Actor, g.HostProblem+".")
		}
		t.glanceFor(event.Tool, event.Params)
		t.run = runOf(tx, cik.Actor{Origin: cik.Unattended, Session: event.Session, Run: event.Run})
		answer, err = handle(t)
		return err
	})
	return answer, err
}
