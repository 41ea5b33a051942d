//go:build browser

package web_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// timeToOpen runs from the click on a view's link until the frame that shows the view is painted.
const timeToOpen = `new Promise((done) => {
	const start = performance.now();
	new MutationObserver((_, observer) => {
		if (!document.querySelector("main[data-view=%[1]s] h1")) return;
		observer.disconnect();
		requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
	}).observe(document.body, { childList: true, subtree: true });
	document.querySelector('.side a[href="#%[1]s"]').click();
})`

// BenchmarkViews also adds up the processor time of the server and the browser, which a busy machine changes less.
func BenchmarkViews(b *testing.B) {
	browser := newTab(b)
	browser.logIn(fullHome(b), "paths")
	times, work := map[string][]float64{}, map[string]float64{}
	for b.Loop() {
		for _, view := range views {
			before := workBelow("self")
			times[view] = append(times[view], evaluate[float64](browser, fmt.Sprintf(timeToOpen, view)))
			work[view] += workBelow("self") - before
		}
	}
	for _, view := range views {
		all := slices.Sorted(slices.Values(times[view]))
		b.ReportMetric(all[len(all)/2], view+"-ms")
		b.Logf("%-8s  fastest %3.0f  median %3.0f  slowest %3.0f  processor %3.0f ms", view, all[0], all[len(all)/2], all[len(all)-1], work[view]/float64(len(all)))
	}
}

// workBelow is the milliseconds of processor time that a process's descendants have used. One that ends meanwhile counts as none.
func workBelow(process string) (sum float64) {
	const userTicks, systemTicks, tick = 11, 12, 10
	lists, _ := filepath.Glob("/proc/" + process + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			stat, _ := os.ReadFile("/proc/" + child + "/stat")
			if fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:])); len(fields) > systemTicks {
				user, _ := strconv.ParseFloat(fields[userTicks], 64)
				system, _ := strconv.ParseFloat(fields[systemTicks], 64)
				sum += (user+system)*tick + workBelow(child)
			}
		}
	}
	return sum
}
