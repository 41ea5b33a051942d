package early

import (
	"os"
	"syscall"
)

// stub is a process that waits for its order.
type stub struct {
	pid  int
	link *os.File
	err  error
}

// prepared is the stub that prepare started, or nil.
var prepared *stub

// prepare lets the stub load while the supervisor does. It gets the standard streams as they are now.
func prepare() { prepared = startStub(FrontGroup()) }

// Unprepare ends that stub, unless it has been taken.
func Unprepare() {
	if unused := prepared; unused != nil && unused.err == nil {
		_ = syscall.Kill(unused.pid, syscall.SIGKILL)
		_, _ = syscall.Wait4(unused.pid, nil, 0, nil)
		unused.link.Close()
	}
	prepared = nil
}

// TakeStub returns the prepared stub, or else a new one in a process group.
func TakeStub(group int) (pid int, link *os.File, err error) {
	taken := prepared
	if prepared = nil; taken == nil {
		taken = startStub(group)
	}
	return taken.pid, taken.link, taken.err
}

func startStub(group int) *stub {
	ours, theirs, err := socketPair()
	if err != nil {
		return &stub{err: err}
	}
	defer theirs.Close()
	// The command's environment reaches the stub as data, so that it has no effect before confinement.
	pid, err := syscall.ForkExec("/proc/self/exe", []string{stubName}, &syscall.ProcAttr{
		Env:   []string{"GOMAXPROCS=1"},
		Files: []uintptr{0, 1, 2, theirs.Fd()},
		Sys:   &syscall.SysProcAttr{Setpgid: group != 0, Pgid: group, Pdeathsig: syscall.SIGKILL},
	})
	if err != nil {
		ours.Close()
	}
	return &stub{pid, ours, err}
}
