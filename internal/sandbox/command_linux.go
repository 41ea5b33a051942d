package sandbox

import (
	"errors"
	"fmt"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"cikada/internal/sandbox/early"
)

type confined struct {
	supervisor *supervisor
	pid        int
	status     int
	lingers    bool
	exited     chan struct{}
	allExited  chan struct{}
}

// Start runs a command on this process's standard streams. It takes the process over:
// it reaps every child and clears the umask, so a process starts at most one command.
func Start(spec Spec) (Command, error) {
	if _, err := Probe(); err != nil {
		return nil, err
	}
	// Orphans must stay our descendants: we count them, and Yama lets only ancestors read memory.
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return nil, fmt.Errorf("become a subreaper: %w", err)
	}
	pid, ours, err := early.TakeStub(spec.Group)
	if err != nil {
		return nil, fmt.Errorf("start the sandbox: %w", err)
	}
	defer ours.Close()
	command := &confined{pid: pid, exited: make(chan struct{}), allExited: make(chan struct{})}
	listener, err := instruct(ours, spec)
	if err == nil {
		command.supervisor, err = newSupervisor(listener, spec, command.Kill)
	}
	if err != nil {
		_ = unix.Kill(pid, unix.SIGKILL)
		return nil, err
	}
	unix.Umask(0)
	go command.supervisor.serve()
	go command.reap()
	return command, nil
}

func (c *confined) reap() {
	defer close(c.allExited)
	for {
		pid, err := nextEnded()
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if err != nil {
			return
		}
		if pid != c.pid && isReapedByItsStarter(pid) {
			continue
		}
		var status unix.WaitStatus
		if reaped, _ := unix.Wait4(pid, &status, unix.WALL|unix.WNOHANG, nil); reaped == c.pid {
			c.status = shellStatus(syscall.WaitStatus(status))
			c.lingers = unix.Waitid(unix.P_ALL, 0, new(unix.Siginfo), unix.WEXITED|unix.WNOHANG|unix.WNOWAIT|unix.WALL, nil) == nil
			close(c.exited)
		}
	}
}

// nextEnded waits for a child to end, and leaves it to be reaped.
func nextEnded() (pid int, err error) {
	const pidOffset = 16 // in siginfo_t, whose fields package unix hides
	var info unix.Siginfo
	err = unix.Waitid(unix.P_ALL, 0, &info, unix.WEXITED|unix.WNOWAIT|unix.WALL, nil)
	return int(*(*int32)(unsafe.Add(unsafe.Pointer(&info), pidOffset))), err
}

// isReapedByItsStarter leaves a child of the supervisor's own to the code that waits for its status.
func isReapedByItsStarter(pid int) bool {
	const patience = 5 * time.Second // for an orphan of such a child, nobody does
	for began := time.Now(); !isConfined(pid) && time.Since(began) < patience; time.Sleep(time.Millisecond) {
		if _, exists := statOf(pid); !exists {
			return true
		}
	}
	return false
}

func (c *confined) Wait() (status int, lingers bool) {
	<-c.exited
	return c.status, c.lingers
}

func (c *confined) WaitAll() { <-c.allExited }

func (c *confined) Signal(number syscall.Signal) {
	select {
	case <-c.exited:
	default:
		_ = unix.Kill(c.pid, number)
	}
}

func (c *confined) Kill() {
	c.supervisor.stopped.Store(true)
	for pause := time.Duration(0); ; pause = 5 * time.Millisecond {
		select {
		case <-c.allExited:
			return
		case <-time.After(pause):
		}
		for _, pid := range Descendants() {
			_ = unix.Kill(pid, unix.SIGKILL)
		}
	}
}
