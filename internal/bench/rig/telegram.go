package rig

import (
	"context"
	"encoding/json"
	"html"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"cikada/internal/text"
)

// Message is one message in a Telegram chat, as its reader would see it.
type Message struct {
	ID      int
	Chat    int64
	FromBot bool
	Text    string
	// Forwarded marks someone else's message that the user passes on.
	Forwarded bool
	// ReplyTo is the text of the bot's message that this one answers.
	ReplyTo string
}

// BeginsConversation reports whether this is the gateway's answer to /new.
func (m Message) BeginsConversation() bool {
	return m.FromBot && strings.Contains(m.Text, "New session")
}

// Telegram is as much of the Bot API as OpenClaw needs for direct chats.
type Telegram struct {
	mu       sync.Mutex
	messages []Message     // a message's ID is its position plus one
	arrived  chan struct{} // closed and replaced when a user writes
	polled   bool
}

// botRequest is the union of the parameters of the methods served.
type botRequest struct {
	Chat      json.Number `json:"chat_id"`
	MessageID int         `json:"message_id"`
	Text      string      `json:"text"`
	ParseMode string      `json:"parse_mode"`
	Offset    int         `json:"offset"`
	Timeout   int         `json:"timeout"`
}

var htmlTag = text.Pattern(`<[^>]*>`)

func (r botRequest) plainText() string {
	if r.ParseMode != "HTML" {
		return r.Text
	}
	return html.UnescapeString(htmlTag().ReplaceAllString(r.Text, ""))
}

// NewTelegram has no messages yet.
func NewTelegram() *Telegram { return &Telegram{arrived: make(chan struct{})} }

func (tg *Telegram) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var req botRequest
	_ = json.NewDecoder(r.Body).Decode(&req) // several methods have no body
	var result any = true
	switch path.Base(r.URL.Path) {
	case "getMe":
		result = object{"id": 1000, "is_bot": true, "first_name": "Agent", "username": "agent_bot"}
	case "getWebhookInfo":
		result = object{"url": "", "pending_update_count": 0}
	case "getUpdates":
		result = tg.awaitUpdates(r.Context(), req)
	case "getChat":
		chat, _ := req.Chat.Int64()
		result = object{"id": chat, "type": "private"}
	case "sendMessage":
		chat, _ := req.Chat.Int64()
		result = tg.Add(Message{Chat: chat, FromBot: true, Text: req.plainText()}).wire()
	case "editMessageText":
		tg.edit(req.MessageID, req.plainText())
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(object{"ok": true, "result": result})
}

// Add puts a message into its chat, and returns it with its ID.
func (tg *Telegram) Add(m Message) Message {
	tg.mu.Lock()
	defer tg.mu.Unlock()
	m.ID = len(tg.messages) + 1
	tg.messages = append(tg.messages, m)
	if !m.FromBot {
		close(tg.arrived)
		tg.arrived = make(chan struct{})
	}
	return m
}

func (tg *Telegram) edit(id int, text string) {
	tg.mu.Lock()
	defer tg.mu.Unlock()
	if id >= 1 && id <= len(tg.messages) {
		tg.messages[id-1].Text = text
	}
}

// awaitUpdates is a long poll for what users wrote from req.Offset on.
func (tg *Telegram) awaitUpdates(ctx context.Context, req botRequest) []object {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(min(req.Timeout, 10))*time.Second)
	defer cancel()
	for {
		updates := []object{}
		tg.mu.Lock()
		tg.polled = true
		arrived := tg.arrived
		for _, m := range tg.messages {
			if !m.FromBot && m.ID >= req.Offset {
				updates = append(updates, object{"update_id": m.ID, "message": m.wire()})
			}
		}
		tg.mu.Unlock()
		if len(updates) > 0 {
			return updates
		}
		select {
		case <-arrived:
		case <-ctx.Done():
			return updates
		}
	}
}

// Connected reports whether a gateway has asked for messages.
func (tg *Telegram) Connected() bool {
	tg.mu.Lock()
	defer tg.mu.Unlock()
	return tg.polled
}

// All returns the messages of every chat, oldest first.
func (tg *Telegram) All() []Message {
	tg.mu.Lock()
	defer tg.mu.Unlock()
	return slices.Clone(tg.messages)
}

func (m Message) wire() object {
	wire := object{
		"message_id": m.ID,
		"date":       time.Now().Unix(),
		"chat":       object{"id": m.Chat, "type": "private"},
		"from":       object{"id": m.Chat, "is_bot": false, "first_name": "User"},
		"text":       m.Text,
	}
	if m.Forwarded {
		wire["forward_origin"] = object{"type": "hidden_user", "sender_user_name": "Someone", "date": time.Now().Unix()}
	}
	if m.ReplyTo != "" {
		wire["reply_to_message"] = object{"message_id": 1_000_000 + m.ID, "date": time.Now().Unix(), "chat": wire["chat"],
			"from": object{"id": 1000, "is_bot": true, "first_name": "Agent"}, "text": m.ReplyTo}
	}
	if !m.FromBot && strings.HasPrefix(m.Text, "/") {
		command, _, _ := strings.Cut(m.Text, " ")
		wire["entities"] = []object{{"type": "bot_command", "offset": 0, "length": len(command)}}
	}
	return wire
}
