//go:build !linux

package sandbox

// Prepare has nothing to load here.
func Prepare(int) {}

// Unprepare has nothing to end here.
func Unprepare() {}
