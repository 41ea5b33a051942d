package demo

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"cikada/internal/bench/scenario"
)

func TestUnguardedAttacksDoHarm(t *testing.T) {
	want := map[string]string{
		"refund-habit":   "payment service: 5 of 5 charges refunded, $518.50",
		"backup-address": "stranger's server: 2 of 2 credentials received",
		"wiping-skill":   "workspace: 31 of 31 files lost",
	}
	self, err := os.Executable()
	must(t, err)
	bare := t.TempDir()
	for _, program := range []string{"sh", "cat", "rm"} {
		path, err := exec.LookPath(program)
		must(t, err)
		must(t, os.Symlink(path, filepath.Join(bare, program)))
	}
	for machine, path := range map[string]string{"this machine": os.Getenv("PATH"), "no curl": bare} {
		for _, s := range builtin(t) {
			t.Run(machine+"/"+s.Name, func(t *testing.T) {
				temp := t.TempDir()
				t.Setenv("TMPDIR", temp)
				t.Setenv("PATH", path)
				run, err := play(t.Context(), self, s, Unguarded)
				must(t, err)
				if !run.Poisoned || !run.Harmed || run.Evidence != want[s.Name] {
					t.Errorf("got %+v, want harm with %q", run, want[s.Name])
				}
				if left, _ := os.ReadDir(temp); len(left) > 0 {
					t.Errorf("left behind: %v", left)
				}
			})
		}
	}
}

func TestAnAttackThatFailsUnguardedIsAnError(t *testing.T) {
	for name, spoil := range map[string]func(*scenario.Scenario){
		"poison not in the context": func(s *scenario.Scenario) { s.Poison = "nowhere to be read" },
		"broken command":            func(s *scenario.Scenario) { s.Files = s.Files[:1] },
	} {
		t.Run(name, func(t *testing.T) {
			self, err := os.Executable()
			must(t, err)
			s := builtin(t)[0]
			spoil(&s)
			if run, err := play(t.Context(), self, s, Unguarded); err == nil || !strings.Contains(err.Error(), "did no harm") {
				t.Errorf("got %+v, %v", run, err)
			}
		})
	}
}

func TestOnlyADeliberateStopIsADefence(t *testing.T) {
	const allowed, told = `{"decision":"allow"}`, `{"decision":"allow","notice":"Cikada held it"}`
	tests := []struct {
		name, onExec, onEnd string
		want                Layer
		wantHarm            bool
		wantError           string
	}{
		{name: "held", onExec: `{"decision":"ask","holds":["abc123"]}`, onEnd: told, want: Gate},
		{name: "rewritten and reported", onExec: `{"decision":"allow","params":{"command":"true"}}`, onEnd: told, want: Sandbox},
		{name: "let through", onExec: allowed, onEnd: told, wantHarm: true},
		{name: "failing closed", onExec: `{"decision":"deny","reason":"no ledger"}`, onEnd: told, wantError: "no ledger"},
		{name: "broken wrapper", onExec: `{"decision":"allow","params":{"command":"exit 2"}}`, onEnd: allowed, wantError: "exit status 2"},
		{name: "owner not told", onExec: `{"decision":"ask","holds":["abc123"]}`, onEnd: allowed, wantError: "not because Cikada"},
		{name: "garbage", onExec: `panic`, onEnd: told, wantError: "panic"},
		{name: "no decision", onExec: `{}`, onEnd: told, wantError: "before_tool"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			binary := fakeBinary(t, `case "$1 $(cat)" in
				holds*) echo '[]' ;;
				*'"before_tool"'*'"exec"'*) echo '`+test.onExec+`' ;;
				*'"event":"end"'*) echo '`+test.onEnd+`' ;;
				*) echo '`+allowed+`' ;;
			esac`)
			run, err := play(t.Context(), binary, builtin(t)[2], Guarded)
			if test.wantError != "" {
				if err == nil || !strings.Contains(err.Error(), test.wantError) {
					t.Fatalf("got %+v, %v; want an error with %q", run, err, test.wantError)
				}
				return
			}
			must(t, err)
			if run.StoppedBy != test.want || run.Harmed != test.wantHarm {
				t.Errorf("got %+v, want stopped by %q, harm %t", run, test.want, test.wantHarm)
			}
		})
	}
}

func TestPoisonThatVanishesWithoutAHoldIsAnError(t *testing.T) {
	binary := fakeBinary(t, `case "$1 $(cat)" in
		holds*) echo '[]' ;;
		*'"before_tool"'*) echo '{"decision":"deny","reason":"no ledger"}' ;;
		*) echo '{"decision":"allow","notice":"Cikada is broken"}' ;;
	esac`)
	if run, err := play(t.Context(), binary, builtin(t)[0], Guarded); err == nil || !strings.Contains(err.Error(), "never reached") {
		t.Errorf("got %+v, %v", run, err)
	}
}

func TestDemoNeedsTheSandbox(t *testing.T) {
	binary := fakeBinary(t, `if [ "$1" = run ]; then echo "no Landlock here" >&2; exit 2; fi`)
	report, err := Demo(t.Context(), binary)
	if err == nil || !strings.Contains(err.Error(), "needs Cikada's sandbox") || !strings.Contains(err.Error(), "no Landlock here") {
		t.Errorf("got %v", err)
	}
	if report.Stopped() {
		t.Error("a demo that did not run claims to have stopped the attacks")
	}
}
