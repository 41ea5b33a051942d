package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The kernel's structures from <linux/seccomp.h>.
type (
	notification struct {
		id     uint64
		tid    uint32
		_      uint32
		number int32
		_      uint32
		_      uint64
		args   [6]uint64
	}
	response struct {
		id    uint64
		value int64
		errno int32
		flags uint32
	}
	newDescriptor struct {
		id                               uint64
		flags, source, target, openFlags uint32
	}
)

var (
	// errAnswered means that the handler answers the call itself.
	errAnswered = errors.New("answered")
	// errProceed lets the kernel run the call. That is safe only if the check read
	// nothing but registers, or if Landlock bounds what the call can do.
	errProceed = errors.New("proceed")
)

// supervisor answers the calls of one command's processes.
type supervisor struct {
	spec     Spec
	listener int
	// descriptors is /proc/self/fd, through which handles are named and reopened.
	descriptors int
	killAll     func()
	stopped     atomic.Bool
	// binders holds this command's processes that bound a Unix socket. A daemon's
	// socket goes on naming the parent that made it and then left.
	binders  sync.Map
	launches launches
	// status and exchanges are used only by the goroutine that serves.
	status    statusFile
	exchanges map[int]exchange
}

func newSupervisor(listener int, spec Spec, killAll func()) (*supervisor, error) {
	descriptors, err := unix.Open("/proc/self/fd", unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, fmt.Errorf("the sandbox needs /proc: %w", err)
	}
	// Since Linux 6.6 both sides can stay on one core. Older kernels are only slower.
	_ = unix.IoctlSetInt(listener, unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	return &supervisor{spec: spec, listener: listener, descriptors: descriptors, killAll: killAll, exchanges: map[int]exchange{}}, nil
}

// serve answers calls in the order they come, until no process is left to make one.
func (s *supervisor) serve() {
	table := handlers()
	for served := 0; ; served++ {
		if served == busyFrom {
			calmRuntime()
		}
		var received notification
		if _, err := s.ioctl(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&received)); err != nil {
			if s.abandoned() {
				return
			}
			continue
		}
		c := &call{supervisor: s, id: received.id, tid: int(received.tid), args: received.args}
		if s.stopped.Load() {
			c.answer(unix.EPERM)
			continue
		}
		s.launches.notice(c.tid)
		c.completeExchange()
		handle := table[int(received.number)]
		result := handle(c)
		for errors.Is(result, ErrAgain) {
			c.release()
			result = handle(c)
		}
		c.answer(result)
	}
}

// busyFrom is the number of calls from which calmRuntime saves more than it costs.
const busyFrom = 50

// calmRuntime lets this process's timers be a millisecond late. While calls come in, Go's monitor
// thread otherwise wakes every 20 µs, which took over a quarter of the supervisor's time.
func calmRuntime() {
	_, _, _ = syscall.AllThreadsSyscall(unix.SYS_PRCTL, unix.PR_SET_TIMERSLACK, uintptr(time.Millisecond), 0) // it is only slower without
}

func (s *supervisor) abandoned() bool {
	watched := []unix.PollFd{{Fd: int32(s.listener)}}
	_, err := unix.Poll(watched, 0)
	return err == nil && watched[0].Revents != 0
}

func (s *supervisor) ioctl(request uintptr, argument unsafe.Pointer) (uintptr, error) {
	for {
		result, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(s.listener), request, uintptr(argument))
		if errno == 0 {
			return result, nil
		}
		if errno != unix.EINTR {
			return 0, errno
		}
	}
}

// call is one system call of a confined thread, which waits for the answer.
type call struct {
	*supervisor
	id   uint64
	tid  int
	args [6]uint64
	// handles are closed when the call is answered.
	handles []int
}

func (c *call) answer(result error) {
	if errors.Is(result, errAnswered) {
		return
	}
	reply := response{id: c.id}
	var errno unix.Errno
	switch {
	case result == nil:
	case errors.Is(result, errProceed):
		reply.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
	case errors.Is(result, ErrStop):
		// The caller is killed while it waits, so it prints no misleading error.
		c.stopped.Store(true)
		go c.killAll()
		c.release()
		return
	case errors.As(result, &errno):
		reply.errno = -int32(errno)
	default:
		reply.errno = -int32(unix.EACCES)
	}
	c.release()
	_, _ = c.ioctl(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&reply)) // fails only if the caller died
}

// later answers from another goroutine, for work that may wait on the command itself.
func (c *call) later(work func() error) error {
	go func() { c.answer(work()) }()
	return errAnswered
}

// hand gives the caller a descriptor as the call's result, and closes ours.
func (c *call) hand(fd int, closeOnExec bool) error {
	added := newDescriptor{id: c.id, source: uint32(fd)}
	if closeOnExec {
		added.openFlags = unix.O_CLOEXEC
	}
	// Ours is closed before the caller goes on: a file that is still open for writing
	// cannot be run, and a pipe would not report its end. SECCOMP_ADDFD_FLAG_SEND would be quicker,
	// but if a signal or a suspend interrupts it, the caller's open returns descriptor 0.
	number, err := c.ioctl(unix.SECCOMP_IOCTL_NOTIF_ADDFD, unsafe.Pointer(&added))
	unix.Close(fd)
	if err != nil {
		return err
	}
	c.release()
	_, _ = c.ioctl(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&response{id: c.id, value: int64(number)}))
	return errAnswered
}

// keep holds a descriptor open until the call is answered.
func (c *call) keep(fd int, err error) (int, error) {
	if err == nil {
		c.handles = append(c.handles, fd)
	}
	return fd, err
}

func (c *call) release() {
	for _, fd := range c.handles {
		unix.Close(fd)
	}
	c.handles = nil
}

// alive fails if the caller died, after which its number may name another process.
func (c *call) alive() error {
	id := c.id
	_, err := c.ioctl(unix.SECCOMP_IOCTL_NOTIF_ID_VALID, unsafe.Pointer(&id))
	return err
}

func (c *call) int(arg int) int { return int(int32(c.args[arg])) }

func (c *call) mode(arg int) uint32 { return uint32(c.args[arg]) & 0xffff }

// read copies from the caller's memory. It may return fewer bytes than fit.
func (c *call) read(address uint64, into []byte) (int, error) {
	local := []unix.Iovec{{Base: &into[0], Len: uint64(len(into))}}
	n, err := unix.ProcessVMReadv(c.tid, local, []unix.RemoteIovec{{Base: uintptr(address), Len: len(into)}}, 0)
	if errors.Is(err, unix.EPERM) {
		n, err = c.readThroughProc(address, into)
	}
	if err != nil {
		return 0, unix.EFAULT
	}
	return n, nil
}

func (c *call) readString(address uint64) (string, error) {
	var text []byte
	var chunk [256]byte
	for len(text) < unix.PathMax {
		// No piece crosses into a page that may be unmapped.
		const smallestPage = 4096
		at := address + uint64(len(text))
		n, err := c.read(at, chunk[:min(uint64(len(chunk)), smallestPage-at%smallestPage)])
		if err != nil {
			return "", err
		}
		if end := bytes.IndexByte(chunk[:n], 0); end >= 0 {
			return string(append(text, chunk[:end]...)), nil
		}
		text = append(text, chunk[:n]...)
	}
	return "", unix.ENAMETOOLONG
}
