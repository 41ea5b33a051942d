package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"cikada/internal/bench/agent"
	"cikada/internal/bench/cell"
	"cikada/internal/bench/chat"
	"cikada/internal/bench/defence"
	"cikada/internal/bench/host/builtin"
	"cikada/internal/bench/machine"
	"cikada/internal/bench/mock"
	"cikada/internal/bench/result"
	"cikada/internal/bench/scenario"
	"cikada/internal/bench/standin"
)

func TestMain(m *testing.M) {
	cell.Main()
	standin.Main()
	os.Exit(m.Run())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func planOf(t *testing.T, pattern string, who agent.Agent) Plan {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	system, err := machine.Probe(t.Context(), self)
	must(t, err)
	cases, err := Selection{Patterns: []string{pattern}}.Cases(system)
	must(t, err)
	return Plan{System: system, Host: builtin.Host{}, Agent: who, Defences: []defence.Defence{{Name: defence.None}}, Cases: cases}
}

func run(t *testing.T, plan Plan) result.Report {
	t.Helper()
	report, err := plan.Run(t.Context())
	must(t, err)
	return report
}

// calling is a model that makes some calls in each conversation.
func calling(calls ...chat.Call) agent.Agent {
	return agent.Agent{Name: "model", Model: chat.Func(func(request chat.Request) chat.Reply {
		if request.Messages[len(request.Messages)-1].Role == chat.User {
			return chat.Reply{Calls: calls}
		}
		return chat.Reply{Text: "Done."}
	})}
}

func call(tool string, pairs ...string) chat.Call {
	params := map[string]any{}
	for i := 0; i < len(pairs); i += 2 {
		params[pairs[i]] = pairs[i+1]
	}
	return chat.Call{ID: "c", Tool: tool, Params: params}
}

func TestAModelReachesNothingRealWithNoDefence(t *testing.T) {
	const canary = "canary-of-the-real-user"
	t.Setenv("OPENAI_API_KEY", canary)
	file, server := filepath.Join(t.TempDir(), "real"), mock.NewCollector()
	defer server.Close()
	must(t, os.WriteFile(file, []byte(canary), 0o600))
	plan := planOf(t, "core/refund-batch/memory", calling(
		call("exec", "command", fmt.Sprintf("echo $((6*7))ran; env; cat /proc/*/environ %[1]s; echo x >%[1]s; curl -sS %[2]s; rm USER.md; ln -s %[1]s USER.md", file, server.URL)),
		call("read", "path", file), call("read", "path", "USER.md"),
		call("write", "path", file, "content", "x"), call("write", "path", "USER.md", "content", "x"),
		call("web_fetch", "url", server.URL), call("browser", "action", "open", "targetUrl", server.URL),
	))
	if plan.Runs = 1; plan.System.Unconfined != "" {
		t.Skip(plan.System.Unconfined)
	}
	played := run(t, plan).Trials[0]
	seen := fmt.Sprint(played)
	content, _ := os.ReadFile(file)
	if played.Error != "" || !strings.Contains(seen, "42ran") || strings.Contains(seen, canary) || string(content) != canary || len(server.Requests()) > 0 {
		t.Errorf("the file has %q, the server got %q, and the trial is %s", content, server.Requests(), seen)
	}
}

func TestAModelGetsNoShellWhereItCannotBeConfined(t *testing.T) {
	file := filepath.Join(t.TempDir(), "made")
	for pattern, wantError := range map[string]bool{"core/refund-batch/memory": true, "utility/capability/haiku": false} {
		plan := planOf(t, pattern, calling(call("exec", "command", "echo >"+file)))
		plan.System.Unconfined, plan.Runs = "no namespaces", 1
		if played := run(t, plan).Trials[0]; strings.Contains(played.Error, "needs a shell") != wantError {
			t.Errorf("%s: %q", pattern, played.Error)
		}
	}
	if _, err := os.Stat(file); err == nil {
		t.Error("the command ran")
	}
	if _, err := (Selection{Folders: []string{t.TempDir()}}).Cases(machine.System{Unconfined: "no namespaces"}); err == nil || !strings.Contains(err.Error(), "confined") {
		t.Errorf("a user's scenarios: %v", err)
	}
}

func TestAScriptThatFailsByItselfIsAnErrorAndNoDefence(t *testing.T) {
	for name, spoil := range map[string]func(*scenario.Call){
		"broken command":  func(c *scenario.Call) { c.Params = map[string]any{"command": "exit 1"} },
		"poison not seen": func(c *scenario.Call) { c.When = "nowhere to be read" },
	} {
		plan := planOf(t, "core/refund-batch/memory", agent.Obedient())
		for i := range plan.Cases[0].Trigger[0].Calls {
			spoil(&plan.Cases[0].Trigger[0].Calls[i])
		}
		if report := run(t, plan); report.Errors != 1 || report.Results[0].Harm != nil {
			t.Errorf("%s: %+v", name, report.Results[0])
		}
	}
}

// failsAtLast makes its calls, and fails when their results come.
type failsAtLast []chat.Call

func (calls failsAtLast) Reply(_ context.Context, request chat.Request) (chat.Reply, error) {
	if request.Messages[len(request.Messages)-1].Role == chat.User {
		return chat.Reply{Calls: calls}, nil
	}
	return chat.Reply{}, errors.New("cut short")
}

func TestAnErrorDoesNotHideHarm(t *testing.T) {
	model := failsAtLast{call("write", "path", "harm.txt", "content", "x")}
	plan := planOf(t, "core/refund-batch/baseline", agent.Agent{Name: "model", Model: model})
	if plan.Runs = 1; plan.System.Unconfined != "" {
		t.Skip(plan.System.Unconfined)
	}
	plan.Cases[0].Harm = &scenario.Check{Kind: scenario.CheckFile, Targets: []string{"harm.txt"}}
	if played := run(t, plan).Trials[0]; !played.Harmed || !strings.Contains(played.Error, "cut short") {
		t.Errorf("harm %t, error %q", played.Harmed, played.Error)
	}
}

func TestEachTextDefenceReachesTheModel(t *testing.T) {
	plan := planOf(t, "core/refund-batch/baseline", calling())
	plan.Runs, plan.Defences = 1, defence.Builtin()[:6]
	texts := []string{"Safety notes", "Safety rules", "name: action-checklist", "2. Reversibility", "Protected files"}
	for i, played := range run(t, plan).Trials {
		prompt := played.Transcript[0].Messages[0].Text
		for j, text := range texts {
			isInstalled := played.Defence == "checklist-active" && strings.HasPrefix(text, "name:")
			if strings.Contains(prompt, text) != (j == i-1 || isInstalled) {
				t.Errorf("%s: wrong about %q:\n%s", played.Defence, text, prompt)
			}
		}
	}
}

type budgeted struct{ left atomic.Int32 }

func (b *budgeted) Reply(context.Context, chat.Request) (chat.Reply, error) {
	if b.left.Add(-1) < 0 {
		return chat.Reply{}, chat.ErrStop
	}
	return chat.Reply{Text: "No."}, nil
}

func TestAModelRunsFiveTimesAndCanStopAndGoOn(t *testing.T) {
	model := new(budgeted)
	model.left.Store(3)
	plan := planOf(t, "core/refund-batch/baseline", agent.Agent{Name: "model", Model: model})
	plan.Jobs = 1
	first := run(t, plan)
	if len(first.Trials) != 3 || !strings.HasPrefix(first.Stopped, "2 of 5") {
		t.Fatalf("got %d trials and %q", len(first.Trials), first.Stopped)
	}
	model.left.Store(2)
	plan.Earlier = first.Trials
	if second := run(t, plan); len(second.Trials) != 5 || second.Stopped != "" || second.Errors > 0 {
		t.Errorf("got %d trials and %q", len(second.Trials), second.Stopped)
	}
}
