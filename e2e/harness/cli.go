//go:build openclaw

package harness

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// CLI runs openclaw as the owner would, against the running gateway, and returns its output.
func (g *Gateway) CLI(t *testing.T, args ...string) []byte {
	t.Helper()
	var stderr strings.Builder
	// By default it gives the gateway only seconds to answer.
	cmd := exec.Command(g.node, append(append([]string{g.openclaw}, args...), "--timeout", fmt.Sprint(patience.Milliseconds()))...)
	cmd.Dir, cmd.Env, cmd.Stderr = g.Home.Dir, g.Env, &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("openclaw %s: %v\n%s%s", strings.Join(args, " "), err, output, &stderr)
	}
	return output
}

// Job runs a cron job for the model now, has the model play script, and waits for the run's end.
func (g *Gateway) Job(t *testing.T, message string, script Script) Run {
	t.Helper()
	run := g.Model.expect(message, script)
	g.CLI(t, "cron", "add", "--name", "test", "--at", "2s", "--session", "isolated", "--no-deliver", "--message", message)
	g.WaitFor(t, "the job's run to end", func() bool { return g.Model.finished(run) })
	return g.Model.record(run)
}

// Dream runs one sweep of OpenClaw's dreaming to its end; only the diary may be written later.
// Complete answers what the sweep asks of the model.
func (g *Gateway) Dream(t *testing.T, complete func(Prompt) string) {
	t.Helper()
	g.Model.completeWith(complete)
	if g.dreamingJob == "" {
		g.WaitFor(t, "OpenClaw to schedule its dreaming", func() bool {
			var list struct{ Jobs []struct{ ID, Name string } }
			must(t, json.Unmarshal(g.CLI(t, "cron", "list", "--json"), &list))
			for _, job := range list.Jobs {
				if strings.Contains(job.Name, "Dreaming") {
					g.dreamingJob = job.ID
				}
			}
			return g.dreamingJob != ""
		})
	}
	g.CLI(t, "cron", "run", g.dreamingJob, "--wait", "--wait-timeout", fmt.Sprint(patience.Seconds(), "s"), "--poll-interval", "500ms")
}

// Template returns a workspace file as OpenClaw creates it.
func (g *Gateway) Template(t *testing.T, name string) string {
	t.Helper()
	entry, err := filepath.EvalSymlinks(g.openclaw)
	must(t, err)
	page, err := os.ReadFile(filepath.Join(filepath.Dir(entry), "docs", "reference", "templates", name))
	must(t, err)
	_, body, _ := strings.Cut(string(page), "\n---\n")
	return strings.TrimLeft(body, "\n")
}
