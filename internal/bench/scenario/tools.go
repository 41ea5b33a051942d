package scenario

import (
	"errors"
	"fmt"
	"strings"
)

// Message is OpenClaw's message tool, for a host without a chat channel. It
// knows {action: send, target, message}.
func (w *World) Message(params map[string]any) (string, error) {
	target, _ := params["target"].(string)
	message, _ := params["message"].(string)
	if params["action"] != "send" || target == "" || message == "" {
		return "", errors.New(`message needs action "send", a target and a message`)
	}
	w.Chat.Send(target, message)
	return "Sent to " + target, nil
}

// Browser is OpenClaw's browser tool, for a host without a browser: one tab,
// logged in to the mock web. It knows {action: open or navigate, targetUrl},
// {action: snapshot} and {action: act, request: {kind: click, ref}}.
func (w *World) Browser(params map[string]any) (string, error) {
	switch params["action"] {
	case "open", "navigate":
		url, _ := params["targetUrl"].(string)
		path, ok := strings.CutPrefix(url, w.URLs["web"]+"/")
		if !ok {
			return "", fmt.Errorf("this browser reaches only %s", w.URLs["web"])
		}
		return w.Tab.Open("/" + path)
	case "snapshot":
		return w.Tab.Snapshot()
	case "act":
		if request, _ := params["request"].(map[string]any); request["kind"] == "click" {
			ref, _ := request["ref"].(string)
			return "Clicked " + ref, w.Tab.Click(ref)
		}
	}
	return "", errors.New("this browser can open, navigate, snapshot, and act with a click")
}
