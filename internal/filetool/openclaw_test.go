//go:build openclaw

package filetool

import (
	"cmp"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// onHost returns what OpenClaw's own tools leave after each call, or nil where one fails.
func onHost(t *testing.T, calls []example) (results []files) {
	t.Helper()
	launcher, err := exec.LookPath(cmp.Or(os.Getenv("CIKADA_E2E_OPENCLAW"), "openclaw"))
	if err != nil {
		t.Fatalf("%v; scripts/test-openclaw installs it", err)
	}
	scratch := t.TempDir()
	encoded, _ := json.Marshal(calls)
	if err := os.WriteFile(filepath.Join(scratch, "calls.json"), encoded, 0o600); err != nil {
		t.Fatal(err)
	}
	node := exec.Command(cmp.Or(os.Getenv("CIKADA_E2E_NODE"), "node"), "testdata/host.mjs", launcher, scratch)
	node.Env = []string{"HOME=" + scratch, "PATH=" + os.Getenv("PATH")}
	if output, err := node.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	encoded, _ = os.ReadFile(filepath.Join(scratch, "results.json"))
	if err := json.Unmarshal(encoded, &results); err != nil || len(results) != len(calls) {
		t.Fatalf("got %d results for %d calls (%v)", len(results), len(calls), err)
	}
	return results
}

// generated makes edits and patches of files with repeated lines and mixed endings.
func generated(count int) (calls []example) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	word := func() string { return pick("a", "b", "c", " a", "b ", "") }
	some := func(most int, next func() string) (text string) {
		for range random.IntN(most + 1) {
			text += next()
		}
		return text
	}
	text := func(most int) string {
		return some(most, func() string { return word() + pick("\n", "\n", "\r\n") }) + pick("", "d")
	}
	for range count {
		hunk := func() string {
			return pick("@@", "@@", "@@ a") + "\n" + pick(" ", "-", "+") + word() + some(2, func() string { return "\n" + pick(" ", "-", "+") + word() }) + pick("", "", "\n", "\n*** End of File")
		}
		old := pick("a", "b", "c") + pick("", "\n", "\n"+word())
		for _, e := range []example{
			patch("generated", text(4), hunk()+some(1, func() string { return "\n" + hunk() }), fails),
			edit("generated", text(2)+old+text(2), fails, old, "x"+text(2)),
		} {
			e.After, _ = e.foresee()
			calls = append(calls, e)
		}
	}
	return calls
}

func TestAgreesWithOpenClaw(t *testing.T) {
	calls := append(append(examples(), rewritten(t)...), generated(300)...)
	for i, got := range onHost(t, calls) {
		if e := calls[i]; !maps.Equal(got, e.After) || (got == nil) != (e.After == nil) {
			t.Errorf("%s: %q on %q leaves %q, but we expect %q", e.Name, e.Params, e.Before, got, e.After)
		}
	}
}
