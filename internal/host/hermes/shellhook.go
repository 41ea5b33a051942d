package hermes

import (
	"cmp"
	"encoding/json"
	"os"

	"cikada/internal/cik"
	"cikada/internal/host"
)

// Protect installs the plugin. This is Hermes's own format, for a shell hook that is set by hand.

var shellHooks = map[string]string{"on_session_start": host.Load, "pre_llm_call": host.Prompt, "pre_tool_call": host.BeforeTool,
	"post_tool_call": host.AfterTool, "on_session_end": host.End}

func decodeShellHook(data []byte) (request host.Request, isNative bool, err error) {
	var native struct {
		host.Envelope
		Extra struct {
			Call     string          `json:"tool_call_id"`
			Platform string          `json:"platform"`
			Sender   string          `json:"sender_id"`
			Message  any             `json:"user_message"`
			Result   json.RawMessage `json:"result"`
		} `json:"extra"`
	}
	if err = json.Unmarshal(data, &native); err != nil || native.Name == "" {
		return request, native.Name != "", err
	}
	userHome, _ := os.UserHomeDir() // Cikada has found its own by it
	e := event{Home: host.DirFrom("HERMES_HOME", ".hermes")(userHome), Dir: native.Dir, Backend: cmp.Or(os.Getenv("TERMINAL_ENV"), "local"),
		Platform: cmp.Or(native.Extra.Platform, "cli"), Sender: native.Extra.Sender, Tool: native.Tool, Args: native.Fields}
	e.Prompt, _ = native.Extra.Message.(string)
	request = host.Request{Event: shellHooks[native.Name], Native: native.Name, Session: native.Session, Dir: native.Dir,
		ID: native.Extra.Call, Result: native.Extra.Result}
	switch request.Event {
	case host.Prompt, host.End:
		e.attribute(&request)
		request.Unwatched = true // Hermes shows the owner nothing of a hook's answer
	case host.BeforeTool, host.AfterTool:
		request.Call = e.call()
	}
	return request, true, nil
}

// toShellHook also answers an event that could not be read, so the plugin must understand that refusal too.
func toShellHook(request host.Request, reply host.Reply) map[string]any {
	switch {
	case reply.Decision != cik.Allow && request.Native == "":
		return map[string]any{"action": "block", "message": reply.Reason, "decision": cik.Deny, "reason": reply.Reason}
	case reply.Decision != cik.Allow:
		return map[string]any{"action": "block", "message": reply.Reason}
	case reply.Input != nil:
		return map[string]any{"action": "modify", "args": reply.Input}
	case request.Event == host.Prompt && reply.ForModel != "":
		return map[string]any{"context": reply.ForModel}
	}
	return map[string]any{}
}
