package sandbox

import (
	"testing"

	"golang.org/x/sys/unix"
)

func TestNoTerminalIsOpenedUnderAnotherName(t *testing.T) {
	for path, device := range map[string]struct {
		major, minor uint32
		ordinary     bool
	}{
		"/dev/tty": {5, 0, true}, "/dev/ptmx": {5, 2, true}, "/dev/ttyS0": {4, 64, true}, "/dev/console": {5, 1, false}, "/dev/tty0": {4, 0, false},
	} {
		if got := ordinaryDevice(&node{path: path, stat: unix.Stat_t{Rdev: unix.Mkdev(device.major, device.minor)}}); got != device.ordinary {
			t.Errorf("%s is ordinary: %t", path, got)
		}
	}
}
