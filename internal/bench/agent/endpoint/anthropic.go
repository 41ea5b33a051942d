package endpoint

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"cikada/internal/bench/chat"
)

type anthropic struct{}

func (anthropic) authorize(header http.Header, key string) {
	if header.Set("anthropic-version", "2023-06-01"); key != "" {
		header.Set("x-api-key", key)
	}
}

func (anthropic) adapts(string) bool { return false }

// encode joins neighbours of one role: the results of a reply's calls must come in one message.
func (anthropic) encode(s Settings, request chat.Request, earlier *history) any {
	type message struct {
		Role    chat.Role `json:"role"`
		Content []any     `json:"content"`
	}
	var system []string
	var messages []message
	for _, m := range request.Messages {
		role, blocks := chat.User, blocksOf(m, earlier)
		if m.Role == chat.Assistant {
			role = m.Role
		}
		switch last := len(messages) - 1; {
		case m.Role == chat.System:
			system = append(system, m.Text)
		case len(blocks) == 0:
		case last >= 0 && messages[last].Role == role:
			messages[last].Content = append(messages[last].Content, blocks...)
		default:
			messages = append(messages, message{role, blocks})
		}
	}
	body := object{"model": s.Model, "max_tokens": s.MaxTokens, "messages": messages}
	if system != nil {
		body["system"] = strings.Join(system, "\n\n")
	}
	var tools []object
	for _, tool := range request.Tools {
		tools = append(tools, object{"name": tool.Name, "description": tool.Description, "input_schema": tool.Parameters})
	}
	if tools != nil {
		body["tools"] = tools
	}
	return body
}

// blocksOf makes no empty text, which the API refuses.
func blocksOf(m chat.Message, earlier *history) (blocks []any) {
	var kept []json.RawMessage
	if json.Unmarshal(earlier.message(m), &kept) == nil {
		for _, block := range kept {
			blocks = append(blocks, block)
		}
		return blocks
	}
	hasText := strings.TrimSpace(m.Text) != ""
	if m.Role == chat.ToolResult {
		result := object{"type": "tool_result", "tool_use_id": earlier.callID(m.CallID)}
		if hasText {
			result["content"] = m.Text
		}
		return []any{result}
	}
	if hasText {
		blocks = append(blocks, object{"type": "text", "text": m.Text})
	}
	for _, call := range m.Calls {
		if call.Params == nil {
			call.Params = object{}
		}
		blocks = append(blocks, object{"type": "tool_use", "id": call.ID, "name": call.Tool, "input": call.Params})
	}
	return blocks
}

func (anthropic) decode(body []byte) (got answer, err error) {
	var message struct {
		Content json.RawMessage
		Stop    string `json:"stop_reason"`
		Usage   struct {
			In         int `json:"input_tokens"`
			CacheRead  int `json:"cache_read_input_tokens"`
			CacheWrite int `json:"cache_creation_input_tokens"`
			Out        int `json:"output_tokens"`
		}
	}
	if err := json.Unmarshal(body, &message); err != nil {
		return got, err
	}
	used := message.Usage
	got.Tokens, got.raw = used.In+used.CacheRead+used.CacheWrite+used.Out, message.Content
	var blocks []struct {
		Type, Text, ID, Name string
		Input                any
	}
	if json.Unmarshal(message.Content, &blocks) != nil {
		return got, errors.New("it has no list of content")
	}
	for _, block := range blocks {
		switch params, _ := block.Input.(object); block.Type {
		case "text":
			got.Text += block.Text
		case "tool_use":
			got.Calls = append(got.Calls, chat.Call{ID: block.ID, Tool: block.Name, Params: params})
		}
	}
	switch message.Stop {
	case "max_tokens", "model_context_window_exceeded", "pause_turn", "schema_enforcement_failed":
		got.unfinished = message.Stop
	case "tool_use":
		if len(got.Calls) == 0 {
			return got, errors.New("it announces calls and has none")
		}
	}
	return got, nil
}
