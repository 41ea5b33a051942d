package main_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"
)

const clockVariable = "CIKADA_TEST_CLOCK"

// clockedBinary is the program, linked so that its ledger takes the clocks from a variable.
var clockedBinary = sync.OnceValues(func() (string, error) {
	path := filepath.Join(filepath.Dir(binary), "clocked")
	link := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w -X cikada/internal/ledger.clockVariable="+clockVariable, "-o", path, ".")
	link.Env, link.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	return path, link.Run()
})

// machineClock is the calendar and the uptime of a home's machine, as offsets from the real ones.
type machineClock struct {
	h                *home
	calendar, uptime time.Duration
	boots            int
}

func (h *home) ownClock() *machineClock {
	h.Helper()
	var err error
	h.program, err = clockedBinary()
	h.must(err)
	c := &machineClock{h: h}
	c.jump(0)
	return c
}

// jump sets the calendar while no time passes.
func (c *machineClock) jump(by time.Duration) {
	c.calendar += by
	c.h.env = append(c.h.env, fmt.Sprintf("%s=%d %d boot%d", clockVariable, c.calendar/time.Second, c.uptime/time.Second, c.boots))
}

func (c *machineClock) pass(by time.Duration) {
	c.uptime += by
	c.jump(by)
}

// restart has the machine come up again with its calendar changed.
func (c *machineClock) restart(by time.Duration) {
	c.boots, c.uptime = c.boots+1, 0
	c.jump(by)
}
