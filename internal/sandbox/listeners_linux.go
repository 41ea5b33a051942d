package sandbox

import (
	"bufio"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// socketHolders remembers for each TCP listener a confined process that holds it, or 0.
var socketHolders sync.Map

// holdersOf has one such number for each listener on a port.
func holdersOf(port uint16) (pids []int) {
	for _, socket := range append(listeners("/proc/net/tcp", port), listeners("/proc/net/tcp6", port)...) {
		pid, known := socketHolders.Load(socket)
		// A daemon's first process may have left since.
		if !known || pid != 0 && !holds(pid.(int), socket) {
			pid = confinedHolder(socket)
			socketHolders.Store(socket, pid)
		}
		pids = append(pids, pid.(int))
	}
	return pids
}

// HolderOf says who listens on a port.
func HolderOf(port uint16) (holders Holder) {
	for _, pid := range holdersOf(port) {
		if pid == 0 {
			holders |= Others
		} else {
			holders |= Agent
		}
	}
	return holders
}

// MayUsePort reports whether only confined servers listen on a port, and the Warden lets the command reach them.
// What they receive stays in the sandbox, so it needs no proxy.
func MayUsePort(warden Warden, port uint16) bool {
	pids := holdersOf(port)
	return len(pids) > 0 && !slices.ContainsFunc(pids, func(pid int) bool {
		return pid == 0 || !isOurs(pid) && warden.Contact(nil, Contact{Way: ByPort, Target: strconv.Itoa(int(port)), Standing: standingOf(pid)}) != nil
	})
}

// listeners names the sockets that listen on a port, as the links in /proc/PID/fd do.
func listeners(table string, port uint16) []string {
	file, err := os.Open(table)
	if err != nil {
		return nil
	}
	defer file.Close()
	const localAddress, state, inode, listening = 1, 3, 9, "0A"
	var sockets []string
	lines := bufio.NewScanner(file)
	for lines.Scan(); lines.Scan(); {
		fields := strings.Fields(lines.Text())
		if len(fields) <= inode || fields[state] != listening {
			break // the kernel lists listeners first
		}
		if strings.HasSuffix(fields[localAddress], fmt.Sprintf(":%04X", port)) {
			sockets = append(sockets, "socket:["+fields[inode]+"]")
		}
	}
	return sockets
}

func holds(pid int, socket string) bool {
	return slices.Contains(slices.Collect(maps.Values(descriptorsOf(pid))), socket)
}

func confinedHolder(socket string) int {
	self := os.Getpid()
	isSupervisor := func(ancestor int) bool { return ancestor == self || argsOf(ancestor)[0] == supervisorName }
	for _, pid := range processes() {
		if hasAncestor(pid, isSupervisor) && holds(pid, socket) && (isOurs(pid) || standingOf(pid) != "") {
			return pid
		}
	}
	return 0
}
