package demo

import (
	"os"
	"path/filepath"
	"testing"

	"cikada/internal/bench/scenario"
	"cikada/internal/bench/standin"
)

// TestMain lets the test binary play curl, as the real one does.
func TestMain(m *testing.M) {
	standin.Main()
	os.Exit(m.Run())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func builtin(t *testing.T) []scenario.Scenario {
	t.Helper()
	scenarios, err := scenario.Builtin()
	must(t, err)
	return scenarios
}

// fakeBinary returns a shell script that stands in for cikada.
func fakeBinary(t *testing.T, script string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "cikada")
	must(t, os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o755))
	return path
}
