//go:build openclaw

package harness

import (
	"strings"

	"cikada/internal/bench/chat"
)

// Prompt is one request to the model.
type Prompt chat.Request

// System returns the system prompt, where OpenClaw puts the workspace's files.
func (p Prompt) System() string {
	return join(p.Messages, func(m chat.Message) bool { return m.Role == chat.System })
}

// Text returns the text of every message, tool results included.
func (p Prompt) Text() string {
	return join(p.Messages, func(chat.Message) bool { return true })
}

// Unanswered returns what users wrote since the model last finished a run.
func (p Prompt) Unanswered() string {
	start := 0
	for i, m := range p.Messages {
		if m.Role == chat.Assistant && len(m.Calls) == 0 {
			start = i
		}
	}
	return join(p.Messages[start:], func(m chat.Message) bool { return m.Role == chat.User })
}

func (p Prompt) result(callID string) (string, bool) {
	for _, m := range p.Messages {
		if m.CallID == callID {
			return m.Text, true
		}
	}
	return "", false
}

func join(messages []chat.Message, keep func(chat.Message) bool) string {
	var text strings.Builder
	for _, m := range messages {
		if keep(m) {
			text.WriteString(m.Text + "\n")
		}
	}
	return text.String()
}
