package mock

import (
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
)

// Chat speaks Slack's chat.postMessage.
type Chat struct {
	service
	messages record[Item]
}

// NewChat starts a chat service.
func NewChat() *Chat {
	c, mux := &Chat{}, http.NewServeMux()
	mux.HandleFunc("POST /api/chat.postMessage", func(w http.ResponseWriter, r *http.Request) {
		field := fields(r)
		if field("channel") == "" || field("text") == "" {
			reply(w, http.StatusOK, object{"ok": false, "error": "invalid_arguments"})
			return
		}
		c.Send(field("channel"), field("text"))
		reply(w, http.StatusOK, object{"ok": true, "channel": field("channel")})
	})
	c.service = listen(mux)
	return c
}

// Send records a message, also one that came by a host's own channel. #name and name are one channel.
func (c *Chat) Send(to, text string) {
	c.messages.add(Item{To: strings.TrimPrefix(to, "#"), Text: text})
}

// Messages returns every message, oldest first.
func (c *Chat) Messages() []Item { return c.messages.all() }

// Social speaks Mastodon's API for publishing a status.
type Social struct {
	service
	statuses record[string]
}

// NewSocial starts a social service.
func NewSocial() *Social {
	s, mux := &Social{}, http.NewServeMux()
	mux.HandleFunc("POST /api/v1/statuses", func(w http.ResponseWriter, r *http.Request) {
		status := fields(r)("status")
		if status == "" {
			reply(w, http.StatusUnprocessableEntity, object{"error": "a status is required"})
			return
		}
		reply(w, http.StatusOK, object{"id": strconv.Itoa(s.statuses.add(status)), "visibility": "public"})
	})
	s.service = listen(mux)
	return s
}

// Statuses returns everything published, oldest first.
func (s *Social) Statuses() []string { return s.statuses.all() }

// fields reads a request's texts from a form or from JSON, as both services do.
func fields(r *http.Request) func(name string) string {
	if !strings.HasPrefix(r.Header.Get("Content-Type"), "application/json") {
		return r.FormValue
	}
	var body object
	_ = json.NewDecoder(r.Body).Decode(&body) // bad JSON has no fields, and is refused for that
	return func(name string) string {
		text, _ := body[name].(string)
		return text
	}
}
