package sandbox

import (
	"maps"

	"golang.org/x/sys/unix"
)

// A handler carries out one supervised call. Its error, or nil, is the call's result,
// unless it is errAnswered or errProceed.
type handler func(c *call) error

// limitingCalls set the limits or the scheduling of the process in their first argument.
func limitingCalls() []int {
	return []int{unix.SYS_PRLIMIT64, unix.SYS_SCHED_SETAFFINITY, unix.SYS_SCHED_SETATTR, unix.SYS_SCHED_SETPARAM, unix.SYS_SCHED_SETSCHEDULER}
}

// handlers maps each supervised call to the function that unpacks its arguments.
func handlers() map[int]handler {
	table := map[int]handler{
		unix.SYS_OPENAT:    func(c *call) error { return c.open(c.pathAt(0, 1), c.int(2), c.mode(3)) },
		unix.SYS_TRUNCATE:  func(c *call) error { return c.truncate(c.path(0), int64(c.args[1])) },
		unix.SYS_MKDIRAT:   func(c *call) error { return c.mkdir(c.pathAt(0, 1), c.mode(2)) },
		unix.SYS_MKNODAT:   func(c *call) error { return c.mknod(c.pathAt(0, 1), c.mode(2)) },
		unix.SYS_SYMLINKAT: func(c *call) error { return c.symlink(c.path(0), c.pathAt(1, 2)) },
		unix.SYS_LINKAT:    func(c *call) error { return c.link(c.pathAt(0, 1), c.pathAt(2, 3), c.int(4)) },
		unix.SYS_UNLINKAT:  func(c *call) error { return c.unlink(c.pathAt(0, 1), c.int(2)) },
		unix.SYS_RENAMEAT:  func(c *call) error { return c.rename(c.pathAt(0, 1), c.pathAt(2, 3), 0) },
		unix.SYS_RENAMEAT2: func(c *call) error { return c.rename(c.pathAt(0, 1), c.pathAt(2, 3), c.int(4)) },
		unix.SYS_FCHMOD:    func(c *call) error { return c.chmod(c.descriptor(0), c.mode(1), unix.AT_EMPTY_PATH) },
		unix.SYS_FCHMODAT:  func(c *call) error { return c.chmod(c.pathAt(0, 1), c.mode(2), 0) },
		unix.SYS_FCHMODAT2: func(c *call) error { return c.chmod(c.pathAt(0, 1), c.mode(2), c.int(3)) },
		unix.SYS_FCHOWN:    func(c *call) error { return c.chown(c.descriptor(0), c.int(1), c.int(2), unix.AT_EMPTY_PATH) },
		unix.SYS_FCHOWNAT:  func(c *call) error { return c.chown(c.pathAt(0, 1), c.int(2), c.int(3), c.int(4)) },

		unix.SYS_EXECVE:   (*call).execute,
		unix.SYS_EXECVEAT: (*call).execute,

		unix.SYS_PTRACE:            func(c *call) error { return c.debug(0) },
		unix.SYS_PIDFD_GETFD:       func(c *call) error { return c.debug(0) },
		unix.SYS_PERF_EVENT_OPEN:   func(c *call) error { return c.debug(0) },
		unix.SYS_PROCESS_VM_READV:  func(c *call) error { return c.debug(c.int(0)) },
		unix.SYS_PROCESS_VM_WRITEV: func(c *call) error { return c.debug(c.int(0)) },

		unix.SYS_CONNECT: (*call).connect,
		unix.SYS_BIND:    (*call).bind,

		unix.SYS_KILL:              func(c *call) error { return c.kill(c.int(0), unix.Signal(c.int(1))) },
		unix.SYS_TKILL:             func(c *call) error { return c.reach(c.int(0)) },
		unix.SYS_TGKILL:            func(c *call) error { return c.reach(c.int(0)) },
		unix.SYS_RT_SIGQUEUEINFO:   func(c *call) error { return c.reach(c.int(0)) },
		unix.SYS_RT_TGSIGQUEUEINFO: func(c *call) error { return c.reach(c.int(0)) },
		unix.SYS_SETPRIORITY:       func(c *call) error { return c.reach(c.int(1)) },
		unix.SYS_IOPRIO_SET:        func(c *call) error { return c.reach(c.int(1)) },
		unix.SYS_FCNTL:             func(c *call) error { return c.reach(c.int(2)) },
	}
	for _, number := range limitingCalls() {
		table[number] = func(c *call) error { return c.reach(c.int(0)) }
	}
	maps.Copy(table, archHandlers())
	return table
}
