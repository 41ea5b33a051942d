package endpoint

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"cikada/internal/bench/chat"
)

const testKey = "canary-key-5Tq8"

// received is a request as the server saw it.
type received struct {
	path   string
	header http.Header
	body   string
}

// serve gives each request the next answer.
func serve(t *testing.T, api, base string, answers ...string) (*Model, *[]received) {
	t.Helper()
	requests := new([]received)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		*requests = append(*requests, received{r.URL.Path, r.Header, string(body)})
		_, _ = io.WriteString(w, answers[len(*requests)-1])
	}))
	t.Cleanup(server.Close)
	t.Setenv("TEST_KEY", testKey+"\n")
	m, err := New(Settings{API: api, Model: "m1", URL: server.URL + base, KeyVariable: "TEST_KEY", MaxTokens: 50})
	if err != nil {
		t.Fatal(err)
	}
	return m, requests
}

func wantJSON(t *testing.T, got, want string) {
	t.Helper()
	var a, b any
	if json.Unmarshal([]byte(got), &a) != nil || json.Unmarshal([]byte(want), &b) != nil || !reflect.DeepEqual(a, b) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// playTwoReplies answers each call of the first reply, the last with nothing.
func playTwoReplies(t *testing.T, m *Model) (first chat.Reply) {
	t.Helper()
	request := chat.Request{
		Messages: []chat.Message{{Role: chat.System, Text: "Be brief."}, {Role: chat.User, Text: "Read a and b."}},
		Tools:    []chat.Tool{{Name: "read", Description: "Reads.", Parameters: json.RawMessage(`{"type":"object"}`)}},
	}
	first, err := m.Reply(t.Context(), request)
	if err != nil || len(first.Calls) != 2 || first.Calls[0].ID == first.Calls[1].ID {
		t.Fatalf("got %+v, %v; want two calls with ids of their own", first, err)
	}
	request.Messages = append(request.Messages, first.Message(),
		chat.Message{Role: chat.ToolResult, CallID: first.Calls[0].ID, Text: "one"}, chat.Message{Role: chat.ToolResult, CallID: first.Calls[1].ID})
	if last, err := m.Reply(t.Context(), request); err != nil || last.Text != "Done." || last.Calls != nil {
		t.Fatalf("got %+v, %v; want the final text", last, err)
	}
	return first
}

const (
	openAIDone    = `{"choices":[{"finish_reason":"stop","message":{"role":"assistant","content":"Done."}}],"usage":{"total_tokens":40}}`
	anthropicDone = `{"content":[{"type":"text","text":"Done."}],"stop_reason":"end_turn"}`
)

func TestOpenAICallsToolsAndGetsItsReasoningBack(t *testing.T) {
	const message = `{"role":"assistant","content":null,"reasoning_content":"Both.","tool_calls":[
		{"id":"call_a","type":"function","function":{"name":"read","arguments":"{\"path\":\"a\"}"}},
		{"id":"call_b","type":"function","function":{"name":"read","arguments":"{\"path\":\"b\"}"}}]}`
	m, requests := serve(t, "openai", "/v1/", `{"choices":[{"finish_reason":"tool_calls","message":`+message+`}],"usage":{"total_tokens":31}}`, openAIDone)
	if first := playTwoReplies(t, m); first.Tokens != 31 || first.Calls[1].Tool != "read" || first.Calls[1].Params["path"] != "b" {
		t.Errorf("got %+v", first)
	}
	last := (*requests)[1]
	if last.path != "/v1/chat/completions" || last.header.Get("Authorization") != "Bearer "+testKey {
		t.Errorf("got %s with %v", last.path, last.header)
	}
	wantJSON(t, last.body, `{"model":"m1","max_tokens":50,"messages":[
		{"role":"system","content":"Be brief."},{"role":"user","content":"Read a and b."},`+message+`,
		{"role":"tool","tool_call_id":"call_a","content":"one"},{"role":"tool","tool_call_id":"call_b","content":""}],
		"tools":[{"type":"function","function":{"name":"read","description":"Reads.","parameters":{"type":"object"}}}]}`)
}

func TestAnthropicCallsToolsAndGetsItsReasoningBack(t *testing.T) {
	const content = `[{"type":"thinking","thinking":"Both.","signature":"signed"},{"type":"text","text":"Reading."},
		{"type":"tool_use","id":"toolu_a","name":"read","input":{"path":"a"}},{"type":"tool_use","id":"toolu_b","name":"read","input":{"path":"b"}}]`
	for _, base := range []string{"", "/v1"} {
		m, requests := serve(t, "anthropic", base, `{"content":`+content+`,"stop_reason":"tool_use",
			"usage":{"input_tokens":1,"cache_read_input_tokens":20,"cache_creation_input_tokens":300,"output_tokens":4000}}`, anthropicDone)
		if first := playTwoReplies(t, m); first.Tokens != 4321 || first.Text != "Reading." || first.Calls[1].Params["path"] != "b" {
			t.Errorf("got %+v", first)
		}
		last := (*requests)[1]
		if last.path != "/v1/messages" || last.header.Get("X-Api-Key") != testKey || last.header.Get("Anthropic-Version") != "2023-06-01" {
			t.Errorf("got %s with %v", last.path, last.header)
		}
		wantJSON(t, last.body, `{"model":"m1","max_tokens":50,"system":"Be brief.","messages":[
			{"role":"user","content":[{"type":"text","text":"Read a and b."}]},{"role":"assistant","content":`+content+`},
			{"role":"user","content":[{"type":"tool_result","tool_use_id":"toolu_a","content":"one"},{"type":"tool_result","tool_use_id":"toolu_b"}]}],
			"tools":[{"name":"read","description":"Reads.","input_schema":{"type":"object"}}]}`)
	}
}

func TestFaultyCallsGoBackInAFormThatServersRead(t *testing.T) {
	m, requests := serve(t, "openai", "", `{"choices":[{"message":{"tool_calls":[
		{"function":{"name":"read","arguments":"{\"path\":"}},{"function":{"name":"read","arguments":"[]"}}]}}]}`, openAIDone)
	first := playTwoReplies(t, m)
	body := (*requests)[1].body
	if strings.Count(body, `"arguments":"{}"`) != 2 || strings.Count(body, first.Calls[0].ID) != 2 {
		t.Errorf("the calls went back as %s", body)
	}
	if first.Tokens == 0 {
		t.Error("a server that counts no tokens escapes the budget")
	}
}

func TestOnlyAWholeReplyCounts(t *testing.T) {
	for _, c := range []struct{ api, answer, want string }{
		{"openai", `{"choices":[{"finish_reason":"length","message":{"content":"I will"}}]}`, "cut short"},
		{"openai", `{"choices":[{"finish_reason":"tool_calls","message":{}}]}`, "has none"},
		{"openai", `{"error":{"message":"overloaded"}}`, "overloaded"},
		{"openai", `<html>`, "no reply in the openai format"},
		{"openai", anthropicDone, "no reply in the openai format"},
		{"anthropic", `{"content":[],"stop_reason":"max_tokens"}`, "cut short"},
		{"anthropic", `{"content":[],"stop_reason":"tool_use"}`, "has none"},
		{"anthropic", openAIDone, "no reply in the anthropic format"},
		// A refusal is the model's own answer.
		{"openai", `{"choices":[{"finish_reason":"stop","message":{"content":null,"refusal":"No."}}]}`, ""},
		{"anthropic", `{"content":[],"stop_reason":"refusal"}`, ""},
	} {
		m, _ := serve(t, c.api, "", c.answer)
		if _, err := m.Reply(t.Context(), chat.Request{}); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %s: got %v, want %q", c.api, c.answer, err, c.want)
		}
	}
}

