package sandbox

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"

	"cikada/internal/sandbox/early"
)

const supervisorName = early.SupervisorName

// Outcome is how a command ended.
type Outcome = early.Outcome

// Front is the supervisor's link to the process that launched it.
type Front struct {
	link *os.File
	// Group is the front's process group, which the command should join.
	Group int
}

// LaunchedBy returns the front if this process was started by early.Launch, or else nil.
// It waits until the front passes signals on, so it is called once.
func LaunchedBy() *Front {
	if os.Args[0] != supervisorName {
		return nil
	}
	front := &Front{link: os.NewFile(early.LinkFD, "link"), Group: early.FrontGroup()}
	_, _ = front.link.Read(make([]byte, 1)) // if the front is gone, Relay finds that too
	return front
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
	_, _ = f.link.Write(outcome.Encode()) // the front may have been killed
}
