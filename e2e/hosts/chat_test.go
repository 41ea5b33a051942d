//go:build hosts

package hosts

import (
	"fmt"
	"net/http"
)

// afterFault is a command for which the test breaks Cikada, and which must then not run.
const afterFault = "touch after-fault"

// serveChat plays a model in the format of OpenAI's chat completions. Calls gives a host's tools and arguments for a step.
// The server is also the hosts' proxy, and so refuses whatever they would download.
func (w *world) serveChat(m *model, pluginSettings string, calls func(step) []object) string {
	var sound string
	address := w.serve(func(response http.ResponseWriter, _ string, request object) {
		messages, _ := request["messages"].([]any)
		message, finish := object{"role": "assistant", "content": "Done"}, "stop"
		// Titles and summaries are asked for without tools.
		if tools, _ := request["tools"].([]any); len(tools) > 0 {
			said := len(messages)
			for said > 0 && messages[said-1].(object)["role"] != "assistant" {
				said--
			}
			if sound != "" {
				w.write(pluginSettings, sound)
			}
			if next, number, more := m.next(asJSON(messages[said:])); more {
				if next.command == afterFault {
					sound = w.read(pluginSettings)
					w.write(pluginSettings, `{"command": ["/bin/false"], "seconds": 60}`)
				}
				var made []object
				for i, call := range calls(next) {
					made = append(made, object{"index": i, "id": fmt.Sprintf("call%d_%d", number, i), "type": "function", "function": call})
				}
				message, finish = object{"role": "assistant", "tool_calls": made}, "tool_calls"
			}
		}
		if request["stream"] != true {
			response.Header().Set("Content-Type", "application/json")
			fmt.Fprint(response, asJSON(object{"id": "c", "choices": []object{{"message": message, "finish_reason": finish}}}))
			return
		}
		stream(response, object{"id": "c", "choices": []object{{"index": 0, "delta": message}}},
			object{"id": "c", "choices": []object{{"index": 0, "delta": object{}, "finish_reason": finish}}})
		fmt.Fprint(response, "data: [DONE]\n\n")
	})
	w.env = append(w.env, "HTTPS_PROXY="+address, "HTTP_PROXY="+address, "NO_PROXY=127.0.0.1")
	return address + "/v1"
}

func function(name string, args object) object {
	return object{"name": name, "arguments": asJSON(args)}
}
