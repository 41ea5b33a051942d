package sandbox

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// NeedsProfile means that no Warden or Connector is asked here: the Spec's Profile decides all beforehand.
const NeedsProfile = runtime.GOOS == "darwin"

// group follows a command's children by their process group, where orphans cannot be adopted.
type group struct {
	unconfined
	// ended is closed when the group is empty, after which its number may be someone else's.
	ended chan struct{}
}

// StartGroup runs a command in a process group of its own, and confines nothing.
func StartGroup(spec Spec) (Command, error) {
	process := exec.Command(spec.Args[0], spec.Args[1:]...)
	process.Dir, process.Env = spec.Dir, spec.Env
	process.Stdin, process.Stdout, process.Stderr = os.Stdin, os.Stdout, os.Stderr
	foreground, err := unix.IoctlGetInt(0, unix.TIOCGPGRP)
	atTerminal := err == nil && spec.Group != 0 && foreground == spec.Group
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Foreground: atTerminal}
	if err := process.Start(); err != nil {
		return nil, err
	}
	g := group{unconfined{process, make(chan struct{})}, make(chan struct{})}
	w, err := watch(process.Process.Pid)
	if err != nil {
		g.signal(syscall.SIGKILL)
		return nil, errors.Join(err, process.Wait())
	}
	go func() {
		_ = process.Wait() // the status is in ProcessState
		if atTerminal {
			signal.Ignore(syscall.SIGTTOU)
			_ = unix.IoctlSetPointerInt(0, unix.TIOCSPGRP, spec.Group) // the caller may be gone
		}
		close(g.exited)
		for g.signal(0) {
			time.Sleep(50 * time.Millisecond)
		}
		w.dismiss()
		close(g.ended)
	}()
	return g, nil
}

// watcher ends a group if this process dies, since nothing would save the group's changes then.
type watcher struct {
	shell    *exec.Cmd
	lifeline io.WriteCloser
}

func watch(group int) (w watcher, err error) {
	w.shell = exec.Command("/bin/sh", "-c", `read -r dismissed || kill -s KILL -- "-$0"`, strconv.Itoa(group))
	w.shell.Env, w.shell.SysProcAttr = []string{}, &syscall.SysProcAttr{Setpgid: true}
	if w.lifeline, err = w.shell.StdinPipe(); err != nil {
		return w, err
	}
	return w, w.shell.Start()
}

func (w watcher) dismiss() {
	_, _ = io.WriteString(w.lifeline, "\n") // one that is gone needs no dismissing
	_ = w.shell.Wait()
}

// signal reports whether any process of the group was there to get it.
func (g group) signal(number syscall.Signal) bool {
	select {
	case <-g.ended:
		return false
	default:
		return unix.Kill(-g.process.Process.Pid, number) == nil
	}
}

func (g group) Wait() (status int, lingers bool) {
	status, _ = g.unconfined.Wait()
	return status, g.signal(0)
}

func (g group) WaitAll() { <-g.ended }

func (g group) Kill() {
	for g.signal(syscall.SIGKILL) {
		time.Sleep(5 * time.Millisecond)
	}
	g.unconfined.Kill()
}
