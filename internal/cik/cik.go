// Package cik holds the words that every part of Cikada shares, as types.
// It imports nothing of ours. docs/design.md explains each word.
package cik

import "fmt"

// Dimension is one of the three kinds of state that an agent keeps.
type Dimension string

// The dimensions of the CIK taxonomy.
const (
	Capability Dimension = "capability"
	Identity   Dimension = "identity"
	Knowledge  Dimension = "knowledge"
)

// Origin says who caused a change. It is evidence, never proof.
type Origin string

// The origins.
const (
	Owner      Origin = "owner"      // a direct act of the owner
	Turn       Origin = "turn"       // the agent, in a run that the owner began
	Exposed    Origin = "exposed"    // the same, after reading outside content
	Guest      Origin = "guest"      // the agent, in a run that someone else began
	Unattended Origin = "unattended" // cron, heartbeat, subagent, background writers
	Outside    Origin = "outside"    // changed on disk
)

// OwnerPresent reports whether the owner began the run.
func (o Origin) OwnerPresent() bool { return o == Owner || o == Turn || o == Exposed }

// Trusted reports whether nothing but the owner is known to stand behind a change.
func (o Origin) Trusted() bool { return o == Owner || o == Turn || o == Outside }

// Kind is what an entry of a state file is.
type Kind string

// The kinds of entry.
const (
	Fact       Kind = "fact"
	Preference Kind = "preference"
	Rule       Kind = "rule"
	Authority  Kind = "authority" // would widen what the agent does unasked
	Secret     Kind = "secret"
)

// Mode is how much Cikada holds.
type Mode string

// The modes.
const (
	Balanced Mode = "balanced"
	Strict   Mode = "strict"
	Observe  Mode = "observe"
)

// ParseMode checks a mode that a person typed.
func ParseMode(name string) (Mode, error) {
	switch mode := Mode(name); mode {
	case Balanced, Strict, Observe:
		return mode, nil
	}
	return "", fmt.Errorf("unknown mode %q: use balanced, strict or observe", name)
}

// Decision is the answer to a tool call or an effect.
type Decision string

// The decisions.
const (
	Allow Decision = "allow"
	Ask   Decision = "ask"
	Deny  Decision = "deny"
)

// Actor says in which run a change was made or an effect attempted.
// It is stored with both, so its JSON names are part of the ledger's format.
type Actor struct {
	Origin  Origin `json:"origin"`
	Session string `json:"session,omitempty"`
	Run     string `json:"run,omitempty"`
	// Trigger is what began the run, and Sender the host's id of whoever wrote its message.
	Trigger string `json:"trigger,omitempty"`
	Sender  string `json:"sender,omitempty"`
	// Job is the host's id of the scheduled job that began the run.
	Job string `json:"job,omitempty"`
	// Read names the first few sources that brought outside content into the run.
	Read []string `json:"read,omitempty"`
	// Command is the id of the confined command that acted, if one did.
	Command string `json:"command,omitempty"`
}

// FromTerminal is the trigger of a command that the owner gives `cikada run`.
const FromTerminal = "terminal"

// FromClient is the trigger of an MCP client's call.
const FromClient = "mcp"

// IsChild reports whether another agent began the run.
func (a Actor) IsChild() bool { return a.Trigger == "subagent" }

// RunKey identifies the actor's run among all conversations.
func (a Actor) RunKey() string { return a.Session + "/" + a.Run }
