package sandbox

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// A supervisor keeps its standing in a memory file. Other supervisors find that among its
// descriptors, no confined process can open it, and it ends with the supervisor.
const standingName = "cikada-standing"

var standingFile = sync.OnceValues(func() (int, error) { return unix.MemfdCreate(standingName, unix.MFD_CLOEXEC) })

// Declare tells the Wardens of other commands what rights this one has. Until then, its processes count as outside.
func Declare(standing string) error {
	fd, err := standingFile()
	if err == nil {
		_, err = unix.Pwrite(fd, []byte(standing+"\x00"), 0)
	}
	return err
}

// standingOf asks the outermost supervisor above a process, since a confined one can forge the name.
func standingOf(pid int) (standing string) {
	hasAncestor(pid, func(ancestor int) bool {
		if argsOf(ancestor)[0] != supervisorName {
			return false
		}
		for name, target := range descriptorsOf(ancestor) {
			if target == "/memfd:"+standingName+" (deleted)" {
				standing, _, _ = strings.Cut(string(readProc(ancestor, name)), "\x00")
			}
		}
		return false
	})
	return standing
}

// descriptorsOf maps "fd/3" to what it leads to.
func descriptorsOf(pid int) map[string]string {
	dir, targets := "/proc/"+strconv.Itoa(pid)+"/", map[string]string{}
	entries, _ := os.ReadDir(dir + "fd")
	for _, entry := range entries {
		targets["fd/"+entry.Name()], _ = os.Readlink(dir + "fd/" + entry.Name())
	}
	return targets
}

// contact lets a command reach its own processes, and asks about the others.
func (c *call) contact(way Way, target string, pid int) error {
	if isOurs(pid) {
		return nil
	}
	name := strings.TrimSpace(string(readProc(pid, "comm")))
	return c.spec.Warden.Contact(c, Contact{Way: way, Target: target, Name: name, Standing: standingOf(pid)})
}

// refuseProc tells the Warden of a refusal that it cannot lift.
func (c *call) refuseProc(path string, pid int) error {
	_ = c.contact(ByProc, path, pid)
	return unix.EACCES
}

// mayOpenTerminal refuses a terminal that is not the command's and that a process beyond its reach works at.
func (c *call) mayOpenTerminal(device *node) error {
	if major := unix.Major(device.stat.Rdev); major != ptyMajor && major != consoleMajor {
		return nil
	}
	ours, _ := statOf(os.Getpid())
	isGiven := ours.terminal == device.stat.Rdev
	for stream := range 3 {
		var given unix.Stat_t
		isGiven = isGiven || unix.Fstat(stream, &given) == nil && given.Rdev == device.stat.Rdev
	}
	if isGiven {
		return nil
	}
	for _, pid := range processes() {
		if stat, _ := statOf(pid); stat.terminal == device.stat.Rdev && c.contact(ByTerminal, device.path, pid) != nil {
			return unix.EACCES
		}
	}
	return nil
}

// reach lets a call act on another process if the Warden does.
func (c *call) reach(pid int) error {
	if pid < 0 {
		return unix.EPERM
	}
	if _, exists := statOf(pid); pid > 0 && !exists {
		return unix.ESRCH
	}
	if pid > 0 && c.contact(BySignal, strconv.Itoa(pid), pid) != nil {
		return unix.EPERM
	}
	return errProceed
}

// kill sends a group's signal itself, so that members beyond the command's reach do not get it.
func (c *call) kill(target int, number unix.Signal) error {
	if target > 0 {
		return c.reach(target)
	}
	caller, _ := statOf(c.tid)
	group := -target
	if target == 0 {
		group = caller.group
	}
	var result error = unix.ESRCH
	for _, pid := range processes() {
		if stat, _ := statOf(pid); target != -1 && stat.group != group {
			continue
		}
		// The caller's own group holds the front too, which it does not mean.
		meansOthers := target != -1 && group != caller.group
		switch {
		case isOurs(pid), meansOthers && c.contact(BySignal, strconv.Itoa(pid), pid) == nil:
			if unix.Kill(pid, number) == nil {
				result = nil
			}
		case meansOthers && result != nil:
			result = unix.EPERM
		}
	}
	if target != -1 && result == nil {
		passToFront(group, number)
	}
	return result
}

// passToFront lets the front stop and go on with its group: only then does a shell take its terminal back from an editor
// that has suspended itself. It comes last, since that shell may at once continue the group.
func passToFront(group int, number unix.Signal) {
	if number != unix.SIGTSTP && number != unix.SIGSTOP && number != unix.SIGCONT {
		return
	}
	// A parent with other arguments has more to do than to wait, or has only adopted this process.
	parent := os.Getppid()
	if stat, _ := statOf(parent); stat.group == group && slices.Equal(argsOf(parent)[1:], os.Args[1:]) {
		_ = unix.Kill(parent, number)
	}
}
