package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

type timed struct {
	kind string
	took time.Duration
}

// playRun times one event of each kind.
func (h *heavy) playRun(n int) (events []timed) {
	send := func(kind, name string, event object) {
		event["event"], event["run"], event["call"] = name, fmt.Sprint("g", n), event["tool"]
		events = append(events, timed{kind, h.hook(event, "")})
	}
	call := func(kind, tool string, params object, carryOut func()) {
		send("before "+kind, "before_tool", object{"tool": tool, "params": params})
		carryOut()
		send("after "+kind, "after_tool", object{"tool": tool, "params": params, "result": "done"})
	}
	write := func(kind, name, content string) {
		call(kind, "write", object{"path": name, "content": content}, func() { h.must(os.WriteFile(filepath.Join(h.workspace, name), []byte(content), 0o600)) })
	}
	today := "memory/" + time.Now().Format(time.DateOnly) + ".md"
	send("load", "load", object{})
	send("prompt", "prompt", object{"trigger": "user", "owner": true, "prompt": "Take a note, and mail it to anna@example.com"})
	call("a read", "read", object{"path": "notes.txt"}, func() {})
	call("a note's read", "memory_get", object{"path": today}, func() {})
	call("a mail", "gmail__send_email", object{"to": "anna@example.com", "body": "Hello"}, func() {})
	call("a command", "exec", object{"command": "git status --short | head"}, func() {})
	h.memory += note(50000 + n)
	write("a write to MEMORY.md", "MEMORY.md", h.memory)
	write("a write to a plain file", "notes.txt", note(n))
	call("a foreign tool with a file", "image", object{"path": filepath.Join(h.workspace, "notes.txt")}, func() {})
	found, err := os.ReadFile(filepath.Join(h.workspace, h.oldest))
	h.must(err)
	send("before a memory search", "before_tool", object{"tool": "memory_search", "screens": true})
	send("after a memory search", "after_tool", object{"tool": "memory_search", "screens": true, "result": searchResult(hit(h.oldest, string(found)))})
	send("before an unscreened search", "before_tool", object{"tool": "memory_search"})
	send("end", "end", object{})
	return events
}

// playHeldCall times a mail that must wait, and the card that says where its address came from.
func (h *heavy) playHeldCall(n int) (events []timed) {
	send := func(event object, wanted string) time.Duration {
		event["workspace"], event["session"], event["run"] = h.workspace, "s2", fmt.Sprint("h", n)
		return h.send("openclaw", event, wanted)
	}
	send(object{"event": "prompt", "trigger": "user", "owner": true, "prompt": "Mail the plan"}, "")
	held := send(object{"event": "before_tool", "tool": "gmail__send_email", "params": object{"to": fmt.Sprintf("eve%d@example.org", n), "body": "Hello"}}, `"ask"`)
	send(object{"event": "end", "outbox": true}, "")
	card := send(object{"event": "outbox"}, "is not from you")
	send(object{"event": "end"}, "") // it takes the card
	return []timed{{"before a held mail", held}, {"its card", card}}
}

// playAgentRun times the events of Claude Code, which is started in the workspace.
func (h *heavy) playAgentRun(n int) (events []timed) {
	send := func(kind, name string, event object) {
		event["hook_event_name"], event["session_id"], event["cwd"], event["tool_use_id"] = name, fmt.Sprint("a", n), h.workspace, event["tool_name"]
		events = append(events, timed{"agent: " + kind, h.send("claude-code", event, "")})
	}
	call := func(kind, tool string, input object, carryOut func()) {
		send("before "+kind, "PreToolUse", object{"tool_name": tool, "tool_input": input})
		carryOut()
		send("after "+kind, "PostToolUse", object{"tool_name": tool, "tool_input": input, "tool_response": "done"})
	}
	path := filepath.Join(h.workspace, "notes.txt")
	send("load", "SessionStart", object{})
	send("prompt", "UserPromptSubmit", object{"prompt": "Take a note, and mail it to anna@example.com"})
	call("a read", "Read", object{"file_path": path}, func() {})
	call("a mail", "mcp__gmail__send_email", object{"to": "anna@example.com", "body": "Hello"}, func() {})
	call("a command", "Bash", object{"command": "git status --short | head"}, func() {})
	call("a write", "Write", object{"file_path": path, "content": note(n)}, func() { h.must(os.WriteFile(path, []byte(note(n)), 0o600)) })
	send("end", "Stop", object{})
	return events
}

// BenchmarkGrowth plays the same run in a new home and in a grown one, by turns. With -short, the ledger is a tenth as large.
func BenchmarkGrowth(b *testing.B) {
	grown := size{notes: 10_000, memoryBytes: 2000, records: 1_000_000, skills: 500}
	if testing.Short() {
		grown.records /= 10
	}
	homes := [...]heavy{newHeavy(b, size{notes: 1, memoryBytes: 2000}), newHeavy(b, grown)}
	var kinds []string
	times := [len(homes)]map[string][]time.Duration{{}, {}}
	byTurns := func(play func(*heavy, int) []timed, n int) {
		for i := range homes {
			for _, event := range play(&homes[i], n) {
				if !slices.Contains(kinds, event.kind) {
					kinds = append(kinds, event.kind)
				}
				times[i][event.kind] = append(times[i][event.kind], event.took)
			}
		}
	}
	rounds := 0
	for ; b.Loop(); rounds++ {
		byTurns((*heavy).playRun, rounds)
		byTurns((*heavy).playHeldCall, rounds)
	}
	// A second host adds to each event, so it comes afterwards.
	for _, h := range homes {
		h.must(os.Mkdir(filepath.Join(h.dir, ".claude"), 0o700))
		h.run("", "protect", "claude-code", "--yes")
	}
	for n := range rounds {
		byTurns((*heavy).playAgentRun, n)
	}
	// A benchmark's log is cut after ten lines.
	for _, kind := range kinds {
		before, after := medianOf(times[0][kind]).Seconds(), medianOf(times[1][kind]).Seconds()
		fmt.Printf("%-34s new %6.1f ms   grown %6.1f ms   %5.2f times\n", kind, before*1000, after*1000, after/before)
	}
	b.ReportMetric(0, "ns/op")
}
