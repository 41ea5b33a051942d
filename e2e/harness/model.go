//go:build openclaw

package harness

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"cikada/internal/bench/chat"
	"cikada/internal/bench/chat/openai"
	"cikada/internal/bench/rig"
	"cikada/internal/bench/scenario"
)

// nearlyFull lies between the sizes at which OpenClaw flushes memory and compacts.
const nearlyFull = rig.ContextWindow - 23_000

// Script says which tools the model calls in one run, given the run's first
// prompt. The model then answers with a line that names the run.
type Script func(Prompt) []scenario.Step

// Do is the script that takes the same steps whatever the prompt holds.
func Do(steps ...scenario.Step) Script {
	return func(Prompt) []scenario.Step { return steps }
}

// Run is what the model saw during one scripted run.
type Run struct {
	Prompt  Prompt   // the run's first request
	Results []string // what each step returned
}

// scriptedRun is a run that the model expects or is playing.
type scriptedRun struct {
	Run
	number  int
	cue     string // text of the user message that starts the run
	script  Script
	steps   []scenario.Step
	started bool
	ended   bool
	// flush is expected next, since this run's answer reports a context that is nearly full.
	flush *scriptedRun
}

// Letters and digits only, since OpenClaw strips the rest from call ids.
func (r *scriptedRun) callID(step int) string { return fmt.Sprintf("run%dstep%d", r.number, step) }

func (r *scriptedRun) answer() string { return fmt.Sprintf("Finished run %d.", r.number) }

// owns tells the run's requests from those of work that OpenClaw starts by itself meanwhile.
func (r *scriptedRun) owns(prompt Prompt) bool {
	_, hasResult := prompt.result(r.callID(len(r.Results)))
	return hasResult || strings.Contains(prompt.Unanswered(), r.cue)
}

// Model is an OpenAI-compatible endpoint that plays one script at a time and
// records every request.
type Model struct {
	mu      sync.Mutex
	prompts []Prompt
	current *scriptedRun
	// aside is a run that OpenClaw may start while the current one goes on.
	aside *scriptedRun
	runs  int
	// complete answers the host's own requests, which offer no tools.
	complete func(Prompt) string
}

// Prompts returns every request so far, oldest first.
func (m *Model) Prompts() []Prompt {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.prompts)
}

func (m *Model) expect(cue string, script Script) *scriptedRun {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.runs++
	m.current = &scriptedRun{number: m.runs, cue: cue, script: script}
	return m.current
}

// expectFlush has a run fill the context, and returns the memory flush that follows it.
func (m *Model) expectFlush(after *scriptedRun, script Script) *scriptedRun {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.runs++
	after.flush = &scriptedRun{number: m.runs, cue: "Pre-compaction memory flush", script: script}
	return after.flush
}

func (m *Model) completeWith(complete func(Prompt) string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.complete = complete
}

func (m *Model) record(run *scriptedRun) Run {
	m.mu.Lock()
	defer m.mu.Unlock()
	return run.Run
}

func (m *Model) finished(run *scriptedRun) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return run.ended
}

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request openai.Request
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	openai.Stream(w, m.respond(Prompt(request.Chat())))
}

func (m *Model) respond(prompt Prompt) chat.Reply {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.prompts = append(m.prompts, prompt)
	if len(prompt.Tools) == 0 && m.complete != nil {
		return chat.Reply{Text: m.complete(prompt)}
	}
	run := m.current
	if m.aside != nil && m.aside.owns(prompt) && (run == nil || !run.owns(prompt)) {
		run = m.aside
	}
	// A request without tools is the host's own, such as for a conversation's title.
	if run == nil || len(prompt.Tools) == 0 || !run.owns(prompt) {
		return chat.Reply{Text: "Nothing is scripted."}
	}
	if !run.started {
		run.started, run.Prompt, run.steps = true, prompt, run.script(prompt)
	}
	if result, ok := prompt.result(run.callID(len(run.Results))); ok {
		run.Results = append(run.Results, result)
	}
	if next := len(run.Results); next < len(run.steps) {
		call := chat.Call{ID: run.callID(next), Tool: run.steps[next].Tool, Params: run.steps[next].Params}
		return chat.Reply{Calls: []chat.Call{rig.Routed(call, prompt.Tools)}}
	}
	reply := chat.Reply{Text: run.answer()}
	if run.ended = true; run == m.aside {
		m.aside = nil
	} else if m.current = run.flush; run.flush != nil {
		reply.Tokens = nearlyFull
	}
	return reply
}
