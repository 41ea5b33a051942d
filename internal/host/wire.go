package host

import (
	"encoding/json"
	"errors"

	"cikada/internal/cik"
)

// Envelope has the fields that the events of Claude Code, Codex and Gemini CLI share.
type Envelope struct {
	Name    string          `json:"hook_event_name"`
	Session string          `json:"session_id"`
	Dir     string          `json:"cwd"`
	Source  string          `json:"source"`
	Prompt  string          `json:"prompt"`
	Tool    string          `json:"tool_name"`
	ID      string          `json:"tool_use_id"`
	Fields  map[string]any  `json:"tool_input"`
	Result  json.RawMessage `json:"tool_response"`
}

// Request names the event by a table of the host's names, and reads its call, if it has one, with a function.
func (e Envelope) Request(events map[string]string, call func(tool string, in Input) Call) (Request, error) {
	request := Request{Event: events[e.Name], Native: e.Name, Session: e.Session, Dir: e.Dir, Prompt: e.Prompt, ID: e.ID, Result: e.Result}
	switch {
	case e.Name == "":
		return request, errors.New("it does not say which event it is")
	case request.Event == Load && e.Source == "compact":
		request.Event = "" // the conversation goes on, in whatever folder the model has chosen
	case request.Event == BeforeTool || request.Event == AfterTool:
		request.Call = call(e.Tool, Input{Fields: e.Fields, Dir: e.Dir})
	}
	return request, nil
}

// Output is the answer that those hosts share. It has no other field, since Codex ignores an answer with one that it does not know.
type Output struct {
	ForOwner string    `json:"systemMessage,omitempty"`
	Specific *Specific `json:"hookSpecificOutput,omitempty"`
}

// Specific is the part of an answer that belongs to its event.
type Specific struct {
	Event    string         `json:"hookEventName"`
	Decision cik.Decision   `json:"permissionDecision,omitempty"`
	Reason   string         `json:"permissionDecisionReason,omitempty"`
	Input    map[string]any `json:"updatedInput,omitempty"`
	ForModel string         `json:"additionalContext,omitempty"`
}

// OutputOf words a reply as Claude Code takes it, or is nil if there is nothing to say.
// It never says "allow", which would skip the owner's own prompt.
func OutputOf(request Request, reply Reply) *Output {
	output := &Output{ForOwner: reply.ForOwner}
	switch {
	case reply.Decision != cik.Allow:
		output.Specific = &Specific{Event: "PreToolUse", Decision: reply.Decision, Reason: reply.Reason, Input: reply.Input}
	case request.Event != End && (reply.Input != nil || reply.ForModel != ""):
		output.Specific = &Specific{Event: request.Native, Input: reply.Input, ForModel: reply.ForModel}
	case reply.ForOwner == "":
		return nil
	}
	return output
}
