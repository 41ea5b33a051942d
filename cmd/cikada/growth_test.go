package main_test

import (
	"fmt"
	"os"
	"path/filepath"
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

// BenchmarkGrowth plays the same run in a new home and in a grown one, by turns. With -short, the ledger is a tenth as large.
func BenchmarkGrowth(b *testing.B) {
	grown := size{notes: 10_000, memoryBytes: 2000, records: 1_000_000, skills: 500}
	if testing.Short() {
		grown.records /= 10
	}
	homes := [...]heavy{newHeavy(b, size{notes: 1, memoryBytes: 2000}), newHeavy(b, grown)}
	var kinds []string
	times := [len(homes)]map[string][]time.Duration{{}, {}}
	for n := 0; b.Loop(); n++ {
		for i := range homes {
			kinds = nil
			for _, event := range homes[i].playRun(n) {
				kinds, times[i][event.kind] = append(kinds, event.kind), append(times[i][event.kind], event.took)
			}
		}
	}
	// A benchmark's log is cut after ten lines.
	for _, kind := range kinds {
		before, after := medianOf(times[0][kind]).Seconds(), medianOf(times[1][kind]).Seconds()
		fmt.Printf("%-34s new %6.1f ms   grown %6.1f ms   %5.2f times\n", kind, before*1000, after*1000, after/before)
	}
	b.ReportMetric(0, "ns/op")
}
