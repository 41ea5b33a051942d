//go:build !linux

package sandbox

// HolderOf cannot tell without a supervisor.
func HolderOf(uint16) Holder { return Nobody }

// MayUsePort cannot either.
func MayUsePort(Warden, uint16) bool { return false }

// Declare has no other supervisor to tell.
func Declare(string) error { return nil }
