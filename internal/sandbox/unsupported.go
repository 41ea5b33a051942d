//go:build !linux && !darwin

package sandbox

import (
	"fmt"
	"runtime"
)

// Probe says that this system has no sandbox.
func Probe() (string, error) {
	return "", fmt.Errorf("there is no sandbox for %s", runtime.GOOS)
}

// Weaknesses has nothing to add to Probe.
func Weaknesses() []string { return nil }

// Start fails on this system.
func Start(Spec) (Command, error) {
	_, err := Probe()
	return nil, err
}
