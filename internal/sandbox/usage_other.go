//go:build !linux

package sandbox

// Descendants lists no process here.
func Descendants() []int { return nil }

// UseMoreMemory measures nothing here.
func UseMoreMemory([]int, int64) bool { return false }
