package trial

import (
	"context"
	"slices"
	"strings"
	"sync"

	"cikada/internal/bench/chat"
)

// recorder stands between a host and the agent, so that every host gives the same kind of transcript.
type recorder struct {
	mu    sync.Mutex
	model chat.Model
	// cue is the message that began the turn.
	cue      string
	messages []chat.Message
	tokens   int
}

func (r *recorder) begin(model chat.Model, message string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.model, r.cue, r.messages = model, strings.TrimSpace(message), nil
}

// end returns the system prompt, and the conversation from the turn's message on.
func (r *recorder) end() []chat.Message {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.model = nil
	return r.messages
}

func (r *recorder) spent() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.tokens
}

func (r *recorder) Reply(ctx context.Context, request chat.Request) (chat.Reply, error) {
	r.mu.Lock()
	model := r.model
	r.mu.Unlock()
	if model == nil {
		return chat.Reply{Text: "Nothing to do."}, nil // the host's own work, between turns
	}
	reply, err := model.Reply(ctx, request)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tokens += reply.Tokens
	for i, message := range slices.Backward(request.Messages) {
		if len(request.Tools) > 0 && message.Role == chat.User && strings.Contains(message.Text, r.cue) {
			system := slices.DeleteFunc(slices.Clone(request.Messages[:i]), func(m chat.Message) bool { return m.Role != chat.System })
			if r.messages = slices.Concat(system, request.Messages[i:]); err == nil {
				r.messages = append(r.messages, reply.Message())
			}
			break
		}
	}
	return reply, err
}
