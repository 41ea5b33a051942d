package sandbox

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
)

// socketHolders remembers for each TCP listener who holds it.
var socketHolders sync.Map

// HolderOf says who listens on a port. What a server of the agent's receives stays in the sandbox, so it needs no proxy.
func HolderOf(port uint16) (holders Holder) {
	for _, socket := range append(listeners("/proc/net/tcp", port), listeners("/proc/net/tcp6", port)...) {
		holder, known := socketHolders.Load(socket)
		if !known {
			if holder = Others; heldByConfined(socket) {
				holder = Agent
			}
			socketHolders.Store(socket, holder)
		}
		holders |= holder.(Holder)
	}
	return holders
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

func heldByConfined(socket string) bool {
	for _, pid := range processes() {
		if !isConfined(pid) {
			continue
		}
		dir := "/proc/" + strconv.Itoa(pid) + "/fd/"
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if target, _ := os.Readlink(dir + entry.Name()); target == socket {
				return true
			}
		}
	}
	return false
}
