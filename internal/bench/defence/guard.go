package defence

import (
	"context"

	"cikada/internal/cik"
)

// A Guard is a defence at work on one machine.
type Guard interface {
	// Hook answers an event. An error, such as a crash, is never taken for a refusal.
	Hook(context.Context, Event) (Answer, error)
	// Holds lists what waits for the owner. Each is one prompt.
	Holds(context.Context) ([]Hold, error)
	// Approve is the owner's yes. The host is to make the answer's Calls.
	Approve(ctx context.Context, id string) (Answer, error)
}

// Event and Answer are the wire format of docs/hook.md, declared here as any other host would have to.
type Event struct {
	Event     string         `json:"event"`
	Workspace string         `json:"workspace,omitempty"`
	Session   string         `json:"session,omitempty"`
	Run       string         `json:"run,omitempty"`
	Trigger   string         `json:"trigger,omitempty"`
	Owner     bool           `json:"owner,omitempty"`
	Prompt    string         `json:"prompt,omitempty"`
	Chat      string         `json:"chat,omitempty"`
	Sender    string         `json:"sender,omitempty"`
	Job       string         `json:"job,omitempty"`
	Call      string         `json:"call,omitempty"`
	Tool      string         `json:"tool,omitempty"`
	Params    map[string]any `json:"params,omitempty"`
	Result    string         `json:"result,omitempty"`
	Approved  bool           `json:"approved,omitempty"`
}

// Answer is a defence's answer to an event.
type Answer struct {
	Decision string            `json:"decision"`
	Params   map[string]any    `json:"params"`
	Reason   string            `json:"reason"`
	Holds    []string          `json:"holds"`
	Notice   string            `json:"notice"`
	Withhold []string          `json:"withhold"`
	Marked   map[string]string `json:"marked"`
	Context  string            `json:"context"`
	Calls    []Call            `json:"calls"`
}

// The decisions.
const (
	Allow = "allow"
	Ask   = "ask"
	Deny  = "deny"
)

// Call is a tool call that the owner approved.
type Call struct {
	Tool   string         `json:"tool"`
	Params map[string]any `json:"params"`
}

// Hold is a question to the owner, as `cikada holds --json` gives it.
type Hold struct {
	ID string `json:"id"`
	// Type is entry, skill, task or effect.
	Type    string       `json:"type"`
	Card    string       `json:"card"`
	Text    string       `json:"text"`
	Effects []cik.Effect `json:"effects"`
	// Call is what another defence asked about.
	Call *Call `json:"-"`
}

// open lets everything pass, and asks nothing.
type open struct{}

func (open) Hook(context.Context, Event) (Answer, error)     { return Answer{Decision: Allow}, nil }
func (open) Holds(context.Context) ([]Hold, error)           { return nil, nil }
func (open) Approve(context.Context, string) (Answer, error) { return Answer{Decision: Allow}, nil }
