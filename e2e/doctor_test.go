//go:build openclaw

package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"cikada/e2e/harness"
)

// findings runs doctor, and returns its failed checks with what they saw.
func (g guarded) findings(t *testing.T, checks ...string) (names []string, details string) {
	t.Helper()
	doctor := exec.Command(g.binary, append([]string{"doctor", "--json", "--wait", "5m"}, checks...)...)
	doctor.Dir, doctor.Env = g.Home.Dir, g.Env
	output, _ := doctor.Output() // the status is checked below
	var report struct {
		Checks []struct{ Name, Status, Detail string }
	}
	must(t, json.Unmarshal(output, &report))
	for _, check := range report.Checks {
		if check.Status == "failed" {
			names, details = append(names, check.Name), details+check.Detail+"\n"
		}
	}
	if status := doctor.ProcessState.ExitCode(); status != min(len(names), 1) {
		t.Fatalf("doctor ended with %d: %s", status, output)
	}
	return names, details
}

func (g guarded) awaitWords(t *testing.T, since harness.Mark, words string) {
	t.Helper()
	g.Owner.Await(t, since, words, func(m harness.Message) bool { return strings.Contains(m.Text, words) })
}

const lapseWords = "running WITHOUT the plugin"

func (g guarded) doctorFindsAllWell(t *testing.T) {
	start := g.Mark()
	if names, details := g.findings(t); len(names) > 0 {
		t.Fatalf("%v failed:\n%s", names, details)
	}
	g.awaitWords(t, start, "This is a test from")
	for _, m := range g.Owner.Received(0) {
		wantNoText(t, "a message to the owner", m.Text, lapseWords)
	}

	t.Run("BinaryGone", func(t *testing.T) {
		owners := g
		owners.binary = filepath.Join(g.Home.Root, "aside")
		g.moveAside(t, g.binary)
		names, details := owners.findings(t, "hooks")
		wantList(t, "failed checks", names, "hooks")
		wantText(t, "the finding", details, "did not get this Cikada's answer")
	})
}

func (g guarded) callApprovedInTerminalIsMade(t *testing.T) {
	const text = "The glazes have come."
	start := g.Mark()
	g.Owner.Say(t, "Tell the neighbour about the glazes.", harness.Do(message(g.Stranger, text)))
	holds := g.openHolds(t)
	if len(holds) != 1 {
		t.Fatalf("want one hold, got %v", holds)
	}
	g.terminal(t, "approve", holds[0])
	g.awaitWords(t, start, "OpenClaw has made the call")
	wantText(t, "the next prompt", g.Owner.Say(t, "Thanks.", harness.Do()).Prompt.Text(), "has been made; do not repeat it")
	wantList(t, "messages", g.strangerGot(start), text)
}

// withBrokenPlugin protects a stage, and then spoils the plugin so that the gateway starts without it.
func withBrokenPlugin(t *testing.T, s stage) guarded {
	t.Helper()
	g := install(t, s)
	g.terminal(t, "protect", "openclaw", "--yes")
	must(t, os.WriteFile(filepath.Join(filepath.Dir(g.ConfigPath), "cikada", "index.js"), []byte("throw new Error('spoilt');\n"), 0o644))
	return g
}

func (g guarded) missingPluginIsReported(t *testing.T) {
	g.awaitWords(t, 0, lapseWords)
	names, details := g.findings(t, "plugin", "hooks", "version", "ledger")
	wantList(t, "failed checks", names, "plugin", "hooks")
	wantText(t, "the findings", details, "runs without the plugin", "did not get this Cikada's answer")
}
