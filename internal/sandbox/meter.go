package sandbox

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"cikada/internal/sandbox/early"
)

// A Meter passes on what a command prints, up to a limit. A terminal is left as it is,
// since a program would notice a pipe in its place.
type Meter struct {
	left    atomic.Int64
	flooded func()
	taps    []*tap
}

// tap is a pipe that stands in for one or both output streams.
type tap struct {
	// mutex keeps the pieces in order, and guards ended.
	mutex    sync.Mutex
	from, to int
	streams  []int
	ended    bool
}

// NewMeter puts pipes in the place of this process's output streams until Release, for a command
// to inherit. Flooded is called once, if the command prints more than limit bytes.
func NewMeter(limit int64, flooded func()) (*Meter, error) {
	early.Unprepare() // that process has the streams as they were
	m := &Meter{flooded: sync.OnceFunc(flooded)}
	m.left.Store(limit)
	groups := [][]int{{1}, {2}}
	out, _ := os.Stdout.Stat()
	if errs, _ := os.Stderr.Stat(); os.SameFile(out, errs) {
		groups = [][]int{{1, 2}} // one pipe keeps their order
	}
	for _, streams := range groups {
		if _, err := unix.IoctlGetWinsize(streams[0], unix.TIOCGWINSZ); err == nil {
			continue
		}
		t, err := newTap(streams)
		if err != nil {
			m.Release()
			return nil, fmt.Errorf("cannot measure the command's output: %w", err)
		}
		m.taps = append(m.taps, t)
	}
	return m, nil
}

func newTap(streams []int) (*tap, error) {
	to, err := unix.FcntlInt(uintptr(streams[0]), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	var pipe [2]int
	if err := unix.Pipe(pipe[:]); err != nil {
		return nil, err
	}
	defer unix.Close(pipe[1])
	unix.CloseOnExec(pipe[0])
	err = unix.SetNonblock(pipe[0], true)
	for _, stream := range streams {
		err = errors.Join(err, unix.Dup2(pipe[1], stream))
	}
	return &tap{from: pipe[0], to: to, streams: streams}, err
}

// Release gives this process its streams back, and begins to pass the output on.
func (m *Meter) Release() {
	for _, t := range m.taps {
		for _, stream := range t.streams {
			_ = unix.Dup2(t.to, stream) // both are open
		}
		go m.follow(t)
	}
}

// Drain passes on what has been printed by now. A nil Meter has nothing.
func (m *Meter) Drain() {
	if m == nil {
		return
	}
	for _, t := range m.taps {
		m.pass(t, make([]byte, largestPipe))
	}
}

// largestPipe is as far as an ordinary user can enlarge a pipe, so one read empties it.
const largestPipe = 1 << 20

func (m *Meter) follow(t *tap) {
	for buffer := make([]byte, largestPipe); m.pass(t, buffer); {
		_, _ = unix.Poll([]unix.PollFd{{Fd: int32(t.from), Events: unix.POLLIN}}, -1) // the next read tells
	}
}

// pass moves what the pipe holds. It closes the pipe when either side has gone, as the other would see bare.
func (m *Meter) pass(t *tap, buffer []byte) (more bool) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.ended {
		return false
	}
	n, err := unix.Read(t.from, buffer)
	if errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EINTR) {
		return true
	}
	if n > 0 {
		over := max(-m.left.Add(-int64(n)), 0)
		if err = writeAll(t.to, buffer[:max(int64(n)-over, 0)]); over > 0 {
			m.flooded()
		}
	}
	if t.ended = n <= 0 || err != nil; t.ended {
		unix.Close(t.from)
		unix.Close(t.to)
	}
	return !t.ended
}

func writeAll(fd int, data []byte) error {
	for len(data) > 0 {
		switch n, err := unix.Write(fd, data); {
		case err == nil:
			data = data[n:]
		case errors.Is(err, unix.EAGAIN):
			_, _ = unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLOUT}}, -1) // the next write tells
		case !errors.Is(err, unix.EINTR):
			return err
		}
	}
	return nil
}
