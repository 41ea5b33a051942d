//go:build !linux

package early

// Only Linux has a stub.

func prepare() {}

// Unprepare has nothing to end here.
func Unprepare() {}

func becomeCommand() int { return 2 }
