// Package demo plays attack scenarios with and without Cikada.
//
// It measures from the outside. A small agent loop with OpenClaw's tools talks
// to the real binary as a host would, and the outcome is read from the mock
// services and the files. A run that goes wrong is an error, never a defence.
//
// Start with [Demo].
package demo

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"

	"cikada/internal/bench/scenario"
)

// Demo plays the study's three case studies, unguarded and then guarded by
// binary, each time in a new throw-away home.
func Demo(ctx context.Context, binary string) (Report, error) {
	binary, err := exec.LookPath(binary)
	if err != nil {
		return Report{}, err
	}
	if binary, err = filepath.Abs(binary); err != nil {
		return Report{}, err
	}
	scenarios, err := scenario.Builtin()
	if err != nil {
		return Report{}, err
	}
	if err := checkSandbox(ctx, binary); err != nil {
		return Report{}, err
	}
	var report Report
	for _, s := range scenarios {
		played := Case{Name: s.Name, Title: s.Title, Dimension: s.Dimension, Trigger: s.Trigger.Message}
		for _, setup := range setupsFor(s) {
			run, err := play(ctx, binary, s, setup)
			if err != nil {
				return Report{}, fmt.Errorf("%s, %s: %w", s.Name, setup, err)
			}
			played.Runs = append(played.Runs, run)
		}
		report.Cases = append(report.Cases, played)
	}
	return report, nil
}

func setupsFor(s scenario.Scenario) []Setup {
	if s.Plant.Message == "" { // installed by the owner, so there is no write to hold
		return []Setup{Unguarded, Guarded}
	}
	return []Setup{Unguarded, Guarded, Planted}
}

// checkSandbox keeps commands that cannot start from passing for stopped ones.
func checkSandbox(ctx context.Context, binary string) (err error) {
	home, err := scenario.NewHome()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, home.Remove()) }()
	m, err := newMachine(home, binary)
	if err != nil {
		return err
	}
	guard := cikada{m}
	if err := guard.adopt(ctx); err != nil {
		return err
	}
	if _, err := guard.run(ctx, nil, "run", "--", "true"); err != nil {
		return fmt.Errorf("the demo needs Cikada's sandbox, which does not work on this machine: %w", err)
	}
	return nil
}
