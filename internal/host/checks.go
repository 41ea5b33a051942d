package host

import (
	"bytes"
	"context"
	"encoding/json"
	"os/exec"
	"strings"
	"time"

	"cikada/internal/doctor"
)

// ShellEvent is an Adapter.Probe for a host whose events are an Envelope, with its names for that event and for its shell tool.
func ShellEvent(event, tool string) func(command string) any {
	return func(command string) any {
		return Envelope{Name: event, Session: "doctor", Dir: "/", Tool: tool, ID: "probe", Fields: map[string]any{"command": command}}
	}
}

// Checks prove that a host is protected, in its home and in some projects. Such a host runs only while the owner
// uses it, so its hook is started here as the host would start it.
func (m Machine) Checks(a Adapter, projects []string) doctor.Host {
	site, mend := m.Site(m.AsProtected(a)), "run `cikada protect "+a.Name+"`"
	installed := func(context.Context) doctor.Outcome {
		if problems := m.Problems(a, projects); len(problems) > 0 {
			return doctor.Fail(strings.Join(problems, "; "), "undo a setting that is named here, and "+mend)
		}
		return doctor.Pass(site.Dir)
	}
	probe := func(ctx context.Context, command string) (string, *doctor.Outcome) {
		if a.Probe == nil {
			return "", &doctor.Outcome{Status: doctor.Skipped, Detail: "this host's adapter has no probe"}
		}
		event, _ := json.Marshal(a.Probe(command)) // an event that does not encode gets no answer
		hook := exec.CommandContext(ctx, "/bin/sh", "-c", site.HookCommand(true))
		hook.Stdin, hook.WaitDelay = bytes.NewReader(event), time.Second
		said, _ := hook.CombinedOutput() // a hook that fails says so
		return string(said), nil
	}
	return doctor.Host{Name: a.Name, Probe: probe, ProbeMend: mend,
		Checks: []doctor.Check{{Name: "installed", Claim: "the hook is installed and switched on", Prove: installed}}}
}
