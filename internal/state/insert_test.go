package state

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

func TestUndoingManyEntriesOverOtherEditsTakesLinearWork(t *testing.T) {
	const count = 3000
	// Each lost entry finds its neighbour before it, its neighbour behind it, or only its heading.
	for _, stays := range [][3]bool{{true, false, true}, {false, false, true}, {false, false, false}} {
		var from, to, now, wanted strings.Builder
		for _, version := range []*strings.Builder{&from, &to, &now, &wanted} {
			version.WriteString("# Orders\n\n- The first.\n")
		}
		for n := range 3 * count {
			line := fmt.Sprintf("- Order %d has arrived.\n", n)
			to.WriteString(line)
			if n%3 != 1 {
				from.WriteString(line)
			}
			if stays[n%3] {
				now.WriteString(line)
			}
			if stays[n%3] || n%3 == 1 {
				wanted.WriteString(line)
			}
		}
		const since = "\n# Since\n\n- Tea.\n"
		var w Workspace
		parse := func(version string) content { return w.parse("a.md", []byte(version)) }
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		merged, err := merge("a.md", parse(from.String()), parse(to.String()), parse(now.String()+since))
		runtime.ReadMemStats(&after)
		if err != nil || string(merged) != wanted.String()+since {
			t.Errorf("%v: the entries did not come back in their order (%v): %.200s", stays, err, merged)
		}
		if each := (after.TotalAlloc - before.TotalAlloc) / count; each > 20<<10 {
			t.Errorf("%v: each entry took %d bytes", stays, each)
		}
	}
}
