package sandbox

import (
	"strconv"

	"golang.org/x/sys/unix"
)

// readThroughProc serves inside a host's own sandbox, where process_vm_readv is filtered.
// The kernel asks the same permission for it.
func (c *call) readThroughProc(address uint64, into []byte) (int, error) {
	memory, err := unix.Open("/proc/"+strconv.Itoa(c.tid)+"/mem", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return 0, err
	}
	defer unix.Close(memory)
	n, err := unix.Pread(memory, into, int64(address))
	if err == nil && n == 0 {
		err = unix.EFAULT
	}
	return n, err
}
