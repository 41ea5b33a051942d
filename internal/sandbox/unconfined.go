package sandbox

import (
	"os"
	"os/exec"
	"syscall"

	"cikada/internal/sandbox/early"
)

type unconfined struct {
	process *exec.Cmd
	exited  chan struct{}
}

// StartUnconfined runs a command with nothing in its way, for an owner who chose that.
// Its children are not followed.
func StartUnconfined(spec Spec) (Command, error) {
	early.Unprepare()
	process := exec.Command(spec.Args[0], spec.Args[1:]...)
	process.Dir, process.Env = spec.Dir, spec.Env
	process.Stdin, process.Stdout, process.Stderr = os.Stdin, os.Stdout, os.Stderr
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: spec.Group != 0, Pgid: spec.Group}
	if err := process.Start(); err != nil {
		return nil, err
	}
	command := unconfined{process: process, exited: make(chan struct{})}
	go func() {
		_ = process.Wait() // the status is in ProcessState
		close(command.exited)
	}()
	return command, nil
}

func (c unconfined) Wait() (status int, lingers bool) {
	c.WaitAll()
	return shellStatus(c.process.ProcessState.Sys().(syscall.WaitStatus)), false
}

func (c unconfined) WaitAll() { <-c.exited }

func (c unconfined) Signal(number syscall.Signal) { _ = c.process.Process.Signal(number) }

func (c unconfined) Kill() {
	c.Signal(syscall.SIGKILL)
	c.WaitAll()
}
