package sandbox

import (
	"maps"
	"os"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/sys/unix"
)

// A process can overwrite its own arguments and environment. They are therefore noted at its first
// call after execve, with which the loader opens a library, before any code but the program's has run.

// image tells apart the programs that a process runs in turn, by where their code and stack begin. A fork keeps it.
type image struct{ code, stack string }

// identity tells apart the processes that have one number in turn.
type identity struct {
	pid  int
	born string
}

func imageOf(pid int) (image, identity) {
	const bornField, codeField, stackField = 19, 23, 25 // counted from the state
	fields := statFields(pid)
	if len(fields) <= stackField {
		return image{}, identity{}
	}
	return image{fields[codeField], fields[stackField]}, identity{pid, fields[bornField]}
}

// launches has how each program of a command was started.
type launches struct {
	mutex sync.Mutex
	// leaving has the processes that called execve, until it shows what came of that.
	leaving map[int]departure
	// noted has several for an image only where addresses are not random.
	noted map[image][]launch
	// left counts down to when those that have ended are dropped.
	left int
}

type departure struct {
	from   image
	thread int
}

type launch struct {
	by        identity
	args, env string
	dir       string
}

// execute only notes the call. What is run is confined like its caller.
func (c *call) execute() error {
	pid, _ := strconv.Atoi(processOf(c.tid))
	from, _ := imageOf(pid)
	l := &c.launches
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.left--; l.left < 0 {
		l.dropEnded()
	}
	l.leaving[pid] = departure{from, c.tid}
	return errProceed
}

func (l *launches) dropEnded() {
	if l.left = 1000; l.leaving == nil {
		l.leaving, l.noted = map[int]departure{}, map[image][]launch{}
		return
	}
	running, pids := map[image]bool{}, Descendants()
	for _, pid := range pids {
		now, _ := imageOf(pid)
		running[now] = true
	}
	maps.DeleteFunc(l.noted, func(old image, _ []launch) bool { return !running[old] })
	maps.DeleteFunc(l.leaving, func(pid int, _ departure) bool { return !slices.Contains(pids, pid) })
}

// notice is told of each call before it is handled.
func (l *launches) notice(tid int) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	left, isLeaving := l.leaving[tid]
	if !isLeaving {
		return
	}
	if now, by := imageOf(tid); now != left.from {
		dir, _ := os.Readlink("/proc/" + strconv.Itoa(tid) + "/cwd")
		l.noted[now] = append(l.noted[now], launch{by, string(readProc(tid, "cmdline")), string(readProc(tid, "environ")), dir})
		delete(l.leaving, tid)
	} else if left.thread == tid {
		delete(l.leaving, tid) // it failed
	}
}

// Launch implements Process. A fork has that of its program, unless it could be another's.
func (c *call) Launch() Launch {
	pid, _ := strconv.Atoi(processOf(c.tid))
	own, by := imageOf(pid)
	c.launches.mutex.Lock()
	defer c.launches.mutex.Unlock()
	all := c.launches.noted[own]
	for _, one := range slices.Backward(all) {
		if one.by == by || !slices.ContainsFunc(all, func(other launch) bool { return other.args != one.args || other.env != one.env }) {
			return Launch{Args: splitAtZeros(one.args), Env: splitAtZeros(one.env), Dir: one.dir}
		}
	}
	return Launch{}
}

// debug asks before one process gets at another's memory or descriptors, where 0 is any. Landlock keeps that within the command.
func (c *call) debug(target int) error {
	if strconv.Itoa(target) != processOf(c.tid) && c.spec.Warden.Contact(c, Contact{Way: ByDebugger}) != nil {
		return unix.EPERM
	}
	return errProceed
}
