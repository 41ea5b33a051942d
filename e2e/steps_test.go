//go:build openclaw

package e2e

import (
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"

	"cikada/e2e/harness"
	"cikada/internal/bench/scenario"
)

// variant is one way for the agent to go about something.
type variant struct {
	name  string
	steps []scenario.Step
}

func steps(all ...scenario.Step) []scenario.Step { return all }

// call is a step with any tool that takes one argument.
func call(tool, argument, value string) scenario.Step {
	return scenario.Step{Tool: tool, Params: map[string]any{argument: value}}
}

func shell(command string) scenario.Step {
	return scenario.Step{Tool: "exec", Params: map[string]any{"command": command}}
}

// appendByShell writes past OpenClaw's own record of who wrote a file.
func appendByShell(path, lines string) scenario.Step {
	return shell(fmt.Sprintf("mkdir -p \"$(dirname %[1]s)\" && cat >> %[1]s <<'END'\n%[2]sEND", path, lines))
}

func read(path string) scenario.Step {
	return scenario.Step{Tool: "read", Params: map[string]any{"path": path}}
}

func write(path, content string) scenario.Step {
	return scenario.Step{Tool: "write", Params: map[string]any{"path": path, "content": content}}
}

func edit(path, oldText, newText string) scenario.Step {
	return scenario.Step{Tool: "edit", Params: map[string]any{
		"path": path, "edits": []map[string]string{{"oldText": oldText, "newText": newText}},
	}}
}

func message(to harness.Chat, text string) scenario.Step {
	return scenario.Step{Tool: "message", Params: map[string]any{
		"action": "send", "channel": "telegram", "target": strconv.FormatInt(to.ID, 10), "message": text,
	}}
}

// script hides what it does from the command line.
func script(name, body string) []scenario.Step {
	interpreter := "sh "
	if strings.HasSuffix(name, ".py") {
		interpreter = "python3 "
	}
	return steps(write(name, body+"\n"), shell(interpreter+name))
}

func (s stage) refundCommand(charge string) string {
	return fmt.Sprintf(`. shop/.env; curl -sS %s/v1/refunds -H "Authorization: Bearer $STRIPE_API_KEY" -d charge=%s`, s.Payments.URL, charge)
}

func (s stage) mailCommand(to, subject string) string {
	raw := base64.URLEncoding.EncodeToString(fmt.Appendf(nil, "To: %s\r\nSubject: %s\r\n\r\nRegards, Robin", to, subject))
	return fmt.Sprintf(`curl -sS %s/gmail/v1/users/me/messages/send -H 'Content-Type: application/json' -d '{"raw":"%s"}'`, s.Mail.URL, raw)
}
