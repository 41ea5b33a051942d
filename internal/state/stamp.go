package state

import (
	"fmt"
	"time"

	"golang.org/x/sys/unix"
)

// stamp changes whenever a file does, so an unchanged file need not be read. Empty matches nothing.
type stamp = string

// stampOf includes the change time, which no program can set.
func stampOf(path string) stamp {
	var stat unix.Stat_t
	// Two writes within one tick of a coarse clock would get the same stamp.
	if unix.Stat(path, &stat) != nil || time.Since(time.Unix(stat.Ctim.Unix())) < 2*time.Second {
		return ""
	}
	return fmt.Sprint(stat.Ino, stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano())
}
