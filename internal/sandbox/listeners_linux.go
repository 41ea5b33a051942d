package sandbox

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// ownsPort reports whether a port has listeners, and confined processes hold them all.
// What such a server receives stays in the sandbox, so it needs no proxy.
func (s *supervisor) ownsPort(port uint16) bool {
	sockets := append(listeners("/proc/net/tcp", port), listeners("/proc/net/tcp6", port)...)
	for _, socket := range sockets {
		own, known := s.ownSockets.Load(socket)
		if !known {
			own = heldByConfined(socket)
			s.ownSockets.Store(socket, own)
		}
		if own != true {
			return false
		}
	}
	return len(sockets) > 0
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
