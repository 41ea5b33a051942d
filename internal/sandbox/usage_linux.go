package sandbox

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Descendants lists the processes of this supervisor's command.
func Descendants() []int {
	// Not every kernel lists a thread's children, which spares a look at all processes.
	if _, err := os.Stat("/proc/thread-self/children"); err != nil {
		return slices.DeleteFunc(processes(), func(pid int) bool { return !isOurs(pid) })
	}
	family := []int{os.Getpid()}
	for i := 0; i < len(family); i++ {
		threads, _ := os.ReadDir("/proc/" + strconv.Itoa(family[i]) + "/task")
		for _, thread := range threads {
			for child := range strings.FieldsSeq(string(readProc(family[i], "task/"+thread.Name()+"/children"))) {
				pid, _ := strconv.Atoi(child)
				family = append(family, pid)
			}
		}
	}
	return family[1:]
}

// UseMoreMemory reports whether processes together hold more than so many bytes. Address space
// that is only reserved and mapped files do not count, and pages that they share count once.
func UseMoreMemory(pids []int, limit int64) bool {
	// The first sum is quick, and too high after a fork.
	return sumOfSizes(pids, "status", "RssAnon", "RssShmem", "VmSwap") > limit &&
		sumOfSizes(pids, "smaps_rollup", "Pss_Anon", "Pss_Shmem", "SwapPss") > limit
}

func sumOfSizes(pids []int, file string, names ...string) (total int64) {
	for _, pid := range pids {
		for line := range bytes.Lines(readProc(pid, file)) {
			if name, size, _ := strings.Cut(string(line), ":"); slices.Contains(names, name) {
				kilobytes, _ := strconv.ParseInt(strings.Trim(size, " \t\nkB"), 10, 64)
				total += kilobytes << 10
			}
		}
	}
	return total
}
