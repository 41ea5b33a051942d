//go:build !linux

package sandbox

// HolderOf cannot tell without a supervisor.
func HolderOf(uint16) Holder { return Nobody }
