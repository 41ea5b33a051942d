package early

import (
	"errors"
	"os"
	"os/signal"
	"syscall"
	"unsafe"
)

// A command's caller waits for one process, but the supervisor must outlive the command's
// background children. So the caller's process, the front, starts the supervisor and
// leaves as soon as the command itself has ended.

// Outcome is how a command ended.
type Outcome struct {
	Status int
	// Message is for the command's standard error.
	Message string
}

// Encode gives what a supervisor sends its front.
func (o Outcome) Encode() []byte { return appendText(appendNumber(nil, o.Status), o.Message) }

// Front launches a supervisor with this process's arguments and streams, and returns the exit status.
func Front() int {
	// The process ends next, so the signals need not be given back.
	outcome, err := launch(os.Args[1:], nil, [3]*os.File{os.Stdin, os.Stdout, os.Stderr}, make(chan os.Signal, 8))
	if err != nil {
		outcome = Outcome{Status: 2, Message: "cikada: " + err.Error()}
	}
	if outcome.Message != "" {
		_, _ = os.Stderr.WriteString(outcome.Message + "\n")
	}
	return outcome.Status
}

// Launch runs this program again as a supervisor with the given arguments and environment,
// passes signals on to it, and returns the outcome that it reports.
// Files are its three standard streams.
func Launch(args, env []string, files [3]*os.File) (Outcome, error) {
	signals := make(chan os.Signal, 8)
	defer signal.Stop(signals)
	return launch(args, env, files, signals)
}

func launch(args, env []string, files [3]*os.File, signals chan os.Signal) (Outcome, error) {
	self, err := os.Executable()
	if err != nil {
		return Outcome{}, err
	}
	ours, theirs, err := socketPair()
	if err != nil {
		return Outcome{}, err
	}
	defer ours.Close()
	listen := func() { signal.Notify(signals, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP) }
	// Listening takes long, and can be done while the supervisor loads, unless that would inherit an ignored signal.
	if signal.Ignored(syscall.SIGINT) || signal.Ignored(syscall.SIGHUP) {
		listen()
	}

	if env == nil {
		env = os.Environ()
	}
	// A group of its own lets the supervisor put files back after the command's group is killed.
	// os.StartProcess would first start another process, to test the kernel.
	supervisor, err := syscall.ForkExec(self, append([]string{SupervisorName}, args...), &syscall.ProcAttr{
		Env:   env,
		Files: []uintptr{files[0].Fd(), files[1].Fd(), files[2].Fd(), theirs.Fd()},
		Sys:   &syscall.SysProcAttr{Setpgid: true},
	})
	theirs.Close()
	if err != nil {
		return Outcome{}, os.NewSyscallError("start the supervisor", err)
	}
	listen()
	_, _ = ours.Write([]byte{0})              // the command may start now; a supervisor that is gone reports no outcome
	go syscall.Wait4(supervisor, nil, 0, nil) //nolint:errcheck // only reaps; the outcome comes over the socket

	ended := make(chan struct{})
	defer close(ended)
	go relay(signals, ours, ended)
	link := reader{from: ours}
	outcome := Outcome{Status: link.number(), Message: link.text()}
	if link.err != nil {
		return Outcome{}, errors.New("the command's supervisor ended early; `cikada sync` checks what the command changed")
	}
	return outcome, nil
}

func relay(signals <-chan os.Signal, link *os.File, ended <-chan struct{}) {
	for {
		select {
		case received := <-signals:
			if number, _ := received.(syscall.Signal); !terminalDelivers(number) {
				_, _ = link.Write([]byte{byte(number)}) // a supervisor that is gone reports no outcome
			}
		case <-ended:
			return
		}
	}
}

// terminalDelivers reports whether the command gets a signal from the keyboard by itself.
func terminalDelivers(number syscall.Signal) bool {
	if number != syscall.SIGINT && number != syscall.SIGQUIT {
		return false
	}
	var group int32
	_, _, errno := syscall.Syscall(syscall.SYS_IOCTL, 0, syscall.TIOCGPGRP, uintptr(unsafe.Pointer(&group)))
	return errno == 0 && int(group) == syscall.Getpgrp()
}
