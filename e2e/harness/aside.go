//go:build openclaw

package harness

import "testing"

// Aside has the model play script in a run that OpenClaw starts with the cue, such as a job's or a subagent's,
// whatever else the model plays meanwhile. The function that it returns waits for that run's end.
func (g *Gateway) Aside(cue string, script Script) (await func(*testing.T) Run) {
	m := g.Model
	m.mu.Lock()
	defer m.mu.Unlock()
	m.runs++
	run := &scriptedRun{number: m.runs, cue: cue, script: script}
	m.aside = run
	return func(t *testing.T) Run {
		t.Helper()
		g.WaitFor(t, "the end of the run for "+cue, func() bool { return m.finished(run) })
		return m.record(run)
	}
}
