package sandbox

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Program returns the real path of the caller's executable, or "".
func (c *call) Program() string {
	path, _ := os.Readlink(c.proc("exe"))
	return path
}

// Args returns the caller's command line.
func (c *call) Args() []string { return argsOf(c.tid) }

// readProc makes half the calls of os.ReadFile, and runs for each new file of a command.
func readProc(pid int, name string) []byte {
	fd, err := unix.Open("/proc/"+strconv.Itoa(pid)+"/"+name, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	for data := make([]byte, 0, 2048); ; data = slices.Grow(data, 256) {
		n, err := unix.Read(fd, data[len(data):cap(data)])
		if n <= 0 && !errors.Is(err, unix.EINTR) {
			return data
		}
		data = data[:len(data)+max(n, 0)]
	}
}

// statusFile stays open, since one thread tends to make many files in a row. It is bound to
// that thread and not to its number, and each read is current.
type statusFile struct{ tid, fd int }

// umask gives the strictest mask for a thread that cannot be read.
func (f *statusFile) umask(tid int) uint32 {
	var head [128]byte // the mask follows the name
	n := 0
	if f.tid == tid {
		n, _ = unix.Pread(f.fd, head[:], 0)
	}
	if n <= 0 {
		if f.tid != 0 {
			unix.Close(f.fd)
		}
		f.tid = tid
		f.fd, _ = unix.Open("/proc/"+strconv.Itoa(tid)+"/status", unix.O_RDONLY|unix.O_CLOEXEC, 0)
		_, _ = unix.Pread(f.fd, head[:], 0)
	}
	_, rest, _ := bytes.Cut(head[:], []byte("\nUmask:\t"))
	octal, _, _ := bytes.Cut(rest, []byte("\n"))
	mask, err := strconv.ParseUint(string(octal), 8, 32)
	if err != nil {
		return 0o077
	}
	return uint32(mask)
}

func argsOf(pid int) []string { return splitAtZeros(string(readProc(pid, "cmdline"))) }

func splitAtZeros(list string) []string {
	return strings.Split(strings.TrimSuffix(list, "\x00"), "\x00")
}

// processOf returns the number of the process that a thread belongs to.
func processOf(tid int) string { return statusOf(tid, "Tgid") }

func statusOf(pid int, field string) string {
	_, rest, _ := bytes.Cut(readProc(pid, "status"), []byte("\n"+field+":\t"))
	value, _, _ := bytes.Cut(rest, []byte("\n"))
	return string(value)
}

func filtersOf(pid int) int {
	count, _ := strconv.Atoi(statusOf(pid, "Seccomp_filters"))
	return count
}

// isConfined tells the command's processes from those that the supervisor starts for its own work, such as git.
func isConfined(pid int) bool { return filtersOf(pid) > filtersOf(os.Getpid()) }

type processStat struct {
	parent, group int
	terminal      uint64
}

// statFields returns a process's stat line from its state on.
func statFields(pid int) []string {
	// The process's name comes first, in brackets, and may hold anything.
	line := readProc(pid, "stat")
	return strings.Fields(string(line[bytes.LastIndexByte(line, ')')+1:]))
}

func statOf(pid int) (stat processStat, exists bool) {
	fields := statFields(pid)
	if len(fields) < 5 {
		return stat, false
	}
	stat.parent, _ = strconv.Atoi(fields[1])
	stat.group, _ = strconv.Atoi(fields[2])
	stat.terminal, _ = strconv.ParseUint(fields[4], 10, 64)
	return stat, true
}

func processes() []int {
	entries, _ := os.ReadDir("/proc")
	var pids []int
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

// splitProcPath takes "/proc/12/fd/3" apart into 12 and "fd/3".
func splitProcPath(path string) (pid int, rest string, ok bool) {
	path, ok = strings.CutPrefix(path, "/proc/")
	number, rest, _ := strings.Cut(path, "/")
	pid, err := strconv.Atoi(number)
	return pid, rest, ok && err == nil
}

func hasAncestor(pid int, match func(ancestor int) bool) bool {
	for {
		stat, exists := statOf(pid)
		if pid = stat.parent; !exists || pid == 0 {
			return false
		}
		if match(pid) {
			return true
		}
	}
}

// isOurs reports whether a process belongs to this supervisor's command.
func isOurs(pid int) bool {
	self := os.Getpid()
	return hasAncestor(pid, func(ancestor int) bool { return ancestor == self })
}
