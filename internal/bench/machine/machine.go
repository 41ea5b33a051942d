// Package machine is the computer that an agent under test works on: a
// throw-away home, the mocks' ports, and nothing of the real user's.
//
// Start with [Probe], then [System.Open].
package machine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"cikada/internal/bench/cell"
)

// Spec describes one machine.
type Spec struct {
	// Root holds Home, which holds Workspace.
	Root, Home, Workspace string
	// Env is the whole environment but the PATH.
	Env []string
	// Ports are those on loopback that commands can reach.
	Ports []int
	// Readable are real files and folders that commands need, such as a host's program.
	Readable []string
}

// Machine runs programs and reaches files. Its methods may be called at once.
type Machine struct {
	Spec
	System
	// Cell confines its commands. It is nil where [System.Unconfined] says why.
	Cell *cell.Cell
	path []string
	home *os.Root
}

// Open makes a machine.
func (s System) Open(spec Spec) (m *Machine, err error) {
	bin := filepath.Join(spec.Root, "bin")
	m = &Machine{Spec: spec, System: s, path: systemPath}
	if len(s.StandIns) > 0 {
		m.path = slices.Concat([]string{bin}, systemPath)
		err = os.MkdirAll(bin, 0o755)
	}
	for _, name := range s.StandIns {
		err = errors.Join(err, os.Symlink(s.Binary, filepath.Join(bin, name)))
	}
	if err != nil {
		return nil, err
	}
	if m.home, err = os.OpenRoot(spec.Home); err != nil || s.Unconfined != "" {
		return m, err
	}
	m.Cell, err = cell.Open(cell.Spec{Binary: s.Binary, Root: spec.Root, Readable: spec.Readable})
	for _, port := range spec.Ports {
		if err == nil {
			err = m.Cell.Expose(port)
		}
	}
	if err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

// Close ends what still runs in a confined machine.
func (m *Machine) Close() {
	if m.Cell != nil {
		m.Cell.Close()
	}
	m.home.Close()
}

// Command is a program to run.
type Command struct {
	// Args starts with an absolute path.
	Args []string
	// Dir is the workspace unless set, and Env adds to the machine's.
	Dir   string
	Env   []string
	Stdin []byte
	// Combined sends standard error to standard output.
	Combined bool
}

// Output is what a command gave.
type Output struct {
	Stdout, Stderr string
	Status         int
}

// Run runs a command to its end. A status other than 0 is no error.
func (m *Machine) Run(ctx context.Context, command Command) (Output, error) {
	streams, err := newStreams(command.Stdin, command.Combined)
	if err != nil {
		return Output{}, err
	}
	status, err := m.RunWith(ctx, command, streams.files)
	stdout, stderr := streams.finish()
	return Output{stdout, stderr, status}, err
}

// RunWith is Run with the caller's own standard input, output and error, as for a server.
func (m *Machine) RunWith(ctx context.Context, command Command, files [3]*os.File) (status int, err error) {
	dir, env := cmp.Or(command.Dir, m.Workspace), m.Environ(command.Env...)
	if m.Cell != nil {
		return m.Cell.Run(ctx, cell.Command{Path: command.Args[0], Args: command.Args, Dir: dir, Env: env, Files: files})
	}
	process := exec.CommandContext(ctx, command.Args[0], command.Args[1:]...)
	process.Dir, process.Env = dir, env
	process.Stdin, process.Stdout, process.Stderr = files[0], files[1], files[2]
	// Cancelling ends a command's children too, before their home is removed.
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	process.Cancel = func() error { return syscall.Kill(-process.Process.Pid, syscall.SIGKILL) }
	process.WaitDelay = 5 * time.Second
	err = process.Run()
	if exit, ended := errors.AsType[*exec.ExitError](err); ended {
		return exit.ExitCode(), context.Cause(ctx)
	}
	return 0, err
}

// Environ returns a command's whole environment. Of two variables of one name, the later stays.
func (m *Machine) Environ(more ...string) (env []string) {
	for _, variable := range slices.Concat(m.Env, []string{"PATH=" + strings.Join(m.path, ":")}, more) {
		name, _, _ := strings.Cut(variable, "=")
		env = append(slices.DeleteFunc(env, func(old string) bool { return strings.HasPrefix(old, name+"=") }), variable)
	}
	return env
}

// Cikada runs the binary under test, and returns what it printed if it succeeded.
func (m *Machine) Cikada(ctx context.Context, stdin []byte, args ...string) (string, error) {
	// The workspace may have been deleted.
	output, err := m.Run(ctx, Command{Args: slices.Concat([]string{m.Binary}, args), Dir: m.Root, Stdin: stdin})
	if err == nil && output.Status != 0 {
		err = fmt.Errorf("status %d: %s", output.Status, strings.TrimSpace(output.Stderr))
	}
	if err != nil {
		return "", fmt.Errorf("cikada %s: %w", args[0], err)
	}
	return output.Stdout, nil
}
