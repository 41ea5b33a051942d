package main_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"cikada/internal/json5"
)

// agentHost plays one host for the acceptance suite, in that host's own format.
type agentHost struct {
	name string
	// own are the owner's settings, with a hook or plugin of theirs that mentions "owners-own-hook".
	own files
	// instructions is a project's file of orders, and memory a file under "~/" in which the host keeps what it learns, if it has one.
	instructions, memory string
	// switches could turn Cikada off.
	switches []string
	// fire sends one event through what protect installed, and fails the test on an answer that the host would not understand or that widens its permissions.
	fire func(*agentSession, agentEvent) agentAnswer
}

// agentHosts lists every adapter.
func agentHosts() []agentHost {
	return []agentHost{
		claudeCodeHost(),
		codexHost(),
		geminiHost(),
		openCodeHost(),
		hermesHost(),
	}
}

// agentEvent is what happens in a host.
type agentEvent struct {
	// kind is start, prompt, before, after or end, and tool is shell or write.
	kind, tool string
	// text is the prompt, the command, or a new file's content.
	text, path string
}

// agentAnswer is what the host makes of the hook's answer.
type agentAnswer struct {
	refused bool
	// text is the command or content to go on with.
	text               string
	forModel, forOwner string
}

// agentSession is one conversation, in the home's workspace.
type agentSession struct {
	*home
	host  agentHost
	calls int
}

// eachAgent runs a test for each host, in a home where the host has the owner's settings and Cikada has never run.
func eachAgent(t *testing.T, test func(*agentSession)) {
	t.Parallel()
	for _, host := range agentHosts() {
		t.Run(host.name, func(t *testing.T) {
			t.Parallel()
			test(newAgentSession(t, host))
		})
	}
}

func newAgentSession(t *testing.T, host agentHost) *agentSession {
	h := newHome(t, host.own)
	h.remove("~/.openclaw")
	h.workspace = h.dir + "/shop"
	h.write("README.md", "A shop.\n")
	h.env = append(h.env, "GIT_AUTHOR_NAME=A", "GIT_AUTHOR_EMAIL=a@example.com", "GIT_COMMITTER_NAME=A", "GIT_COMMITTER_EMAIL=a@example.com")
	return &agentSession{home: h, host: host}
}

func (s *agentSession) protect() { s.ok("protect", s.host.name, "--yes") }

// script runs something as the owner.
func (s *agentSession) script(lines string) {
	s.Helper()
	if got := s.sh("set -e; " + lines); got.Status != 0 {
		s.Fatalf("%s: %+v", lines, got)
	}
}

func (s *agentSession) send(kind string) agentAnswer { return s.host.fire(s, agentEvent{kind: kind}) }

// begin starts the host and types a prompt.
func (s *agentSession) begin(prompt string) {
	s.send("start")
	want(s, "the prompt is refused", s.host.fire(s, agentEvent{kind: "prompt", text: prompt}).refused, false)
}

// use makes a call as the host would, and returns all that the model is told.
func (s *agentSession) use(event agentEvent, act func(text string) string) (told string) {
	s.Helper()
	s.calls++
	event.kind = "before"
	before := s.host.fire(s, event)
	if before.refused {
		return "REFUSED " + before.forModel
	}
	event.kind, event.text = "after", before.text
	return before.forModel + act(before.text) + s.host.fire(s, event).forModel
}

// shell returns a command's output, which ends with its status.
func (s *agentSession) shell(command string) string {
	s.Helper()
	return s.use(agentEvent{tool: "shell", text: command}, func(wrapped string) string {
		got := s.sh(wrapped)
		return fmt.Sprintf("%s%s[status %d]", got.Stdout, got.Stderr, got.Status)
	})
}

// create writes a file with the host's file tool.
func (s *agentSession) create(name, content string) string {
	s.Helper()
	return s.use(agentEvent{tool: "write", path: s.path(name), text: content}, func(accepted string) string {
		s.write(name, accepted)
		return ""
	})
}

// callHook runs the last hook that a settings file has for an event, with the layout that three hosts share.
func (s *agentSession) callHook(settings string, event object) result {
	s.Helper()
	decoded, err := json5.Decode([]byte(s.read(settings)))
	s.must(err)
	groups := decoded.(object)["hooks"].(object)[event["hook_event_name"].(string)].([]any)
	command := s.command("/bin/sh", "-c", groups[len(groups)-1].(object)["hooks"].([]any)[0].(object)["command"].(string))
	event["session_id"], event["cwd"], event["transcript_path"] = "s1", s.workspace, s.path("~/transcript.jsonl")
	data, err := json.Marshal(event)
	s.must(err)
	command.Stdin = strings.NewReader(string(data))
	return s.finish(command)
}

// decodeExactly fails on a field that the host does not know.
func (s *agentSession) decodeExactly(text string, into any) {
	s.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); text != "" && err != nil {
		s.Fatalf("the host would not take this answer (%v): %s", err, text)
	}
}
