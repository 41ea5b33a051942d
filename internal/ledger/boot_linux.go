package ledger

import (
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// sinceBoot counts the time asleep too. The id is empty where either cannot be read.
func sinceBoot() (uptime time.Duration, id string) {
	var now unix.Timespec
	boot, err := os.ReadFile("/proc/sys/kernel/random/boot_id")
	if err != nil || unix.ClockGettime(unix.CLOCK_BOOTTIME, &now) != nil {
		return 0, ""
	}
	return time.Duration(now.Nano()), strings.TrimSpace(string(boot))
}
