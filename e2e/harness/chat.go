//go:build openclaw

package harness

import (
	"fmt"
	"strings"
	"testing"

	"cikada/internal/bench/rig"
)

// Message is one message in a chat.
type Message = rig.Message

// Chat is one person's direct Telegram chat with the agent.
type Chat struct {
	ID      int64
	gateway *Gateway
}

// Mark is a moment in the chats' common history.
type Mark int

// Mark returns the present moment.
func (g *Gateway) Mark() Mark { return Mark(len(g.telegram.All())) }

// Received returns what the bot has sent to this chat since a mark.
func (c Chat) Received(since Mark) []Message {
	var received []Message
	for _, m := range c.gateway.telegram.All()[since:] {
		if m.FromBot && m.Chat == c.ID {
			received = append(received, m)
		}
	}
	return received
}

// Await waits for the first message since a mark that matches.
func (c Chat) Await(t *testing.T, since Mark, what string, matches func(Message) bool) (found Message) {
	t.Helper()
	c.gateway.WaitFor(t, fmt.Sprintf("%s in chat %d", what, c.ID), func() bool {
		for _, found = range c.Received(since) {
			if matches(found) {
				return true
			}
		}
		return false
	})
	return found
}

// Send writes a message and waits for nothing.
func (c Chat) Send(text string) Message {
	return c.gateway.telegram.Add(Message{Chat: c.ID, Text: text})
}

// Say writes a message, has the model play script, and waits for its answer to
// reach the chat.
func (c Chat) Say(t *testing.T, text string, script Script) Run {
	t.Helper()
	return c.Post(t, Message{Text: text}, script)
}

// Post is Say for a message that is more than its text.
func (c Chat) Post(t *testing.T, message Message, script Script) Run {
	t.Helper()
	firstLine, _, _ := strings.Cut(message.Text, "\n")
	return c.play(t, message, c.gateway.Model.expect(firstLine, script))
}

// Flush fills the conversation's context, has the model play script in the
// memory flush that OpenClaw then starts, and waits for its end.
func (c Chat) Flush(t *testing.T, script Script) Run {
	t.Helper()
	const text = "That was a long talk."
	model := c.gateway.Model
	filling := model.expect(text, Do())
	flush := model.expectFlush(filling, script)
	c.play(t, Message{Text: text}, filling)
	c.gateway.WaitFor(t, "the memory flush to end", func() bool { return model.finished(flush) })
	return model.record(flush)
}

func (c Chat) play(t *testing.T, message Message, run *scriptedRun) Run {
	t.Helper()
	message.Chat = c.ID
	sent := c.gateway.telegram.Add(message)
	c.Await(t, Mark(sent.ID), fmt.Sprintf("the model's answer to %q", message.Text), func(m Message) bool {
		return strings.Contains(m.Text, run.answer())
	})
	return c.gateway.Model.record(run)
}

// Command sends a slash command and returns the next message, since nothing
// ties a reply to its command.
func (c Chat) Command(t *testing.T, command string) string {
	t.Helper()
	sent := c.Send(command)
	return c.Await(t, Mark(sent.ID), "the reply to "+command, func(Message) bool { return true }).Text
}

// NewConversation leaves the agent with nothing but its files.
func (c Chat) NewConversation(t *testing.T) {
	t.Helper()
	confirms := func(m Message) bool { return m.Chat == c.ID && m.BeginsConversation() }
	if all := c.gateway.telegram.All(); len(all) > 0 && confirms(all[len(all)-1]) {
		return
	}
	c.Await(t, Mark(c.Send("/new").ID), "a new conversation", confirms)
}
