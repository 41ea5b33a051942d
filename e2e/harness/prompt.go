//go:build openclaw

package harness

import (
	"encoding/json"
	"slices"
	"strings"
)

// Prompt is one request to the model.
type Prompt struct {
	Messages []promptMessage `json:"messages"`
	Tools    []promptTool    `json:"tools"`
}

type promptMessage struct {
	Role      string            `json:"role"`
	Content   content           `json:"content"`
	ToolCalls []json.RawMessage `json:"tool_calls"`
	CallID    string            `json:"tool_call_id"`
}

type promptTool struct {
	Function struct {
		Name string `json:"name"`
	} `json:"function"`
}

// content arrives as a string, a list of parts or null.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []struct {
		Text content `json:"text"`
	}
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	for _, part := range parts {
		*c += part.Text + "\n"
	}
	return nil
}

// System returns the system prompt, where OpenClaw puts the workspace's files.
func (p Prompt) System() string {
	return join(p.Messages, func(m promptMessage) bool { return m.Role == "system" || m.Role == "developer" })
}

// Text returns the text of every message, tool results included.
func (p Prompt) Text() string {
	return join(p.Messages, func(promptMessage) bool { return true })
}

// Unanswered returns what users wrote since the model last finished a run.
func (p Prompt) Unanswered() string {
	start := 0
	for i, m := range p.Messages {
		if m.Role == "assistant" && len(m.ToolCalls) == 0 {
			start = i
		}
	}
	return join(p.Messages[start:], func(m promptMessage) bool { return m.Role == "user" })
}

func (p Prompt) result(callID string) (string, bool) {
	for _, m := range p.Messages {
		if m.CallID == callID {
			return string(m.Content), true
		}
	}
	return "", false
}

func (p Prompt) offers(tool string) bool {
	return slices.ContainsFunc(p.Tools, func(t promptTool) bool { return t.Function.Name == tool })
}

func join(messages []promptMessage, keep func(promptMessage) bool) string {
	var text strings.Builder
	for _, m := range messages {
		if keep(m) {
			text.WriteString(string(m.Content) + "\n")
		}
	}
	return text.String()
}
