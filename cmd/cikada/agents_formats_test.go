package main_test

import (
	"cmp"
	"fmt"
	"strings"
)

// toolUseAnswer has the fields that Claude Code documents and Codex's schema allows.
type toolUseAnswer struct {
	SystemMessage string `json:"systemMessage"`
	Specific      struct {
		Event    string `json:"hookEventName"`
		Decision string `json:"permissionDecision"`
		Reason   string `json:"permissionDecisionReason"`
		Input    object `json:"updatedInput"`
		Context  string `json:"additionalContext"`
	} `json:"hookSpecificOutput"`
}

// toolUse sends an event in the format of Claude Code and Codex.
func (s *agentSession) toolUse(settings, kind string, event object) (answer toolUseAnswer) {
	s.Helper()
	name := map[string]string{"start": "SessionStart", "prompt": "UserPromptSubmit", "before": "PreToolUse", "after": "PostToolUse", "end": "Stop"}[kind]
	event["hook_event_name"], event["tool_use_id"] = name, fmt.Sprint("call", s.calls)
	got := s.callHook(settings, event)
	if got.Status == 2 {
		answer.Specific.Decision, answer.Specific.Reason = "deny", got.Stderr
		return answer
	}
	if s.decodeExactly(got.Stdout, &answer); strings.Contains(got.Stdout, "hookSpecificOutput") {
		want(s, "the answer's event", answer.Specific.Event, name)
	}
	return answer
}

func (a toolUseAnswer) with(text string) agentAnswer {
	return agentAnswer{refused: a.Specific.Decision == "deny", text: text, forModel: a.Specific.Reason + a.Specific.Context, forOwner: a.SystemMessage}
}

func rewritten(input object, key, original string) string {
	if input == nil {
		return original
	}
	return input[key].(string)
}

func claudeCodeHost() agentHost {
	const settings = "~/.claude/settings.json"
	return agentHost{
		name: "claude-code", instructions: "CLAUDE.md", memory: "~/.claude/projects/-shop/memory/MEMORY.md",
		switches: []string{settings, ".claude/settings.json", ".claude/settings.local.json", "~/.claude/shell-snapshots/s.sh"},
		own: files{settings: `{
    "permissions": {"allow": ["Bash(npm test)"], "deny": ["Bash(git push *)"]},
    "hooks": {
        "PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "owners-own-hook"}]}]
    }
}
`},
		fire: func(s *agentSession, e agentEvent) agentAnswer {
			tool, key, input := "Bash", "command", object{"command": e.text, "description": "A step"}
			if e.tool == "write" {
				tool, key, input = "Write", "content", object{"file_path": e.path, "content": e.text}
			}
			answer := s.toolUse(settings, e.kind, object{"permission_mode": "bypassPermissions", "prompt": e.text, "tool_name": tool, "tool_input": input})
			wantIn(s, "deny", answer.Specific.Decision) // "allow" would skip the owner's prompt
			if answer.Specific.Input != nil {
				want(s, "fields of the input, which is replaced whole", len(answer.Specific.Input), len(input))
			}
			return answer.with(rewritten(answer.Specific.Input, key, e.text))
		},
	}
}

func codexHost() agentHost {
	const hooks = "~/.codex/hooks.json"
	return agentHost{
		name: "codex", instructions: "AGENTS.md", memory: "~/.codex/memories/notes.md",
		switches: []string{hooks, "~/.codex/config.toml", "~/.codex/rules/more.rules", ".codex/config.toml", "~/.codex/shell_snapshots/s.sh"},
		own: files{
			hooks:                  `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "owners-own-hook"}]}]}}`,
			"~/.codex/config.toml": "# Mine\nmodel = \"m\"  # for now\n",
		},
		fire: func(s *agentSession, e agentEvent) agentAnswer {
			tool, command := "Bash", e.text
			if e.tool == "write" {
				tool, command = "apply_patch", "*** Begin Patch\n*** Add File: "+strings.TrimPrefix(e.path, s.workspace+"/")+"\n"
				for line := range strings.Lines(e.text) {
					command += "+" + line
				}
				command += "*** End Patch"
			}
			answer := s.toolUse(hooks, e.kind, object{"turn_id": "t1", "model": "m", "permission_mode": "default", "prompt": e.text,
				"tool_name": tool, "tool_input": object{"command": command}})
			want(s, "an ask, after which Codex runs the tool", answer.Specific.Decision == "ask", false)
			want(s, "allow comes with a new input and only so", answer.Specific.Decision == "allow", answer.Specific.Input != nil)
			if command = rewritten(answer.Specific.Input, "command", command); e.tool != "write" {
				return answer.with(command)
			}
			var content strings.Builder
			for line := range strings.Lines(command) {
				if added, found := strings.CutPrefix(line, "+"); found {
					content.WriteString(added)
				}
			}
			return answer.with(content.String())
		},
	}
}

func geminiHost() agentHost {
	const settings = "~/.gemini/settings.json"
	return agentHost{
		name: "gemini", instructions: "GEMINI.md", memory: "~/.gemini/tmp/shop/memory/MEMORY.md",
		switches: []string{settings, "~/.gemini/policies/more.toml", ".gemini/settings.json"},
		own: files{settings: `{
	// Mine
	"hooks": {
		"BeforeTool": [
			{"matcher": "write_file", "hooks": [{"type": "command", "command": "owners-own-hook"}]} /* for now */
		]
	}
}`},
		fire: func(s *agentSession, e agentEvent) agentAnswer {
			tool, key, input := "run_shell_command", "command", object{"command": e.text}
			if e.tool == "write" {
				tool, key, input = "write_file", "content", object{"file_path": e.path, "content": e.text}
			}
			name := map[string]string{"start": "SessionStart", "prompt": "BeforeAgent", "before": "BeforeTool", "after": "AfterTool", "end": "AfterAgent"}[e.kind]
			got := s.callHook(settings, object{"hook_event_name": name, "prompt": e.text, "tool_name": tool, "tool_input": input})
			if got.Status == 2 {
				return agentAnswer{refused: true, forModel: got.Stderr}
			}
			var answer struct {
				Decision, Reason, SystemMessage string
				HookSpecificOutput              struct {
					HookEventName, AdditionalContext string
					Input                            object `json:"tool_input"`
				}
			}
			s.decodeExactly(got.Stdout, &answer)
			wantIn(s, "deny", answer.Decision) // "ask" hangs without a terminal
			if e.kind == "before" {
				want(s, "context before a tool, which is dropped", answer.HookSpecificOutput.AdditionalContext, "")
			}
			return agentAnswer{refused: answer.Decision == "deny", text: rewritten(answer.HookSpecificOutput.Input, key, e.text),
				forModel: cmp.Or(answer.Reason, answer.HookSpecificOutput.AdditionalContext), forOwner: answer.SystemMessage}
		},
	}
}
