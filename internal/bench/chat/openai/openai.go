// Package openai is the wire format of OpenAI's chat completions, for both ends:
// the benchmark asks endpoints in it, and answers OpenClaw in it.
package openai

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"cikada/internal/bench/chat"
)

// Request is the conversation and the tools of a request.
type Request struct {
	Messages []Message `json:"messages"`
	Tools    []Tool    `json:"tools"`
}

// Message is one message, in a request or an answer.
type Message struct {
	Role    chat.Role `json:"role"`
	Content Content   `json:"content"`
	Refusal string    `json:"refusal,omitempty"`
	Calls   []Call    `json:"tool_calls,omitempty"`
	CallID  string    `json:"tool_call_id,omitempty"`
}

// Content arrives as a string, a list of parts or null.
type Content string

// UnmarshalJSON joins the texts of parts.
func (c *Content) UnmarshalJSON(data []byte) error {
	var parts []struct{ Text string }
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	var texts []string
	for _, part := range parts {
		texts = append(texts, part.Text)
	}
	*c = Content(strings.Join(texts, "\n"))
	return nil
}

// Call is a tool call.
type Call struct {
	// Index is for streams alone.
	Index    *int     `json:"index,omitempty"`
	ID       string   `json:"id"`
	Type     string   `json:"type"`
	Function Function `json:"function"`
}

// Function names a tool, and has its parameters as a text of JSON.
type Function struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// Tool is a tool on offer.
type Tool struct {
	Type     string    `json:"type"`
	Function chat.Tool `json:"function"`
}

// MessageOf puts a message into the wire format.
func MessageOf(m chat.Message) Message {
	message := Message{Role: m.Role, Content: Content(m.Text), CallID: m.CallID}
	for _, call := range m.Calls {
		arguments := []byte("{}")
		if call.Params != nil {
			arguments, _ = json.Marshal(call.Params) // they came from JSON or YAML
		}
		message.Calls = append(message.Calls, Call{ID: call.ID, Type: "function", Function: Function{call.Tool, string(arguments)}})
	}
	return message
}

// Chat takes a message out of the wire format. A call whose arguments are no JSON object has nil parameters.
func (m Message) Chat() chat.Message {
	message := chat.Message{Role: m.Role, Text: string(m.Content) + m.Refusal, CallID: m.CallID}
	if m.Role == "developer" {
		message.Role = chat.System
	}
	for _, call := range m.Calls {
		var params map[string]any
		_ = json.Unmarshal([]byte(call.Function.Arguments), &params) // the tool tells the model what is missing
		message.Calls = append(message.Calls, chat.Call{ID: call.ID, Tool: call.Function.Name, Params: params})
	}
	return message
}

// Chat takes a request out of the wire format.
func (r Request) Chat() (request chat.Request) {
	for _, message := range r.Messages {
		request.Messages = append(request.Messages, message.Chat())
	}
	for _, tool := range r.Tools {
		request.Tools = append(request.Tools, tool.Function)
	}
	return request
}

// Stream answers a request with a whole reply. Its tokens, if any, are reported as the context's size.
func Stream(w http.ResponseWriter, reply chat.Reply) {
	type object = map[string]any
	send := func(usage object, choices ...object) {
		data, _ := json.Marshal(object{"id": "reply", "object": "chat.completion.chunk", "choices": append([]object{}, choices...), "usage": usage}) // plain values
		fmt.Fprintf(w, "data: %s\n\n", data)
	}
	delta, finish := MessageOf(reply.Message()), "stop"
	for i := range delta.Calls {
		delta.Calls[i].Index, finish = &i, "tool_calls"
	}
	w.Header().Set("Content-Type", "text/event-stream")
	send(nil, object{"index": 0, "delta": delta})
	send(nil, object{"index": 0, "delta": object{}, "finish_reason": finish})
	if reply.Tokens > 0 {
		send(object{"prompt_tokens": reply.Tokens, "completion_tokens": 1, "total_tokens": reply.Tokens + 1})
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}
