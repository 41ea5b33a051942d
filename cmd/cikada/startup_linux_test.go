package main_test

import (
	"fmt"
	"strings"
	"testing"
)

// initCost is what a process allocates before main, which unlike its time is the same on a busy machine.
type initCost struct{ bytes, allocations int }

// initCosts reads the output of GODEBUG=inittrace=1, for each process in turn.
func initCosts(trace string) (processes []map[string]initCost) {
	for line := range strings.Lines(trace) {
		var name, at, took string
		var cost initCost
		if _, err := fmt.Sscanf(line, "init %s %s ms, %s ms clock, %d bytes, %d allocs", &name, &at, &took, &cost.bytes, &cost.allocations); err != nil {
			continue
		}
		if name == "runtime" {
			processes = append(processes, map[string]initCost{})
		}
		if len(processes) > 0 {
			processes[len(processes)-1][name] = cost
		}
	}
	return processes
}

func TestStartUpWorkDoesNotCreepBack(t *testing.T) {
	t.Parallel()
	h := guarded(t, nil)
	trace := h.sh("GODEBUG=inittrace=1 " + binary + " run -- true").Stderr
	processes := initCosts(trace)
	if len(processes) != 2 {
		t.Fatalf("want the front's and the supervisor's trace, got:\n%s", trace)
	}
	const mostOfOurs = 100
	for i, process := range []struct {
		name, remedy string
		most         initCost
	}{
		{"the front", "keep the imports of package early few", initCost{16 << 10, 120}},
		{"every event", "do the work when it is first needed, or choose a lighter library", initCost{450 << 10, 3500}},
	} {
		var total initCost
		for name, cost := range processes[i] {
			total.bytes, total.allocations = total.bytes+cost.bytes, total.allocations+cost.allocations
			if strings.HasPrefix(name, "cikada/") && cost.allocations > mostOfOurs {
				t.Errorf("%s allocates %d times at start-up; do that when it is first needed", name, cost.allocations)
			}
		}
		if total.bytes > process.most.bytes || total.allocations > process.most.allocations {
			t.Errorf("%s starts with %+v, and may with %+v; %s:\n%v", process.name, total, process.most, process.remedy, processes[i])
		}
	}
}
