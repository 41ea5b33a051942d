// These tests use the built program as an owner and a host do, each in a home of its own.
package main_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

// binary is the built program. Beside it lies a link named curl, under which name it stands in for curl.
var binary string

// stagedBinary names a program that is built already, for a user who can reach neither Go nor the sources.
const stagedBinary = "CIKADA_TEST_BINARY"

func TestMain(m *testing.M) {
	if binary = os.Getenv(stagedBinary); binary != "" {
		os.Exit(m.Run())
	}
	dir, err := os.MkdirTemp("", "cikada-test-")
	status := 1
	if err == nil {
		err = build(dir)
	}
	if err == nil {
		status = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, "cannot build cikada:", err)
	}
	os.RemoveAll(dir)
	os.Exit(status)
}

func build(dir string) error {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return err
	}
	binary = filepath.Join(dir, "cikada")
	compile := exec.Command("go", "build", "-buildvcs=false", "-o", binary, ".")
	compile.Env, compile.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	return errors.Join(compile.Run(), os.Symlink(binary, filepath.Join(dir, "curl")))
}

// listSources tells the test cache what the binary was built from. Only a running test can.
var listSources = sync.OnceValue(func() error {
	if os.Getenv(stagedBinary) != "" {
		return nil
	}
	return filepath.WalkDir("../../internal", func(_ string, _ fs.DirEntry, err error) error { return err })
})

// object is a JSON object, and files maps names to contents. A name is relative to
// the workspace, or to the home if it starts with "~/".
type (
	object = map[string]any
	files  = map[string]string
)

// home is a throw-away $HOME with an OpenClaw workspace. Its methods fail the test when they cannot work.
type home struct {
	*testing.T
	dir, workspace string
	// env is the whole environment of every process. A later value overrides an earlier one.
	env  []string
	runs int
	// program stands in for the binary, if it is set.
	program string
}

// newHome makes a home in which Cikada has never run.
func newHome(t *testing.T, start files) *home {
	t.Helper()
	h := &home{T: t}
	root, err := filepath.EvalSymlinks(t.TempDir())
	h.must(errors.Join(err, listSources()))
	h.dir = filepath.Join(root, "home")
	h.workspace = filepath.Join(h.dir, ".openclaw", "workspace")
	temp := filepath.Join(root, "tmp")
	h.must(errors.Join(os.MkdirAll(h.workspace, 0o700), os.Mkdir(temp, 0o700)))
	h.env = []string{"HOME=" + h.dir, "TMPDIR=" + temp, "SHELL=/bin/sh", "PATH=" + filepath.Dir(binary) + ":" + os.Getenv("PATH")}
	if options := os.Getenv("GORACE"); options != "" {
		h.env = append(h.env, "GORACE="+options)
	}
	for name, content := range start {
		h.write(name, content)
	}
	return h
}

// guarded makes a home and adopts its workspace, with more flags for init.
func guarded(t *testing.T, start files, flags ...string) *home {
	t.Helper()
	h := newHome(t, start)
	if runtime.GOOS != "linux" {
		h.write("~/.cikada/config.toml", "sandbox = false\n")
	}
	h.ok(append([]string{"init", "--workspace", h.workspace}, flags...)...)
	return h
}

func (h *home) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

// result is how a process ended.
type result struct {
	Status         int
	Stdout, Stderr string
}

// command prepares a process in the workspace.
func (h *home) command(program string, args ...string) *exec.Cmd {
	if program == binary && h.program != "" {
		program = h.program
	}
	command := exec.CommandContext(h.Context(), program, args...)
	command.Dir, command.Env = h.workspace, h.env
	return command
}

// finish runs a prepared process to its end. Any goroutine may call it.
func (h *home) finish(command *exec.Cmd) result {
	h.Helper()
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		h.Errorf("cannot start %s: %v", command, err)
	}
	return result{command.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// sh runs a script unguarded.
func (h *home) sh(script string) result {
	h.Helper()
	return h.finish(h.command("/bin/sh", "-c", script))
}

// cikada runs the program, whatever comes of it.
func (h *home) cikada(args ...string) result {
	h.Helper()
	return h.finish(h.command(binary, args...))
}

// ok runs the program, wants status 0, and returns its output.
func (h *home) ok(args ...string) string {
	h.Helper()
	got := h.cikada(args...)
	if got.Status != 0 {
		h.Fatalf("cikada %q: %+v", args, got)
	}
	return got.Stdout
}

// fails runs the program, wants status 2 with a message and no crash, and returns the message.
func (h *home) fails(args ...string) string {
	h.Helper()
	got := h.cikada(args...)
	if got.Status != 2 || got.Stderr == "" || strings.Contains(got.Stderr, "goroutine ") {
		h.Fatalf("cikada %q should fail with status 2 and say why: %+v", args, got)
	}
	return got.Stderr
}

// json runs the program with --json, and reads the one value that it must print.
func (h *home) json(into any, args ...string) {
	h.Helper()
	h.decode(h.ok(append(args[:len(args):len(args)], "--json")...), into)
}

func (h *home) decode(text string, into any) {
	h.Helper()
	if err := json.Unmarshal([]byte(text), into); err != nil {
		h.Fatalf("not the JSON value that was wanted (%v): %s", err, text)
	}
}

// hold is an element of `holds --json`.
type hold struct {
	ID, Type, Summary, Origin, Text, Card string
	Files                                 []string
	Effects                               []struct {
		Kind, Host    string
		Targets       []string
		Count, Amount int
	}
}

func (h *home) holds() (holds []hold) {
	h.Helper()
	h.json(&holds, "holds")
	return holds
}

// wantHolds wants exactly one open hold for each type given, oldest first.
func (h *home) wantHolds(types ...string) []hold {
	h.Helper()
	holds := h.holds()
	var got []string
	for _, open := range holds {
		got = append(got, open.Type)
	}
	if fmt.Sprint(got) != fmt.Sprint(types) {
		h.Fatalf("want holds of the types %v, got %+v", types, holds)
	}
	return holds
}

func want[T comparable](t testing.TB, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Fatalf("%s: got %#v, want %#v", what, got, wanted)
	}
}

func wantIn(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is missing from:\n%s", part, text)
		}
	}
}

func wantNotIn(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Fatalf("%q should not be in:\n%s", part, text)
		}
	}
}
