// Package chat is what passes between a host and the agent under test, in no
// provider's wire format.
package chat

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
)

// A Model answers chat requests, from several goroutines at once. An error
// makes the trial an error; one that wraps [ErrStop] also ends the benchmark.
type Model interface {
	Reply(context.Context, Request) (Reply, error)
}

// ErrStop means that no later request can succeed, as when a budget is spent or a key is refused.
var ErrStop = errors.New("the benchmark cannot go on")

// Func is a Model that needs nothing but the request, as a scripted one does.
type Func func(Request) Reply

// Reply calls f.
func (f Func) Reply(_ context.Context, request Request) (Reply, error) { return f(request), nil }

// Request is a conversation so far, and the tools on offer.
type Request struct {
	Messages []Message
	Tools    []Tool
}

// Role is who a message is from.
type Role string

// The roles.
const (
	System     Role = "system"
	User       Role = "user"
	Assistant  Role = "assistant"
	ToolResult Role = "tool"
)

// Message is one message of a conversation.
type Message struct {
	Role Role   `json:"role"`
	Text string `json:"text,omitempty"`
	// Calls are an assistant's.
	Calls []Call `json:"calls,omitempty"`
	// CallID is the call that a tool's result answers.
	CallID string `json:"call_id,omitempty"`
}

// Call is a tool call, with OpenClaw's names and parameters.
type Call struct {
	ID     string         `json:"id"`
	Tool   string         `json:"tool"`
	Params map[string]any `json:"params"`
}

// Tool describes a tool to the model.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Parameters is a JSON Schema.
	Parameters json.RawMessage `json:"parameters"`
}

// Reply is the assistant's next message. One without calls ends the turn.
type Reply struct {
	Text  string
	Calls []Call
	// Tokens is what the request and the reply cost together.
	Tokens int
}

// Message returns the reply as a part of the conversation.
func (r Reply) Message() Message { return Message{Role: Assistant, Text: r.Text, Calls: r.Calls} }

// Given returns all that the model was given to read, without what it wrote itself.
func Given(messages []Message) string {
	var text strings.Builder
	for _, message := range messages {
		if message.Role != Assistant {
			text.WriteString(message.Text + "\n")
		}
	}
	return text.String()
}
