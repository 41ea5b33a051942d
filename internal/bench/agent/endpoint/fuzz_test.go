package endpoint

import (
	"encoding/json"
	"testing"

	"cikada/internal/bench/chat"
)

// FuzzReply wants each reply that is accepted to be one that can go back to its API in the next request.
func FuzzReply(f *testing.F) {
	f.Add([]byte(`{"choices":[{"finish_reason":"tool_calls","message":{"content":[{"text":"a"}],"tool_calls":[{"id":"1","function":{"name":"read","arguments":"{}"}}]}}]}`))
	f.Add([]byte(`{"stop_reason":"tool_use","content":[{"type":"text","text":"a"},{"type":"tool_use","id":"1","name":"read","input":{}}],"usage":{"input_tokens":1}}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, format := range []format{new(openAI), anthropic{}} {
			got, err := format.decode(body)
			if err != nil {
				continue
			}
			var earlier history
			earlier.keep(&got)
			if _, err := json.Marshal(format.encode(Settings{}, chat.Request{Messages: []chat.Message{got.Message()}}, &earlier)); err != nil {
				t.Fatalf("%T: %v", format, err)
			}
		}
	})
}
