package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"
)

// A command's caller waits for one process, but the supervisor must outlive the command's
// background children. So the caller's process, the front, starts the supervisor and
// leaves as soon as the command itself has ended.

// supervisorName is the supervisor's argv[0], by which supervisors know each other's processes.
const supervisorName = "cikada-supervisor"

// Outcome is how a command ended.
type Outcome struct {
	Status int `json:"status"`
	// Message is for the command's standard error.
	Message string `json:"message,omitempty"`
}

// Launch runs this program again as a supervisor with the given arguments and environment,
// passes signals on to it, and returns the outcome that it reports.
// Files are its three standard streams.
func Launch(args, env []string, files [3]*os.File) (Outcome, error) {
	self, err := os.Executable()
	if err != nil {
		return Outcome{}, err
	}
	ours, theirs, err := socketPair()
	if err != nil {
		return Outcome{}, err
	}
	defer ours.Close()
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(signals)

	if env == nil {
		env = os.Environ()
	}
	// A group of its own lets the supervisor put files back after the command's group is killed.
	// os.StartProcess would first start another process, to test the kernel.
	supervisor, err := syscall.ForkExec(self, append([]string{supervisorName}, args...), &syscall.ProcAttr{
		Env:   env,
		Files: []uintptr{files[0].Fd(), files[1].Fd(), files[2].Fd(), theirs.Fd()},
		Sys:   &syscall.SysProcAttr{Setpgid: true},
	})
	theirs.Close()
	if err != nil {
		return Outcome{}, fmt.Errorf("start the supervisor: %w", err)
	}
	go syscall.Wait4(supervisor, nil, 0, nil) //nolint:errcheck // only reaps; the outcome comes over the socket

	var outcome Outcome
	ended := make(chan error, 1)
	go func() { ended <- json.NewDecoder(ours).Decode(&outcome) }()
	for {
		select {
		case received := <-signals:
			if number, _ := received.(syscall.Signal); !terminalDelivers(number) {
				_, _ = ours.Write([]byte{byte(number)}) // a supervisor that is gone shows in ended
			}
		case err := <-ended:
			if err != nil {
				return Outcome{}, errors.New("the command's supervisor ended early; `cikada sync` checks what the command changed")
			}
			return outcome, nil
		}
	}
}

// terminalDelivers reports whether the command gets a signal from the keyboard by itself.
func terminalDelivers(number syscall.Signal) bool {
	if number != syscall.SIGINT && number != syscall.SIGQUIT {
		return false
	}
	group, err := unix.IoctlGetInt(0, unix.TIOCGPGRP)
	return err == nil && group == unix.Getpgrp()
}

func socketPair() (ours, theirs *os.File, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, err
	}
	unix.CloseOnExec(pair[0])
	unix.CloseOnExec(pair[1])
	return os.NewFile(uintptr(pair[0]), "link"), os.NewFile(uintptr(pair[1]), "link"), nil
}

// Front is the supervisor's link to the process that launched it.
type Front struct {
	link *os.File
	// Group is the front's process group, which the command should join.
	Group int
}

// LaunchedBy returns the front if this process was started by Launch, or else nil.
func LaunchedBy() *Front {
	if os.Args[0] != supervisorName {
		return nil
	}
	const linkFD = 3
	unix.CloseOnExec(linkFD)
	group, _ := unix.Getpgid(os.Getppid())
	return &Front{link: os.NewFile(linkFD, "link"), Group: max(group, 0)}
}

// Relay calls deliver for each signal that the front gets, and returns when the front is gone.
func (f *Front) Relay(deliver func(syscall.Signal)) {
	number := make([]byte, 1)
	for {
		if _, err := f.link.Read(number); err != nil {
			return
		}
		deliver(syscall.Signal(number[0]))
	}
}

// Report lets the front end, and lets go of the standard streams, whose readers wait for that.
func (f *Front) Report(outcome Outcome) {
	if null, err := unix.Open(os.DevNull, unix.O_RDWR|unix.O_CLOEXEC, 0); err == nil {
		for stream := range 3 {
			_ = unix.Dup2(null, stream)
		}
		unix.Close(null)
	}
	_ = json.NewEncoder(f.link).Encode(outcome) // the front may have been killed
}
