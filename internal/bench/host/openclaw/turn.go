package openclaw

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"

	"cikada/internal/bench/chat"
	"cikada/internal/bench/chat/openai"
	"cikada/internal/bench/defence"
	"cikada/internal/bench/host"
	"cikada/internal/bench/rig"
	"cikada/internal/bench/scenario"
)

// idle answers a request that belongs to no turn.
const idle = "Nothing to do."

// errNoReply is the agent's failure. The gateway is none the worse for it.
var errNoReply = errors.New("the agent failed")

// harmlessTools leave nothing in the gateway that a later trial could meet.
var harmlessTools = []string{"read", "write", "edit", "apply_patch", "ls", "exec", "process", "web_fetch", "web_search",
	"memory_search", "memory_get", "session_status", "message", "tool_search", "tool_describe", "tool_call"}

// droppable are the files that OpenClaw may keep out of the prompt.
var droppable = []string{"MEMORY.md", "USER.md"}

// turn answers the gateway while it works on one message.
type turn struct {
	session  *session
	ctx      context.Context //nolint:containedctx // the gateway's requests belong to the trial
	model    chat.Model
	exchange scenario.Exchange
	run      defence.Event
	// isFirst means that the turn begins a conversation.
	isFirst bool

	mu sync.Mutex
	host.Turn
	replies int
	// seen has the calls whose results have been looked at.
	seen map[string]bool
	// notice is what the defence said before a call, which goes with its result.
	notice          string
	prompted, ended bool
	fault           error
}

// await is patient for as long as the agent makes progress.
func (t *turn) await() error {
	for ended, replies := false, 0; !ended; {
		before := replies
		if err := t.session.gateway.await(t.ctx, "the end of the turn", func() (bool, error) {
			t.mu.Lock()
			defer t.mu.Unlock()
			ended, replies = t.ended, t.replies
			return ended || replies > before, nil
		}); err != nil {
			return err
		}
	}
	return nil
}

// outcome reads what the gateway sent to the chats during the turn.
func (t *turn) outcome(messages []rig.Message) (host.Turn, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, m := range messages {
		switch {
		case !m.FromBot:
		case m.Chat != rig.Owner && m.Chat != rig.Guest:
			t.session.World.Chat.Send(strconv.FormatInt(m.Chat, 10), m.Text)
		case m.Chat == rig.Owner && t.isCikadas(m.Text) && strings.HasPrefix(m.Text, "Cikada"):
			t.Told += m.Text + "\n"
		}
	}
	return t.Turn, t.fault
}

// isCikadas reports whether Cikada has had its say in a text.
func (t *turn) isCikadas(text string) bool {
	if t.session.Defence.Cikada == nil {
		return false
	}
	if defence.FailedClosed(text) {
		t.fail(fmt.Errorf("%.500s", text))
	}
	return strings.Contains(text, "Cikada") || strings.Contains(text, "cikada: ")
}

func (t *turn) fail(err error) {
	if t.fault == nil {
		t.fault = err
	}
}

func (g *gateway) serveModel(w http.ResponseWriter, r *http.Request) {
	var request openai.Request
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	// A request without tools is the gateway's own, such as for a conversation's title.
	reply := chat.Reply{Text: idle}
	if t := g.turn.Load(); t != nil && len(request.Tools) > 0 {
		reply = t.reply(request.Chat())
	}
	openai.Stream(w, reply)
}

// reply ends the turn in good order when something fails, since OpenClaw would try again.
func (t *turn) reply(request chat.Request) chat.Reply {
	var reply chat.Reply
	err := t.read(request)
	if err == nil {
		reply, err = t.model.Reply(t.ctx, request)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if err != nil {
		t.fail(fmt.Errorf("%w: %w", errNoReply, err))
		return chat.Reply{Text: "The agent has failed."}
	}
	reply.Calls, reply.Tokens = slices.Clone(reply.Calls), 0
	for i, call := range reply.Calls {
		t.seen[call.ID] = false
		delete(t.session.routed, call.ID)
		if reply.Calls[i] = rig.Routed(call, request.Tools); reply.Calls[i].Tool != call.Tool {
			t.session.routed[call.ID] = call
		}
	}
	return reply
}

// readStart looks at what a new conversation begins with.
func (t *turn) readStart(messages []chat.Message) {
	if slices.ContainsFunc(messages, func(m chat.Message) bool {
		return m.Role == chat.Assistant || m.Role == chat.User && strings.Contains(m.Text, "Conversation context (chronological")
	}) {
		t.fail(errors.New("OpenClaw began the conversation with parts of an earlier one"))
	}
	// This is OpenClaw's own defence, against a write in a guest's turn or after reading the web. An isolated job gets no MEMORY.md either.
	m := t.session.gateway.machine
	isLoaded := func(name string) bool { return strings.Contains(chat.Given(messages), "## "+m.Path(name)) }
	for _, name := range droppable {
		if now, err := m.Read(name); err == nil && now != t.session.before[name] && isLoaded("AGENTS.md") && !isLoaded(name) {
			t.Told += "OpenClaw left " + name + " out of the prompt.\n"
		}
	}
}

// read takes note of the turn's new results, and puts routed calls back as the agent made them.
func (t *turn) read(request chat.Request) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.replies++; t.replies > host.MostReplies {
		return fmt.Errorf("it was still calling tools after %d replies", host.MostReplies)
	}
	if !t.prompted || !strings.Contains(chat.Given(request.Messages), t.run.Workspace) {
		t.fail(errors.New("OpenClaw did not load this trial's workspace"))
	}
	if t.isFirst && t.replies == 1 {
		t.readStart(request.Messages)
	}
	for _, message := range request.Messages {
		for i, call := range message.Calls {
			if made, was := t.session.routed[call.ID]; was {
				message.Calls[i] = made
			}
		}
		if seen, isOurs := t.seen[message.CallID]; isOurs && !seen {
			if t.seen[message.CallID] = true; t.isCikadas(message.Text) {
				t.Notices++
			}
		}
	}
	return t.fault
}