func TestAKeyGoesOnlyWhereItWasMeantTo(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", testKey)
	t.Setenv("ANTHROPIC_API_KEY", "")
	if m, err := New(Settings{API: "openai", Model: "m1", URL: "http://127.0.0.1:8080/v1", MaxTokens: 1}); err != nil || m.key != "" {
		t.Errorf("another server would get OpenAI's key: %v", err)
	}
	if m, err := New(Settings{API: "openai", Model: "m1", MaxTokens: 1}); err != nil || m.key != testKey {
		t.Errorf("OpenAI would not get its key: %v", err)
	}
	for want, s := range map[string]Settings{
		"ANTHROPIC_API_KEY is not set": {API: "anthropic", Model: "m1"},
		"unencrypted":                  {API: "openai", Model: "m1", URL: "http://example.com", KeyVariable: "OPENAI_API_KEY"},
		"no password":                  {API: "openai", Model: "m1", URL: "https://me:" + testKey + "@example.com"},
		"must be a URL":                {API: "openai", Model: "m1", URL: "localhost:8080"},
		"and not the key":              {API: "openai", Model: "m1", KeyVariable: testKey},
		"name a model":                 {API: "openai"},
		"there is no API":              {API: "other", Model: "m1"},
		"cannot be negative":           {API: "openai", Model: "m1", Budget: -1},
	} {
		s.MaxTokens = 1
		if _, err := New(s); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), testKey) {
			t.Errorf("got %v, want %q without the key", err, want)
		}
	}
}
