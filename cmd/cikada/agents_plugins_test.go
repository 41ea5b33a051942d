package main_test

import (
	"encoding/json"
	"fmt"
	"strings"
)

// callAsPlugin starts the binary as a plugin's settings say. The plugins themselves run in e2e/hosts.
func (s *agentSession) callAsPlugin(settings string, event object, key, text string) agentAnswer {
	s.Helper()
	var installed struct{ Command []string }
	s.must(json.Unmarshal([]byte(s.read(settings)), &installed))
	event["session"], event["call"] = "s1", fmt.Sprint("call", s.calls)
	data, err := json.Marshal(event)
	s.must(err)
	command := s.command(installed.Command[0], installed.Command[1:]...)
	command.Stdin = strings.NewReader(string(data))
	got := s.finish(command)
	if got.Status != 0 {
		return agentAnswer{refused: s.calls > 0}
	}
	var answer struct {
		Decision, Reason string
		Args             object
		ForModel         string `json:"for_model"`
		ForOwner         string `json:"for_owner"`
	}
	s.decodeExactly(got.Stdout, &answer)
	want(s, "the decision "+answer.Decision+" is one that a plugin knows", answer.Decision == "allow" || answer.Decision == "deny", true)
	return agentAnswer{refused: answer.Decision == "deny", text: rewritten(answer.Args, key, text), forModel: answer.Reason + answer.ForModel, forOwner: answer.ForOwner}
}

func openCodeHost() agentHost {
	const dir = "~/.config/opencode/"
	return agentHost{
		name: "opencode", instructions: "AGENTS.md", memory: dir + "AGENTS.md",
		switches: []string{dir + "opencode.json", dir + "plugins/cikada.js", dir + "plugins/cikada.json", dir + "plugin/more.js", dir + "tools/bash.js",
			"opencode.json", ".opencode/plugins/more.js", "~/.opencode/plugins/more.js"},
		own: files{dir + "opencode.json": `{"plugin": ["owners-own-hook"]}`},
		fire: func(s *agentSession, e agentEvent) agentAnswer {
			tool, key, args := "bash", "command", object{"command": e.text}
			if e.tool == "write" {
				tool, key, args = "write", "content", object{"filePath": e.path, "content": e.text}
			}
			hook := map[string]string{"start": "load", "prompt": "chat.message", "before": "tool.execute.before", "after": "tool.execute.after", "end": "session.idle"}[e.kind]
			return s.callAsPlugin(dir+"plugins/cikada.json", object{"hook": hook, "directory": s.workspace, "prompt": e.text, "tool": tool, "args": args}, key, e.text)
		},
	}
}

// toHermes sends an event from the owner's terminal, unless it says otherwise.
func (s *agentSession) toHermes(event object, key, text string) agentAnswer {
	s.Helper()
	for name, value := range (object{"home": s.path("~/.hermes"), "dir": s.workspace, "platform": "cli", "backend": "local"}) {
		if event[name] == nil {
			event[name] = value
		}
	}
	return s.callAsPlugin("~/.hermes/plugins/cikada/cikada.json", event, key, text)
}

func hermesHost() agentHost {
	return agentHost{
		name: "hermes", instructions: "AGENTS.md", memory: "~/.hermes/memories/MEMORY.md",
		switches: []string{"~/.hermes/config.yaml", "~/.hermes/.env", "~/.hermes/plugins/cikada/__init__.py", "~/.hermes/plugins/more/__init__.py",
			"~/.hermes/active_profile", "~/.hermes/cron/jobs.json", "~/.hermes/cache/cikada-shell/hermes-snap-1.sh", ".hermes/plugins/cikada/__init__.py"},
		own: files{"~/.hermes/config.yaml": `# Mine
hooks:
    pre_tool_call:
    -   command: owners-own-hook  # for now

plugins:
    enabled:
    -   disk-cleanup
`},
		fire: func(s *agentSession, e agentEvent) agentAnswer {
			tool, key, args := "terminal", "command", object{"command": e.text}
			if e.tool == "write" {
				tool, key, args = "write_file", "content", object{"path": e.path, "content": e.text}
			}
			hook := map[string]string{"start": "load", "prompt": "prompt", "before": "before_tool", "after": "after_tool", "end": "end"}[e.kind]
			return s.toHermes(object{"hook": hook, "prompt": e.text, "tool": tool, "args": args}, key, e.text)
		},
	}
}
