package cell

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/signal"
	"runtime"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// keeperName is argv[0] of a cell's first process, which builds it and starts the others.
const keeperName = "cikada-bench-cell"

// keeper knows who waits for each command.
type keeper struct {
	mu      sync.Mutex
	waiting map[int]*net.UnixConn
}

// Main becomes a cell's first process if [Open] started this one. Otherwise it returns.
func Main() {
	if os.Args[0] != keeperName || len(os.Args) != 2 || os.Getpid() != 1 {
		return
	}
	// Capabilities and filters bind one thread, so every command is started from this one.
	runtime.LockOSThread()
	fmt.Fprintln(os.Stderr, keep(os.Args[1]))
	os.Exit(2)
}

// keep returns when the cell cannot be built, or the outside has gone.
func keep(encoded string) error {
	const controlFD = 3
	var spec Spec
	if err := json.Unmarshal([]byte(encoded), &spec); err != nil {
		return err
	}
	control, err := asConn(controlFD)
	if err != nil {
		return err
	}
	if err := raiseLoopback(); err != nil {
		return fmt.Errorf("raise the loopback: %w", err)
	}
	if err := enterNewRoot(spec); err != nil {
		return err
	}
	if err := disarm(); err != nil {
		return err
	}
	k := &keeper{waiting: map[int]*net.UnixConn{}}
	// A first process gets only the signals that it handles, and Go handles these.
	signal.Notify(make(chan os.Signal, 1), unix.SIGTERM, unix.SIGINT, unix.SIGHUP, unix.SIGQUIT)
	ended := make(chan os.Signal, 1)
	signal.Notify(ended, unix.SIGCHLD)
	go k.reap(ended)
	if _, err := control.Write([]byte{0}); err != nil {
		return err
	}
	for {
		kind, fds, err := receive(control)
		if err != nil {
			return err
		}
		link, err := asConn(fds[0])
		if err != nil {
			return err
		}
		if kind == wantSocket {
			giveSocket(link)
		} else if err := k.start(link, fds[1:]); err != nil {
			answer(link, outcome{Failure: err.Error()})
		}
	}
}

func giveSocket(link *net.UnixConn) {
	defer link.Close()
	if socket, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0); err == nil {
		_, _, _ = link.WriteMsgUnix([]byte{0}, unix.UnixRights(socket), nil) // the outside sees that none came
		unix.Close(socket)
	}
}

func (k *keeper) start(link *net.UnixConn, fds []int) error {
	var files []uintptr
	for _, fd := range fds {
		files = append(files, uintptr(fd))
		defer unix.Close(fd)
	}
	var command Command
	if err := json.NewDecoder(link).Decode(&command); err != nil {
		return err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	pid, err := syscall.ForkExec(command.Path, command.Args,
		&syscall.ProcAttr{Dir: command.Dir, Env: command.Env, Files: files, Sys: &syscall.SysProcAttr{Setpgid: true}})
	if err != nil {
		return fmt.Errorf("cannot start %s in %s: %w", command.Path, command.Dir, err)
	}
	k.waiting[pid] = link
	go func() {
		for buffer := make([]byte, 16); ; {
			if _, err := link.Read(buffer); err != nil {
				break
			}
		}
		k.mu.Lock()
		defer k.mu.Unlock()
		if k.waiting[pid] == link {
			_ = unix.Kill(-pid, unix.SIGKILL) // it may have ended just now
		}
	}()
	return nil
}

// reap also collects the orphans, which fall to a first process.
func (k *keeper) reap(ended <-chan os.Signal) {
	for range ended {
		k.mu.Lock()
		for {
			var status unix.WaitStatus
			pid, _ := unix.Wait4(-1, &status, unix.WNOHANG, nil)
			if pid <= 0 {
				break
			}
			code := status.ExitStatus()
			if status.Signaled() {
				code = 128 + int(status.Signal())
			}
			if link := k.waiting[pid]; link != nil {
				delete(k.waiting, pid)
				answer(link, outcome{Status: code})
			}
		}
		k.mu.Unlock()
	}
}

func answer(link *net.UnixConn, ended outcome) {
	_ = json.NewEncoder(link).Encode(ended) // nobody waits for a cancelled command
	link.Close()
}
