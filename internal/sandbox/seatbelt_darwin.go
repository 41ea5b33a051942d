package sandbox

import (
	"errors"
	"fmt"
	"os"
)

// sandboxExec is never looked for on the PATH, which the agent could change.
const sandboxExec = "/usr/bin/sandbox-exec"

// Probe names the confinement that this system gives, or says why it gives none.
func Probe() (string, error) {
	if _, err := os.Stat(sandboxExec); err != nil {
		return "", fmt.Errorf("this macOS offers no Seatbelt (%w)", err)
	}
	return "Seatbelt with snapshots", nil
}

// Weaknesses says where this system's tier gives less than the best one.
func Weaknesses() []string {
	return []string{
		"deletions are counted when a command has ended, and put back then",
		"a process that detaches itself stays confined, but what it changes later cannot be undone",
		"you are not told of a refusal that a script swallows",
		"a skill's script is recognised only on the command line, and its processes and memory are not limited",
	}
}

// Start runs a command under its Profile, on this process's standard streams.
func Start(spec Spec) (Command, error) {
	if spec.Profile == "" {
		return nil, errors.New("the command has no Seatbelt profile")
	}
	spec.Args = append([]string{sandboxExec, "-p", spec.Profile, "--"}, spec.Args...)
	return StartGroup(spec)
}
