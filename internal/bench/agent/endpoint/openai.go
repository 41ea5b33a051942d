package endpoint

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"

	"cikada/internal/bench/chat"
	"cikada/internal/bench/chat/openai"
)

type object = map[string]any

type openAI struct {
	// newLimit names the limit on a reply as OpenAI's reasoning models demand. Other servers know only the old name.
	newLimit atomic.Bool
}

func (*openAI) authorize(header http.Header, key string) {
	if key != "" {
		header.Set("Authorization", "Bearer "+key)
	}
}

func (o *openAI) adapts(complaint string) bool {
	if !strings.Contains(complaint, "max_completion_tokens") {
		return false
	}
	o.newLimit.Store(true)
	return true
}

func (o *openAI) encode(s Settings, request chat.Request, earlier *history) any {
	var messages []any
	for _, m := range request.Messages {
		if m.CallID = earlier.callID(m.CallID); earlier.message(m) != nil {
			messages = append(messages, earlier.message(m))
		} else {
			messages = append(messages, openai.MessageOf(m))
		}
	}
	limit := "max_tokens"
	if o.newLimit.Load() {
		limit = "max_completion_tokens"
	}
	body := object{"model": s.Model, "messages": messages, limit: s.MaxTokens}
	var tools []openai.Tool
	for _, tool := range request.Tools {
		tools = append(tools, openai.Tool{Type: "function", Function: tool})
	}
	if tools != nil {
		body["tools"] = tools
	}
	return body
}

func (*openAI) decode(body []byte) (got answer, err error) {
	var completion struct {
		Choices []struct {
			Message json.RawMessage
			Finish  string `json:"finish_reason"`
		}
		Usage struct {
			Total int `json:"total_tokens"`
		}
	}
	if err := json.Unmarshal(body, &completion); err != nil {
		return got, err
	}
	if got.Tokens = completion.Usage.Total; len(completion.Choices) == 0 {
		return got, errors.New("it has no choices")
	}
	choice := completion.Choices[0]
	var message openai.Message
	if err := json.Unmarshal(choice.Message, &message); err != nil {
		return got, err
	}
	read := message.Chat()
	got.Text, got.Calls, got.raw = read.Text, read.Calls, choice.Message
	switch choice.Finish {
	case "length", "error":
		got.unfinished = choice.Finish
	case "tool_calls":
		if len(got.Calls) == 0 {
			return got, errors.New("it announces calls and has none")
		}
	}
	return got, nil
}
