//go:build !linux

package early

// becomeCommand fails, since only Linux has a stub.
func becomeCommand() int { return 2 }
