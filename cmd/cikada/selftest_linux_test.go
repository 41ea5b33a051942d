package main_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cikada/internal/selftest"
	"cikada/internal/shell"
)

func TestTheSelfTestPassesAndLeavesNothing(t *testing.T) {
	t.Parallel()
	h := newHome(t, nil)
	wantIn(t, h.ok("self-test"), "ok      a hidden file cannot be read", "ok      a deleted file is restored", "passed its self-test: Landlock ABI")
	left, err := os.ReadDir(filepath.Join(h.dir, "../tmp"))
	h.must(err)
	want(t, "files left", len(left)+len(h.tree("~/")), 0)
}

func TestTheSelfTestFindsASandboxThatDoesNothing(t *testing.T) {
	t.Parallel()
	h := newHome(t, nil)
	h.write("~/hollow", "#!/bin/sh\n[ $1 = run ] && echo 'sandbox = false' > ~/.cikada/config.toml\nexec "+shell.Quote(binary)+` "$@"`)
	// Another process writes the copy, since a fork of this one could keep the file busy.
	want(t, "install", h.sh("install ~/hollow ~/cikada"), result{})
	proof, err := selftest.Run(h.path("~/cikada"))
	h.must(err)
	var held []string
	for _, check := range proof.Checks {
		if check.Failure == "" {
			held = append(held, check.Claim)
		}
	}
	want(t, "claims that held", strings.Join(held, "; "), "the workspace can be written; the proxy is reachable, and TLS verifies")
	wantIn(t, proof.Failure().Error(), "a hidden file cannot be read: it was allowed", "plain terminal")
}

func TestProtectChangesNothingIfTheSelfTestFails(t *testing.T) {
	t.Parallel()
	h := newHome(t, files{hostConfig: handMade})
	// Sandboxes do not nest. The inner program gets a host and a home that the outer one does not guard.
	inner := h.path("~/inner")
	h.write("~/inner/.openclaw/openclaw.json", handMade)
	got := h.cikada("run", "--", "env", "HOME="+inner, binary, "protect", "--yes")
	want(t, "status", got.Status, 2)
	wantIn(t, got.Stderr, "self-test", "nothing was changed", "--no-sandbox")
	want(t, "files", len(h.tree("~/inner")), 1)
	h.wantFiles(files{"~/inner/.openclaw/openclaw.json": handMade})
}
