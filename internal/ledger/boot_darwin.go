package ledger

import (
	"time"

	"golang.org/x/sys/unix"
)

// sinceBoot counts the time asleep too. The id is empty where either cannot be read.
func sinceBoot() (uptime time.Duration, id string) {
	var now unix.Timespec
	boot, err := unix.Sysctl("kern.bootsessionuuid")
	if err != nil || unix.ClockGettime(unix.CLOCK_MONOTONIC_RAW, &now) != nil {
		return 0, ""
	}
	return time.Duration(now.Nano()), boot
}
