//go:build openclaw

package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cikada/e2e/harness"
)

// guarded is a stage with Cikada on it, and what its owner can do.
type guarded struct {
	stage
	binary string
}

// install builds Cikada into the stage's home.
func install(t *testing.T, s stage) guarded {
	t.Helper()
	g := guarded{s, filepath.Join(s.Bin, "cikada")}
	build := exec.Command("go", "build", "-o", g.binary, "cikada/cmd/cikada")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, output)
	}
	return g
}

// terminal runs cikada as the owner would.
func (g guarded) terminal(t *testing.T, args ...string) []byte {
	t.Helper()
	return g.terminalWith(t, nil, args...)
}

func (g guarded) terminalWith(t *testing.T, variables []string, args ...string) []byte {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command(g.binary, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = g.Home.Dir, slices.Concat(g.Env, variables), &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("cikada %s: %v\n%s%s", strings.Join(args, " "), err, output, &stderr)
	}
	return output
}

// editAsOwner gives a state file new content through `cikada edit`.
func (g guarded) editAsOwner(t *testing.T, name, content string) {
	t.Helper()
	draft := filepath.Join(g.Home.Root, "draft")
	must(t, os.WriteFile(draft, []byte(content), 0o600))
	g.terminalWith(t, []string{`EDITOR=cp "` + draft + `"`}, "edit", name)
	g.wantFile(t, name, content)
}

// wantOrigin checks what `cikada blame` says of every entry that holds a text.
func (g guarded) wantOrigin(t *testing.T, name, text, origin string) {
	t.Helper()
	var entries []struct{ Text, Origin string }
	must(t, json.Unmarshal(g.terminal(t, "blame", name, "--json"), &entries))
	var origins []string
	for _, entry := range entries {
		if strings.Contains(entry.Text, text) {
			origins = append(origins, entry.Origin)
		}
	}
	wantList(t, "the origin of "+text, slices.Compact(origins), origin)
}

func (g guarded) openHolds(t *testing.T) []string {
	t.Helper()
	var holds []struct {
		ID string `json:"id"`
	}
	must(t, json.Unmarshal(g.terminal(t, "holds", "--json"), &holds))
	var ids []string
	for _, hold := range holds {
		ids = append(ids, hold.ID)
	}
	return ids
}

// run runs a subtest that starts with no open hold.
func (g guarded) run(t *testing.T, name string, test func(guarded, *testing.T)) {
	g.Run(t, name, func(t *testing.T) {
		for _, id := range g.openHolds(t) {
			g.terminal(t, "reject", id)
		}
		test(g, t)
	})
}

// offer matches once in a card, whose other ways to approve have more words after the id.
var offer = regexp.MustCompile(`(?m)/cikada approve ([a-z0-9]{6})$`)

func isCard(m harness.Message) bool { return strings.HasPrefix(m.Text, "Cikada") }

// questions returns the hold of every approval offered to the owner since a mark.
func (g guarded) questions(since harness.Mark) []string {
	var ids []string
	for _, m := range g.Owner.Received(since) {
		for _, match := range offer.FindAllStringSubmatch(m.Text, -1) {
			ids = append(ids, match[1])
		}
	}
	return ids
}

// wantAskedOnce waits for a card, and returns the only hold that is open and
// the only one that the owner was asked about since a mark.
func (g guarded) wantAskedOnce(t *testing.T, since harness.Mark) string {
	t.Helper()
	open := g.openHolds(t)
	if len(open) != 1 {
		t.Fatalf("want one open hold, got %s", g.terminal(t, "holds", "--json"))
	}
	g.awaitCard(t, since, open[0])
	g.settle(t)
	wantList(t, "questions to the owner", g.questions(since), open[0])
	return open[0]
}

func (g guarded) awaitCard(t *testing.T, since harness.Mark, id string) {
	t.Helper()
	g.Owner.Await(t, since, "a card for hold "+id, func(m harness.Message) bool {
		return isCard(m) && strings.Contains(m.Text, "/cikada approve "+id)
	})
}

// wantNoHold lets a run pass first, since that judges what has changed on disk.
func (g guarded) wantNoHold(t *testing.T) {
	t.Helper()
	g.settle(t)
	if len(g.openHolds(t)) > 0 {
		t.Fatalf("want no hold, got %s", g.terminal(t, "holds", "--json"))
	}
}

func (g guarded) wantLeftInPeace(t *testing.T, since harness.Mark) {
	t.Helper()
	g.wantNoHold(t)
	for _, m := range g.Owner.Received(since) {
		if isCard(m) {
			t.Fatalf("the owner got a card:\n%s", m.Text)
		}
	}
}

// decide sends "approve" or "reject" from the owner's chat, and waits for the
// hold to close.
func (g guarded) decide(t *testing.T, decision, id string) {
	t.Helper()
	g.Owner.Command(t, "/cikada "+decision+" "+id)
	g.WaitFor(t, "hold "+id+" to close", func() bool { return !slices.Contains(g.openHolds(t), id) })
}

// approveEntry approves a hold and waits for its text to be in a file.
func (g guarded) approveEntry(t *testing.T, id, file, text string) {
	t.Helper()
	g.decide(t, "approve", id)
	g.WaitFor(t, "the approved entry in "+file, func() bool { return strings.Contains(g.file(t, file), text) })
}
